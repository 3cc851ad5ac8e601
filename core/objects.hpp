#pragma once

#include <string>
#include <variant>

#include "core/walking.hpp"

namespace cairn::sim {

struct OozeReport {
  ObjectId id = 0;
  MaterialId material = air;
  CellPos head{}, heading{};
  int particles = 0;

  bool operator==(const OozeReport&) const = default;
  [[nodiscard]] Box place() const { return {head, head}; }
};

/// A player's number, from 1. 0 is nobody.
using Author = std::uint32_t;

struct AvatarReport {
  static constexpr std::size_t longest_name = 64;  ///< In bytes, and of a team too.

  ObjectId id = 0;
  Author player = 0;
  std::string name{}, team{};
  Walker walker{};
  Intent intent{};
  Point carry{}, current{};  ///< As in its last step.

  bool operator==(const AvatarReport&) const = default;
  [[nodiscard]] Box place() const { return walker.extent().cells(); }
};

/// What clients are told of an object. Those whose regions meet its `place` hear of it.
using ObjectReport = std::variant<OozeReport, BodyReport, AvatarReport>;

inline ObjectId id_of(const ObjectReport& object) {
  return std::visit([](const auto& kind) { return kind.id; }, object);
}
inline Box place_of(const ObjectReport& object) {
  return std::visit([](const auto& kind) { return kind.place(); }, object);
}

}  // namespace cairn::sim
