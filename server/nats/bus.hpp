#pragma once

#include <functional>
#include <string>

namespace cairn::server {

/// Publish and subscribe, as core NATS has them: a message arrives once or not at all. No call blocks, and any thread
/// may make them.
class Bus {
 public:
  using Receiver = std::function<void(std::string_view subject, std::string_view bytes)>;

  /// What a broker must take in one message, and how much of that is left once it is numbered and sealed.
  static constexpr std::size_t message_bytes = 64 << 10, payload_bytes = message_bytes - 256;

  virtual ~Bus() = default;

  virtual void publish(std::string subject, std::string bytes) = 0;
  virtual void subscribe(std::string subject) = 0;
  virtual void unsubscribe(std::string subject) = 0;
  [[nodiscard]] virtual bool is_connected() const = 0;
};

}  // namespace cairn::server
