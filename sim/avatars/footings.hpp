#pragma once

#include "core/walking.hpp"
#include "sim/world/world_reader.hpp"

namespace cairn::sim {

class WorldFootings final : public Footings {
 public:
  explicit WorldFootings(const World& world) : cells(world) {}

  Footing at(CellPos pos) override {
    const World& world = cells.world();
    if (const int top = world.bounds().high.y; pos.y > top)
      return {!world.bounds().contains(CellPos{pos.x, top, pos.z})};
    const MaterialId id = cells.material(pos);
    if (world.materials().is_gas(id)) return {};
    const Cell cell = cells.matter(pos);
    return world.materials().is_liquid(id) ? Footing{false, cell.level} : Footing{!cell.stands_in()};
  }

  WorldReader cells;
};

}  // namespace cairn::sim
