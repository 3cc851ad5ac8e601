#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <thread>

#include "proto/transport/address.hpp"

namespace cairn::server {

/// Tells the Agones sidecar of this pod, over its REST interface, that the server lives, is ready, and has ended.
class Agones {
 public:
  static constexpr std::chrono::milliseconds health_period{2000}, retry_period{200};

  /// Null if AGONES_SDK_HTTP_PORT is not set. Throws formats::InputError if it is no port.
  static std::unique_ptr<Agones> from_environment(std::function<bool()> is_alive, std::function<bool()> is_ready);

  Agones(proto::Address sidecar, std::function<bool()> is_alive, std::function<bool()> is_ready);

  /// Stops the pings, and asks for the pod to be removed. It takes a second at most.
  void shut_down();

 private:
  bool post(const std::string& path, std::chrono::milliseconds timeout);
  void work(const std::stop_token& stop);

  proto::Address sidecar_;
  std::function<bool()> is_alive_, is_ready_;
  bool complained_ = false;
  std::jthread thread_;
};

}  // namespace cairn::server
