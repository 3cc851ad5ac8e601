#pragma once

#include "server/net/inbox.hpp"
#include "server/stream/streamer.hpp"

namespace cairn::store {
class Saver;
}
namespace cairn::recording {
class Recorder;
class RecordingControl;
}  // namespace cairn::recording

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
  using Reply = std::function<void(const Request&, v1::ServerMessage)>;

  Controls(Source& source, const Streamer& streamer, Storage storage)
      : source_(source), streamer_(streamer), storage_(storage) {}

  /// Throws Refused. Otherwise the order is answered by a later `answer`.
  void obey(const Request& order);
  /// Answers the orders that are done.
  void answer(const Reply& reply);

  [[nodiscard]] bool paused() const { return paused_; }
  /// Whether a tick may run now. It counts as a step if the world is paused.
  bool take_tick();

 private:
  void kick(std::uint64_t client);
  void record(const v1::Admin& order);
  [[nodiscard]] std::optional<v1::ServerMessage> outcome(v1::Admin::Action action) const;

  Source& source_;
  const Streamer& streamer_;
  Storage storage_;
  bool paused_ = false;
  std::uint32_t steps_left_ = 0;
  std::vector<Request> unanswered_;
};

}  // namespace cairn::server
