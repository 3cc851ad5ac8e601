#pragma once

#include "server/admission/admission.hpp"
#include "server/requests/handler.hpp"
#include "server/script/state/edit_queue.hpp"
#include "server/script/state/script_log.hpp"
#include "server/script/state/seats.hpp"
#include "server/script/state/store.hpp"

namespace cairn::script {

/// The parts of a service that a script works with.
struct Surroundings {
  server::Source& source;
  const server::Limits& limits;
  const server::Streamer& streamer;
  const server::Controls& controls;
  server::Admission& admission;
  server::Roster& roster;
  server::Metrics& metrics;
  server::TickMeter& meter;
  Seats::Welcome welcome;
  bool is_offline = false;  ///< It runs its tests, and its dice follow the world's seed.
};

/// All that a script acts on. It outlasts a reload.
struct Stage : Surroundings {
  Stage(const Surroundings& around, formats::StoredValues stored) : Surroundings(around), store(std::move(stored)) {}

  /// For the handlers of requests, which a script's edits and questions go through too.
  [[nodiscard]] server::Context context() {
    return {source, limits, streamer, controls, meter, {}, no_fault_, 0, {}, roster, objects};
  }
  [[nodiscard]] const sim::Materials& materials() const { return source.world().materials(); }
  /// 0 if it has none.
  sim::ObjectId avatar_of(sim::Author player) {
    const Seats::Seat* seat = seats.find(player);
    const std::shared_ptr<server::Peer> pilot = seat != nullptr ? seat->pilot() : nullptr;
    return pilot && source.simulation()->avatar(pilot->standing.avatar) != nullptr ? pilot->standing.avatar : 0;
  }

  Store store;
  EditQueue edits{source, limits};
  Seats seats{roster, welcome};
  ScriptLog log{metrics, is_offline};
  std::optional<std::vector<sim::ObjectReport>> objects;  ///< To be reset whenever the world has changed.
  bool is_mid_tick = false;
  std::uint64_t last_callback = 0;

 private:
  std::optional<std::string> no_fault_;
};

}  // namespace cairn::script
