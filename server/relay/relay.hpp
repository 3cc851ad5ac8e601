#pragma once

#include <map>
#include <set>

#include "server/nats/bulletins.hpp"
#include "server/nats/link_secrets.hpp"
#include "server/relay/gateway_link.hpp"
#include "server/relay/rivals.hpp"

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

  // Each of these two is for one thread.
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
  /// Returns the link that it was for, if it was a packet.
  std::shared_ptr<GatewayLink> sort_out(std::string_view subject, std::string_view bytes);
  /// None, if it is too soon or they cannot be read.
  std::vector<std::string> read_secrets();
  // These need the mutex.
  void take_secrets(std::vector<std::string> secrets);
  /// Ends the links whose gateways have not proved themselves again, and keeps the bulletins from them.
  void end_doubts();
  void hear_knock(std::string_view subject, std::string_view sealed);
  wire::Answer answer(std::uint64_t gateway_id, const wire::Knock& knock);
  std::shared_ptr<GatewayLink> hear_packet(std::uint64_t link_id, std::string_view sealed);
  void flush_link(GatewayLink& link);
  void flush_links();
  void end_links_if(const std::function<bool(const GatewayLink&)>& holds);
  void complain(const std::string& complaint);

  Bus& bus_;
  Lobby& lobby_;
  LinkMetrics& metrics_;
  Now now_;
  std::chrono::duration<double> patience_;
  LinkSecrets link_secrets_;
  Clock::time_point secrets_read_at_{};

  std::mutex mutex_;
  std::vector<std::string> secrets_;  ///< Read afresh in each second.
  std::string bulletin_key_ = random_key();
  BulletinWriter bulletins_;
  std::set<std::uint64_t> doubted_;  ///< The links that were there when a secret was withdrawn.
  std::optional<Clock::time_point> doubted_since_;
  wire::Status status_;
  Rivals rivals_;
  Clock::time_point complained_at_{};
  std::map<std::uint64_t, std::shared_ptr<GatewayLink>> links_;
  std::vector<std::shared_ptr<GatewayLink>> new_links_;
};

}  // namespace cairn::server
