#pragma once

#include "server/nats/bus.hpp"
#include "server/nats/link_options.hpp"
#include "server/observe/link_metrics.hpp"

namespace cairn::server {

/// The connection to NATS. It is made in the background, and made again for as long as it takes. What is published
/// meanwhile, or faster than the broker reads, is dropped.
class Broker final : public Bus {
 public:
  /// `name` is what the broker's monitoring shows. Throws formats::InputError.
  Broker(const LinkOptions& options, const std::string& name, LinkMetrics& metrics);
  /// Waits a moment for what is still to be sent.
  ~Broker() override;
  Broker(const Broker&) = delete;
  Broker& operator=(const Broker&) = delete;

  /// While it lasts, the receiver is called on one thread of the library's, in the order in which messages came.
  class Delivery {
   public:
    Delivery(Broker& broker, Receiver receiver) : broker_(broker) { broker.deliver_to(std::move(receiver)); }
    ~Delivery() { broker_.deliver_to({}); }
    Delivery(const Delivery&) = delete;
    Delivery& operator=(const Delivery&) = delete;

   private:
    Broker& broker_;
  };

  void publish(std::string subject, std::string bytes) override;
  void subscribe(std::string subject) override;
  void unsubscribe(std::string subject) override;
  [[nodiscard]] bool is_connected() const override;

 private:
  class State;

  void deliver_to(Receiver receiver);

  /// Never freed: the library's threads may call back after a connection has closed.
  State& state_;
};

}  // namespace cairn::server
