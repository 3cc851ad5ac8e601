#pragma once

#include "server/requests/recording_orders.hpp"

namespace cairn::store {
class Saver;
}
namespace cairn::recording {
class Recorder;
}

namespace cairn::server {

/// Where a served world is kept. Either may be null.
struct Storage {
  store::Saver* saver = nullptr;
  recording::RecordingControl* recording = nullptr;

  /// Null unless a recording is being made.
  [[nodiscard]] recording::Recorder* recorder() const;
};

/// Carries out operators' orders. For the tick thread only.
class Controls {
 public:
  using Reply = WorldOrders::Reply;

  Controls(Source& source, const Streamer& streamer, Roster& roster, WorldOrders& world_orders, Storage storage)
      : source_(source),
        streamer_(streamer),
        roster_(roster),
        world_orders_(world_orders),
        storage_(storage),
        recording_orders_(source, streamer, storage.recording) {}

  /// Throws Refused. Otherwise the order is answered by a later `answer`.
  void obey(const Request& order);
  void paste(const Request& order);
  /// Answers the orders that are done.
  void answer(const Reply& reply);

  [[nodiscard]] bool paused() const { return paused_; }
  /// Whether a tick may run now. It counts as a step if the world is paused.
  bool take_tick();

  std::function<void()> reload_script;  ///< Empty if there is none. It throws Refused.

 private:
  void require_writable() const;
  [[nodiscard]] v1::Clients list_clients(const Request& order) const;
  void kick(std::uint64_t client);
  [[nodiscard]] std::optional<v1::ServerMessage> outcome(const Request& order) const;

  Source& source_;
  const Streamer& streamer_;
  Roster& roster_;
  WorldOrders& world_orders_;
  Storage storage_;
  RecordingOrders recording_orders_;
  bool paused_ = false;
  std::uint32_t steps_left_ = 0;
  std::vector<Request> unanswered_;
};

}  // namespace cairn::server
