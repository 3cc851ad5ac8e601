#pragma once

#include <map>

#include "cairn/v1/cairn.pb.h"
#include "core/objects.hpp"

/// Avatars in a stream or a bake: each whole once, and then its moves.
namespace cairn::proto {

/// What others are told of an avatar as it moves. Lengths are in 64ths of a cell.
struct AvatarPose {
  static constexpr int bits = 6;

  sim::Point place{};
  std::uint8_t yaw = 0;
  std::uint8_t bearing = 0;  ///< Its pitch and stance, as in `Avatars.moves`.

  static AvatarPose of(const sim::AvatarReport& avatar);
  bool operator==(const AvatarPose&) const = default;
  [[nodiscard]] sim::CellPos cell() const {
    return {static_cast<int>(place.x >> bits), static_cast<int>(place.y >> bits), static_cast<int>(place.z >> bits)};
  }
};

/// Adds to `Avatars.moves`.
void append_move(sim::ObjectId id, const AvatarPose& from, const AvatarPose& to, std::string& moves);

void write(const sim::AvatarReport& from, v1::Avatar* to);
/// Without what only its own client is told. Throws Malformed.
sim::AvatarReport read_avatar(const v1::Avatar& from);

void write(const sim::AvatarReport& from, v1::OwnAvatar* to);
/// Throws Malformed.
sim::AvatarReport read_own_avatar(const v1::OwnAvatar& from);

void write(const sim::Gait& from, v1::Gait* to);
sim::Gait read_gait(const v1::Gait& from);

using AvatarsById = std::map<sim::ObjectId, sim::AvatarReport>;
/// Brings others' avatars up to date. Throws Malformed.
void apply(const v1::Avatars& update, AvatarsById& avatars);

}  // namespace cairn::proto
