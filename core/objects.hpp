#pragma once

#include <variant>

#include "core/cell.hpp"
#include "core/coordinates.hpp"

namespace cairn::sim {

/// Objects of all kinds share one series of ids, from 1. None is used twice.
using ObjectId = std::uint32_t;

struct OozeReport {
  ObjectId id = 0;
  MaterialId material = air;
  CellPos head{}, heading{};
  int particles = 0;

  bool operator==(const OozeReport&) const = default;
  [[nodiscard]] Box place() const { return {head, head}; }
};

/// What clients are told of an object. Those whose regions meet its `place` hear of it.
using ObjectReport = std::variant<OozeReport>;

inline ObjectId id_of(const ObjectReport& object) {
  return std::visit([](const auto& kind) { return kind.id; }, object);
}
inline Box place_of(const ObjectReport& object) {
  return std::visit([](const auto& kind) { return kind.place(); }, object);
}

}  // namespace cairn::sim
