#pragma once

#include "core/bodies.hpp"

namespace cairn::sim {

/// See `CastRay` in cairn.proto.
struct Ray {
  static constexpr double longest = 256;

  Vector3 from, direction;
  double distance = longest;
  bool liquids = false, skip_bodies = false, skip_avatars = false;
  ObjectId ignored = 0;

  [[nodiscard]] bool is_in_range() const {
    return from.length() <= 4.0 * farthest_origin && std::isnormal(direction.length()) && distance >= 0 &&
           distance <= longest;
  }
  [[nodiscard]] Vector3 at(double far) const {
    const double scale = far / direction.length();
    return {from.x + direction.x * scale, from.y + direction.y * scale, from.z + direction.z * scale};
  }
};

/// See `Hit` in cairn.proto.
struct Hit {
  enum class Kind : std::uint8_t { cell, body, avatar };

  Kind kind = Kind::cell;
  double distance = 0;
  Vector3 normal{};
  CellPos cell{};
  MaterialId material = air;
  ObjectId id = 0;
};

}  // namespace cairn::sim
