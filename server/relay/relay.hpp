#pragma once

#include <map>

#include "server/nats/bulletins.hpp"
#include "server/nats/link_secrets.hpp"
#include "server/relay/gateway_link.hpp"

namespace cairn::server {

/// A world's gateways: it lets them in, and drops those that fall silent. It never touches the world, so it goes on
/// while that loads or is slow. For any thread.
class Relay {
 public:
  using Now = std::function<Clock::time_point()>;
  /// How often `tend` should be called.
  static constexpr std::chrono::milliseconds period{100};

  /// Throws formats::InputError.
  Relay(const LinkOptions& options, Bus& bus, Lobby& lobby, LinkMetrics& metrics, Now now = Clock::now);
  ~Relay();
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;

  void hear(std::string_view subject, std::string_view bytes);
  void tend(bool is_ready);
  /// Sends what the links have waiting.
  void flush();
  void publish(const std::string& subject, std::string_view bulletin);
  /// Tells the gateways that the world stops.
  void close();

  /// The links that have been made since the last call.
  std::vector<std::shared_ptr<GatewayLink>> take_new_links();
  [[nodiscard]] Clock::time_point now() const { return now_(); }

  const Subjects subjects;

 private:
  // These need the mutex.
  void hear_knock(std::string_view subject, std::string_view sealed);
  wire::Answer answer(std::uint64_t gateway_id, const wire::Knock& knock);
  void hear_packet(std::uint64_t link_id, std::string_view sealed);
  void hear_presence(std::string_view sealed);
  void announce_presence();
  void flush_links();
  void end_links_if(const std::function<bool(const GatewayLink&)>& holds);
  void complain(const std::string& complaint);

  Bus& bus_;
  Lobby& lobby_;
  LinkMetrics& metrics_;
  Now now_;
  std::chrono::duration<double> patience_;
  LinkSecrets link_secrets_;
  const std::string bulletin_key_ = random_key();

  std::mutex mutex_;
  std::vector<std::string> secrets_;  ///< Read afresh in each second.
  BulletinWriter bulletins_;
  wire::Status status_;
  wire::Presence presence_;
  Clock::time_point announced_at_{}, rival_heard_at_{}, complained_at_{};
  std::map<std::uint64_t, std::shared_ptr<GatewayLink>> links_;
  std::vector<std::shared_ptr<GatewayLink>> new_links_;
};

}  // namespace cairn::server
