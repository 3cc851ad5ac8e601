#pragma once

#include "server/net/inbox.hpp"
#include "server/stream/streamer.hpp"

namespace cairn::store {
class Saver;
}
namespace cairn::tape {
class Recorder;
}

namespace cairn::server {

/// A world and its clients. It has no clock and no socket: whoever owns it says when to tick.
class Service {
 public:
  /// With a saver, no client hears of an edit until it is on disk.
  Service(Source& source, int ticks_per_second, store::Saver* saver = nullptr, tape::Recorder* recorder = nullptr);

  /// Takes a tick's worth of requests, runs the tick, answers them, and streams what changed. While the disk fails it
  /// refuses edits and runs no tick; while the disk is only slow it does nothing. Returns whether a tick ran.
  bool tick(Inbox& inbox);

  [[nodiscard]] const Streamer& streamer() const { return streamer_; }

 private:
  struct Batch;
  /// Throws Refused.
  void require_servable(const v1::ClientMessage& message, const Batch& batch);
  void admit(Request request, Batch& batch);
  v1::ServerMessage answer(const v1::ClientMessage& request);
  sim::TickResult step(const Batch& batch);

  Source& source_;
  store::Saver* saver_;
  tape::Recorder* recorder_;
  v1::Welcome welcome_;
  Streamer streamer_{source_};
};

}  // namespace cairn::server
