#pragma once

#include "sim/world/verdicts.hpp"
#include "sim/world/world.hpp"

namespace cairn::sim {

/// Reads cells near one another faster than World::at does. After a column is created, it must `forget`.
class WorldReader {
 public:
  explicit WorldReader(const World& world) : world_(world) {}

  Cell at(CellPos pos) {
    if (!world_.bounds().contains(pos)) return {.material = outside};
    const Column* found = column(column_of(pos));
    return found != nullptr ? found->at(spot_of(pos.x, pos.z), pos.y) : Cell{};
  }
  /// Only its material, and its level or state. Each of the other planes would be a miss of the cache.
  Cell matter(CellPos pos) {
    if (!world_.bounds().contains(pos)) return {.material = outside};
    const Column* found = column(column_of(pos));
    const int spot = spot_of(pos.x, pos.z);
    return found != nullptr ? Cell::unpack(found->material(spot, pos.y), found->layer(level_plane, pos.y)[spot])
                            : Cell{};
  }
  /// As a system sees its neighbour: through the world's edges.
  Cell across(CellPos pos) {
    const MaterialId id = material_across(pos);
    pos = world_.borders().fold(pos);
    return world_.bounds().contains(pos) || id == outside ? at(pos) : world_.materials().cell(id);
  }
  MaterialId material_across(CellPos pos) {
    pos = world_.borders().fold(pos);
    return world_.bounds().contains(pos) ? material(pos) : world_.borders().beyond(pos);
  }
  [[nodiscard]] const World& world() const { return world_; }
  void forget() { recent_ = {}; }
  [[gnu::always_inline]] MaterialId material(CellPos pos) {
    if (!world_.bounds().contains(pos)) return outside;
    const Column* found = column(column_of(pos));
    return found != nullptr ? found->material(spot_of(pos.x, pos.z), pos.y) : air;
  }
  /// Whether it is a solid that is part of a structure.
  [[gnu::always_inline]] bool is_fixed(CellPos pos) {
    const MaterialId id = material(pos);
    return is_solid(id) && id != outside &&
           column(column_of(pos))->layer(level_plane, pos.y)[spot_of(pos.x, pos.z)] == Cell{}.level_or_state();
  }
  VerdictMark mark(CellPos pos) {
    const Column* found = world_.bounds().contains(pos) ? column(column_of(pos)) : nullptr;
    return found != nullptr ? VerdictMark::at(*found, spot_of(pos.x, pos.z), pos.y) : VerdictMark{};
  }
  [[gnu::always_inline]] const Column* column(ColumnPos pos) {
    Recent& recent = recent_[(pos.x & 1) + 2 * (pos.z & 1)];
    if (recent.pos != pos) look_up(pos, recent);
    return recent.column;
  }

 private:
  struct Recent {
    ColumnPos pos{INT32_MAX, INT32_MAX};
    const Column* column = nullptr;
  };

  [[gnu::noinline]] void look_up(ColumnPos pos, Recent& recent) const { recent = {pos, world_.find_column(pos)}; }

  const World& world_;
  std::array<Recent, 4> recent_{};
};

}  // namespace cairn::sim
