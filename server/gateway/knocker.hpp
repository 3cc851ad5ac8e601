#pragma once

#include <deque>

#include "server/nats/bus.hpp"
#include "server/nats/link_secrets.hpp"
#include "server/nats/seal.hpp"
#include "server/nats/subjects.hpp"

namespace cairn::server {

/// Asks a world for a link. server/relay/relay.cpp has the method.
class Knocker {
 public:
  /// Throws formats::InputError.
  Knocker(const LinkOptions& options, const std::string& name, Bus& bus, Lobby& lobby);

  /// Does nothing if it has just done so. `link` is the one that it has, or 0.
  void knock(std::uint64_t link, Clock::time_point now);
  [[nodiscard]] bool listens_to(std::string_view subject) const { return subject.starts_with(answers_); }
  /// Returns the answer if it is the world's, and no refusal.
  std::optional<wire::Answer> hear(std::string_view subject, std::string_view sealed);

  /// Why it has had no such answer, for players and operators.
  [[nodiscard]] std::string trouble(Clock::time_point now) const;

 private:
  struct Challenge {
    std::string reply_to, secret;
  };

  Bus& bus_;
  Subjects subjects_;
  LinkSecrets secrets_;
  std::uint64_t id_ = random_id();
  std::string answers_;
  wire::Knock knock_;
  std::deque<Challenge> challenges_;
  Clock::time_point knocked_at_{}, refused_at_{};
  std::string refusal_;
  bool is_refusal_sealed_ = false;
};

}  // namespace cairn::server
