#pragma once

#include "server/net/inbox.hpp"
#include "server/stream/streamer.hpp"

namespace cairn::server {

/// A world and its clients. It has no clock and no socket: whoever owns it says when to tick.
class Service {
 public:
  Service(sim::Scene scene, sim::Settings settings, int ticks_per_second);

  /// Takes a tick's worth of requests, runs the tick, answers them, and streams what changed.
  void tick(Inbox& inbox);

  [[nodiscard]] const sim::Simulation& simulation() const { return simulation_; }
  [[nodiscard]] const Streamer& streamer() const { return streamer_; }

 private:
  struct Batch;
  void admit(Request request, Batch& batch);
  v1::ServerMessage answer(const v1::ClientMessage& request);

  v1::Welcome welcome_;
  sim::Simulation simulation_;
  Streamer streamer_{simulation_};
};

}  // namespace cairn::server
