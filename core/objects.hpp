#pragma once

#include <variant>

#include "core/bodies.hpp"

namespace cairn::sim {

struct OozeReport {
  ObjectId id = 0;
  MaterialId material = air;
  CellPos head{}, heading{};
  int particles = 0;

  bool operator==(const OozeReport&) const = default;
  [[nodiscard]] Box place() const { return {head, head}; }
};

/// What clients are told of an object. Those whose regions meet its `place` hear of it.
using ObjectReport = std::variant<OozeReport, BodyReport>;

inline ObjectId id_of(const ObjectReport& object) {
  return std::visit([](const auto& kind) { return kind.id; }, object);
}
inline Box place_of(const ObjectReport& object) {
  return std::visit([](const auto& kind) { return kind.place(); }, object);
}

}  // namespace cairn::sim
