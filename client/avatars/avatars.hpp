#pragma once

#include <chrono>

#include "client/avatars/prediction.hpp"
#include "client/avatars/trails.hpp"

namespace cairn::client {

/// The avatars of one connection: it predicts the client's own, and interpolates the others.
class Avatars {
 public:
  using Time = std::chrono::steady_clock::time_point;
  /// Sends a request, and returns its number.
  using Send = std::function<std::uint64_t(v1::ClientMessage)>;

  /// The mirrors must outlive it.
  Avatars(const Chunks& cells, const proto::BodyMirror& bodies, Send send);

  /// What the own avatar is to do from now on. Call it as often as you like: at most one change a tick is sent. Throws
  /// std::invalid_argument if it is out of range.
  void steer(const sim::Intent& wish, Time now = Time::clock::now());
  /// None while the client has no avatar in the world.
  std::optional<Pose> own_pose(Time now = Time::clock::now());
  /// As the server last told of it, without its name. Null while there is none.
  [[nodiscard]] const sim::AvatarReport* own() const { return own_ ? &own_->confirmed() : nullptr; }

  /// Those in the region, if the subscription asked for avatars, as the server last told of them.
  [[nodiscard]] const proto::AvatarsById& others() const { return trails_.latest(); }
  /// For one of those. It is a few ticks in the past, so that it lies between two that are known.
  Pose pose_of(sim::ObjectId id, Time now = Time::clock::now());

  // For a Client, which calls these with each message, once the mirrors have it.
  void sent(const v1::ClientMessage& request, Time now);
  /// Throws proto::Malformed.
  void hear(const v1::ServerMessage& message, Time now);

 private:
  [[nodiscard]] double in_ticks(Time time) const;
  /// Advances the own avatar, if there is one, and then calls `act(moment)`.
  void at(Time now, const std::function<void(const Prediction::Moment&)>& act);
  void hear_own(const v1::Avatars& update, const Prediction::Moment& moment);

  const Chunks& cells_;
  const proto::BodyMirror& bodies_;
  Send send_;
  v1::Welcome welcome_;
  std::uint64_t subscription_ = 0, bodies_tick_ = 0, spawn_ = 0;
  std::optional<sim::Box> region_, whole_;
  Time hello_sent_at_{};
  std::optional<Time> spawn_sent_at_;  ///< Until it has had its effect.
  double round_trip_ = 0;              ///< In ticks, from the Hello to the Welcome.
  TickClock clock_;
  Playhead shown_;
  Trails trails_;
  sim::Intent wish_{};
  std::optional<Prediction> own_;
};

}  // namespace cairn::client
