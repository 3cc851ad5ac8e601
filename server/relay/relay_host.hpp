#pragma once

#include <thread>

#include "server/nats/broker.hpp"
#include "server/relay/relay.hpp"

namespace cairn::server {

/// A Relay on a real broker, with the thread that tends it. It says goodbye to the gateways as it ends.
class RelayHost {
 public:
  /// Throws formats::InputError.
  RelayHost(const LinkOptions& options, Lobby& lobby, std::function<bool()> is_ready)
      : metrics_(lobby.metrics),
        broker_(options, "cairn world " + options.world, metrics_),
        relay_(options, broker_, lobby, metrics_),
        delivery_(broker_, std::bind_front(&Relay::hear, &relay_)),
        tending_([this, is_ready = std::move(is_ready)](const std::stop_token& stop) {
          for (; !stop.stop_requested(); std::this_thread::sleep_for(Relay::period)) relay_.tend(is_ready());
        }) {}
  ~RelayHost() { relay_.close(); }
  RelayHost(const RelayHost&) = delete;
  RelayHost& operator=(const RelayHost&) = delete;

  Relay& relay() { return relay_; }

 private:
  LinkMetrics metrics_;
  Broker broker_;
  Relay relay_;
  Broker::Delivery delivery_;
  std::jthread tending_;
};

}  // namespace cairn::server
