#pragma once

#include <deque>

#include "server/requests/world_orders.hpp"
#include "server/stream/streamer.hpp"

namespace cairn::recording {
class RecordingControl;
}

namespace cairn::server {

/// Starts and stops recordings, in the order asked. No tick waits for one: a start is put off while a checkpoint has
/// the world's snapshot, and is answered once the starting state has been written in the background.
class RecordingOrders {
 public:
  /// `recording` may be null.
  RecordingOrders(Source& source, const Streamer& streamer, recording::RecordingControl* recording)
      : source_(source), streamer_(streamer), recording_(recording) {}

  /// Throws Refused.
  void add(const Request& order);
  /// Call in every pass.
  void answer(const WorldOrders::Reply& reply);

 private:
  void advance();
  /// Returns whether it is done. Throws std::runtime_error if it cannot be.
  bool carry_out(const v1::Admin& order);
  void start(const std::string& name);

  Source& source_;
  const Streamer& streamer_;
  recording::RecordingControl* recording_;
  std::deque<Request> waiting_;
  bool has_started_ = false;  ///< The first of those.
  std::vector<std::pair<Request, v1::ServerMessage>> done_;
};

}  // namespace cairn::server
