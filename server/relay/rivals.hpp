#pragma once

#include <span>

#include "server/access/allowance.hpp"
#include "server/nats/bus.hpp"
#include "server/nats/seal.hpp"
#include "server/nats/subjects.hpp"

namespace cairn::server {

/// Finds out whether an older world has the same name, since the two would split the players between them. Each world
/// sends a challenge in every second, which an older one answers. So one that has died cannot be made to seem alive.
class Rivals {
 public:
  Rivals(Bus& bus, std::string subject) : bus_(bus), subject_(std::move(subject)) {}

  void announce(const std::string& secret, Clock::time_point now) {
    if (now - announced_at_ < period || !bus_.is_connected()) return;
    announced_at_ = now;
    earlier_challenge_ = std::exchange(challenge_, random_id());
    send(secret, 0);
  }

  void hear(std::string_view sealed, std::span<const std::string> secrets, Clock::time_point now) {
    for (const std::string& secret : secrets) {
      wire::Presence other;
      if (!Seal(secret, subject_).open(subject_, sealed, other)) continue;
      if (other.answers() == 0 && other.started() > started_) send(secret, other.challenge());
      if (other.answers() == challenge_ || other.answers() == earlier_challenge_) elder_heard_at_ = now;
    }
  }

  [[nodiscard]] bool has_elder(Clock::time_point now) const {
    return elder_heard_at_ && now - *elder_heard_at_ < 3 * period;
  }

 private:
  static constexpr std::chrono::seconds period{1};

  void send(const std::string& secret, std::uint64_t answers) {
    wire::Presence presence;
    presence.set_started(started_);
    presence.set_challenge(challenge_);
    presence.set_answers(answers);
    bus_.publish(subject_, Seal(secret, subject_).close(subject_, presence));
  }

  Bus& bus_;
  std::string subject_;
  std::int64_t started_ = std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
  std::uint64_t challenge_ = random_id(), earlier_challenge_ = challenge_;
  Clock::time_point announced_at_{};
  std::optional<Clock::time_point> elder_heard_at_;
};

}  // namespace cairn::server
