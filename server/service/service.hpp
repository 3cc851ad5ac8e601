#pragma once

#include "formats/world/orders.hpp"
#include "server/admission/admission.hpp"
#include "server/admission/ooze_owners.hpp"
#include "server/admission/permissions.hpp"
#include "server/admission/query_time.hpp"
#include "server/lua/sources.hpp"
#include "server/observe/tick_meter.hpp"
#include "server/players/pilots.hpp"
#include "server/requests/controls.hpp"
#include "server/requests/handler.hpp"
#include "server/service/focus_planner.hpp"
#include "server/service/slow_answers.hpp"

namespace cairn::script {
class Game;
}

namespace cairn::server {

/// A world and its clients. It has no socket, and whoever owns it says when to tick.
class Service {
 public:
  struct Setup {
    int ticks_per_second;
    Limits limits;
    Metrics& metrics;
    TickMeter& meter;
    Storage storage{};  ///< With a saver, no client hears of an edit until it is on disk.
    int simulation_distance = 0;
    int background_threads = 0;  ///< With none, their work is done within the tick.
    std::function<void(const sim::TickResult&)> after_step{};
    Relay* relay = nullptr;  ///< To its gateways.
  };
  struct Script {
    lua::Sources sources;
    formats::StoredValues stored{};
    bool is_offline = false;
  };

  /// Throws formats::InputError if the script fails as it starts.
  Service(Source& source, const Setup& setup, const formats::PlayerRecords& players = {},
          std::optional<Script> script = {});
  ~Service();
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;

  /// Takes a tick's worth of requests, runs the tick, answers them, and streams what changed. While the world is paused
  /// edits wait; while the disk fails they are refused; while it is only slow, nothing is done. Returns whether a tick
  /// ran.
  bool tick(Inbox& inbox);

  [[nodiscard]] const Streamer& streamer() const { return streamer_; }
  [[nodiscard]] bool is_rationing() const { return focus_.is_rationing(); }
  [[nodiscard]] bool paused() const { return controls_.paused(); }
  /// Null without a script.
  [[nodiscard]] const script::Game* game() const { return game_.get(); }

 private:
  /// A request that has had its turn, and is still to be answered.
  struct Admitted {
    Request request;
    std::vector<sim::ColumnPos> to_examine{};
    sim::ObjectId spawned = 0;
    sim::Receipt receipt{};
    std::optional<v1::ServerMessage> verdict{};  ///< The script's reply.
  };
  /// The requests that one pass answers.
  struct Batch {
    std::optional<std::string> disk_fault;
    bool secret = false;  ///< The world holds edits that cannot be saved, so no one may see it.
    std::vector<Admitted> admitted;
    int rationed_queries = 0;
    double rationed_ms = 0;
    mutable std::optional<std::vector<sim::ObjectReport>> objects;
  };
  /// Those for the next tick that runs.
  struct Edits {
    std::vector<Request> requests;
    std::vector<sim::Edit> edits;
    std::vector<Request> messages;  ///< For the script.
    std::set<const Peer*> senders;  ///< Of those.
    Price price;                    ///< Of them all.

    [[nodiscard]] bool full() const;
  };

  // These throw Refused.
  void require_servable(const v1::ClientMessage& message, const Batch& batch);
  Admission::Ticket appraise(const Request& request, const Batch& batch);
  void admit_edit(Request& request, sim::Edit edit, const Price& price);
  void admit(Request& request, Admission::Ticket ticket, Batch& batch);

  /// The script hears a tick's messages after its edits. So an edit that follows one must wait, to keep its order.
  [[nodiscard]] bool is_behind_message(const Request& request) const;
  void take_request(Request request, Inbox& inbox, Batch& batch);
  void take_requests(Inbox& inbox, Batch& batch);
  void take_inputs(Inbox& inbox);
  /// With the limits of the client that asks, if one does.
  [[nodiscard]] Context context(const Batch& batch, const Peer* asking = nullptr) const;
  Sessions sessions() { return {streamer_, controls_, roster_, permissions_, welcome_}; }
  void record(const Request& request, bool refused) const;
  /// The edit that changes the focus, if one is due.
  std::optional<sim::Edit> refocus();
  void answer_all(Batch& batch, Outbox& outbox);
  /// The server's own edits for the next tick, which come before its clients'.
  std::vector<Pilots::Command> take_commands(WorldOrders::Edits ordered);
  sim::TickResult step(WorldOrders::Edits ordered, bool may_remake, const Inbox& inbox, Batch& batch);
  void hear_messages(std::vector<Request> messages, Batch& batch);
  void journal_with_script(std::span<const v1::ClientMessage* const> done, bool has_ticked);
  void save_players();
  void announce_amendment(const Batch& batch, Outbox& outbox);
  /// Nothing, if it is to come later.
  std::optional<v1::ServerMessage> answer(const Admitted& admitted, Batch& batch);
  Frame reply_to(const Request& request, v1::ServerMessage reply);

  Source& source_;
  Setup setup_;
  v1::Welcome welcome_;
  Permissions permissions_;
  Roster roster_;
  Pilots pilots_;
  WorldOrders world_orders_;
  OozeOwners ooze_owners_;
  QueryTime query_time_;
  Background background_;
  Admission admission_;
  Streamer streamer_;
  FocusPlanner focus_;
  Controls controls_;
  SlowAnswers slow_answers_;
  Edits waiting_;
  std::size_t changed_chunks_ = 0;
  std::unique_ptr<script::Game> game_;
};

}  // namespace cairn::server
