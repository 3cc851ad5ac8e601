#pragma once

#include "proto/edits.hpp"
#include "server/admission/permissions.hpp"
#include "server/admission/prices.hpp"
#include "server/observe/tick_meter.hpp"
#include "server/requests/controls.hpp"
#include "server/requests/slow_answer.hpp"

namespace cairn::server {

/// What a request may look at. Nothing here can change the world.
struct Context {
  const Source& source;
  const Limits& limits;
  const Streamer& streamer;
  const Controls& controls;
  const TickMeter& meter;
  Storage storage;
  const std::optional<std::string>& disk_fault;
  std::size_t changed_chunks;          ///< In the last tick.
  std::span<const sim::Edit> waiting;  ///< The edits that a pause holds back.
  const Roster& roster;
  std::optional<std::vector<sim::ObjectReport>>& listed_objects;
  // Of the edit that is being answered.
  sim::ObjectId spawned = 0;
  std::span<const sim::Amount> removed{};
  bool has_analysis = true;  ///< A script may ask in the middle of a tick, when only the cells are sound.

  /// For answers. They are listed once for all of a tick's.
  [[nodiscard]] const std::vector<sim::ObjectReport>& objects() const {
    return listed_objects ? *listed_objects : listed_objects.emplace(source.objects());
  }
};

/// What a request may change at once, before the tick.
struct Sessions {
  Streamer& streamer;
  Controls& controls;
  Roster& roster;
  const Permissions& permissions;
  const v1::Welcome& welcome;  ///< The part that is the same for all.
};

/// All that the service knows of one kind of request. Each function may throw Refused.
struct Handler {
  enum class Needs : std::uint8_t {
    nothing,
    cells,    ///< It may not see edits that cannot be saved.
    physics,  ///< The same, and a bake cannot answer it.
  };
  enum class Cost : std::uint8_t {
    free,      ///< It must get through however busy the server is.
    priced,    ///< Known beforehand.
    timed,     ///< It depends on what is there, so the time that it took is charged too.
    rationed,  ///< It follows the whole world, so such requests have a share of their own.
  };

  v1::Role role = v1::ROLE_VIEWER;
  Needs needs = Needs::nothing;
  Cost cost = Cost::priced;
  /// Checks it, and gives its price. An edit is priced afterwards, by its size and reach.
  Price (*check)(const v1::ClientMessage&, const Context&) = nullptr;
  /// What it returns is sent at once.
  std::optional<v1::ServerMessage> (*take)(const Request&, const Context&, const Sessions&) = nullptr;
  /// After the tick, with the columns of its price analysed. Null if it is answered in another way.
  v1::ServerMessage (*answer)(const Request&, const Context&) = nullptr;
  /// In place of `answer`, for one that may have to come in a later tick.
  std::unique_ptr<SlowAnswer> (*begin_answer)(const Request&, const Context&) = nullptr;
};

Handler handler_of(const v1::ClientMessage& message);

/// Whether it must wait for a tick that runs, and for a disk that works.
inline bool changes_world(const v1::ClientMessage& message) { return proto::is_edit(message) || message.has_game(); }

inline v1::ServerMessage acknowledge(const Request&, const Context& context) {
  v1::ServerMessage reply;
  reply.mutable_ack()->set_tick(context.source.tick());
  for (const sim::Amount& amount : context.removed) proto::write(amount, reply.mutable_ack()->add_removed());
  return reply;
}

}  // namespace cairn::server
