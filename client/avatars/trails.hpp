#pragma once

#include <deque>

#include "client/avatars/pose.hpp"
#include "proto/avatars.hpp"

namespace cairn::client {

/// Other players' avatars, and where they have lately been.
class Trails {
 public:
  static constexpr std::uint64_t ticks_per_message = 2;

  /// Throws proto::Malformed.
  void apply(const v1::Avatars& update);

  [[nodiscard]] const proto::AvatarsById& latest() const { return latest_; }
  /// Throws std::out_of_range if it is not among those.
  [[nodiscard]] Pose pose(sim::ObjectId id, double tick) const;

 private:
  struct Sample {
    double tick;
    sim::Walker walker;
    sim::Intent intent;
  };

  proto::AvatarsById latest_;
  std::map<sim::ObjectId, std::deque<Sample>> trails_;
};

}  // namespace cairn::client
