#pragma once

#include <functional>

#include "client/avatars/foresight.hpp"
#include "client/avatars/pose.hpp"
#include "client/avatars/tick_clock.hpp"

namespace cairn::client {

/// A client's own avatar. Its tick runs ahead of the server's by a round trip, so that an input stamped with it arrives
/// just in time, and the server makes the step that the client has made. Each state from the server is run on with the
/// inputs that it does not show yet. If that ends elsewhere, the difference is drawn as an offset that fades.
class Prediction {
 public:
  /// All that it reads of a connection. Time is counted in the lengths of ticks.
  struct Moment {
    double now;
    const TickClock& clock;
    const Surroundings& around;
    /// Returns the input's number.
    const std::function<std::uint64_t(std::uint64_t tick, const sim::Intent&)>& send;
  };

  Prediction(const Moment& moment, const sim::AvatarReport& first, std::uint64_t tick, double round_trip);

  void steer(const sim::Intent& wish);
  /// Runs the ticks that have begun, and sends the wish with the last of them if it has changed.
  void advance(const Moment& moment);
  /// Throws proto::Malformed.
  void correct(const Moment& moment, const v1::OwnAvatar& own, std::uint64_t tick);
  /// The server says nothing of an avatar that stays as it is, whatever the client foresaw.
  void hear_tick(const Moment& moment, std::uint64_t tick);
  /// The server has refused this request, or with 0, has forgotten all that it was told.
  void doubt(std::uint64_t number);

  [[nodiscard]] const sim::AvatarReport& confirmed() const { return confirmed_; }
  [[nodiscard]] Pose pose() const;

 private:
  struct Sent {
    std::uint64_t number, tick;
    sim::Intent intent;
    double ahead;  ///< Of the clock, when it was sent.
  };

  [[nodiscard]] double lead() const;
  /// Without the offset.
  [[nodiscard]] sim::Point place() const;
  void restart(const Surroundings& around);
  void step_to(const Surroundings& around, std::uint64_t tick);

  sim::AvatarReport confirmed_;
  std::uint64_t confirmed_tick_;
  Playhead playhead_;
  Foresight foresight_;
  sim::Intent wish_{}, settled_{}, replayed_{};
  bool jumps_ = false;  ///< A jump that was let go before its tick began still counts.
  std::optional<sim::Intent> told_ = sim::Intent{};
  std::deque<Sent> pending_;
  std::uint64_t last_replayed_ = 0;
  std::deque<std::pair<std::uint64_t, double>> needs_;  ///< The leads that inputs have lately needed, by tick.
  sim::Vector3 offset_{};
  double faded_at_;
};

}  // namespace cairn::client
