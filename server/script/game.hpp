#pragma once

#include "server/script/edit_tables.hpp"
#include "server/script/runner.hpp"

namespace cairn::script {

/// A script, as a service sees it: it is told what happens, in order, and asked about clients' requests. It runs only
/// in ticks that run, and as it loads. For the tick thread only.
class Game {
 public:
  using Verdict = std::optional<server::Refused>;

  /// Throws formats::InputError if the script fails as it starts.
  Game(const Surroundings& around, lua::Sources sources, formats::StoredValues stored);

  /// Reads the files again. Throws server::Refused, and then runs on as it was.
  void reload();
  /// Call for each client that has been welcomed.
  void enter(const std::shared_ptr<server::Peer>& peer);
  void send_bots_requests(server::Inbox& inbox) { runner_.program().bots.send_requests(inbox, stage_.source.tick()); }

  // In each tick, in this order.

  /// `is_reset` if an operator has this one reset the world.
  void before_tick(bool is_reset, const Seats::HasRequests& has_requests);
  /// None while they hold a reset that must wait.
  std::vector<EditQueue::Entry> take_edits(bool may_reset);
  /// As the turn of a client's edit comes. It may give a spawn its place, in both.
  Verdict judge(server::Request& request, sim::Edit& edit);
  /// For each that it has allowed.
  void hear_edited(const server::Request& request, sim::Receipt receipt, sim::ObjectId made);
  /// Once the physics has run.
  void end_edits();
  void hear_done(const EditQueue::Entry& own, const sim::Receipt& receipt, sim::ObjectId made);
  v1::ServerMessage answer(const server::Request& message);
  void after_tick(std::span<const sim::Event> events);

  // After each pass, whether or not a tick ran.

  std::vector<const v1::ClientMessage*> list_edits_to_journal(bool has_ticked) {
    return stage_.edits.list_if_changed(has_ticked);
  }
  formats::StoredValues take_stored() { return stage_.store.take_changes(); }
  void post(server::Outbox& outbox) { stage_.seats.post(outbox); }

  [[nodiscard]] bool wants_reset() const { return stage_.edits.has_reset(); }
  [[nodiscard]] bool wants_removed() const { return runner_.handles(Hook::edited); }
  /// Nothing of its own is still to come, other than calls of its `tick`.
  [[nodiscard]] bool at_rest() const;
  [[nodiscard]] TestCounts tests() const { return runner_.tests(); }

 private:
  struct Reply {
    std::uint64_t callback;
    Program::Push push;
  };
  struct News {
    sim::Event event;
    sim::Author victim;
  };

  /// Returns why it could not.
  std::optional<std::string> replace_script(lua::Sources sources);
  void start_afresh();
  void join(sim::Author number);
  void leave(sim::Author number);
  /// Why a client's request cannot be put to the script now, if it cannot.
  [[nodiscard]] Verdict unready_for(const server::Peer& from) const;
  [[nodiscard]] const lua::Ref& table_of(const server::Peer& client) const;
  Verdict judge_spawn(server::Request& request, sim::Edit& edit);
  void fail_callback(std::uint64_t callback, std::string reason);
  void run_callbacks();
  void run_events(std::span<const sim::Event> events);

  Stage stage_;
  Runner runner_;
  std::deque<sim::Author> joining_, leaving_;
  std::deque<Reply> replies_;
  std::deque<News> news_;
  // Of the edit that is being made.
  EditTable judged_;
  Effects allowed_;
  std::uint64_t next_fresh_start_ = 0;
};

}  // namespace cairn::script
