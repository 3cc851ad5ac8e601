#include "sim/bodies/cells/placer.hpp"

namespace cairn::sim::rigid {
namespace {

constexpr int widest_search = 16;

}  // namespace

std::optional<CellPos> Placer::find_room(const Vec& point, MaterialId beyond) {
  const Box& bounds = world_.bounds();
  const CellPos own = bounds.clamp(cell_holding(point));
  if (cells_.material(own) < beyond) return own;
  std::optional<CellPos> best;
  double nearest = HUGE_VAL;
  const auto consider = [&](CellPos pos) {
    const Vec apart = centre_of(pos) - point;
    if (glm::dot(apart, apart) >= nearest || cells_.material(pos) >= beyond) return false;
    nearest = glm::dot(apart, apart);
    best = pos;
    return true;
  };
  Box::around(own, 1).for_each_cell(consider);
  // Then upward, which is where a heap has room, and only then all round.
  for (int reach = 0; !best && reach <= widest_search; reach = std::max(2 * reach, 1)) {
    Box{own - CellPos{reach, 0, reach}, own + CellPos{reach, 0, reach}}.clipped(bounds).for_each_cell([&](CellPos pos) {
      for (pos.y = std::max(bounds.low.y, own.y - reach); pos.y <= bounds.high.y && !consider(pos);) ++pos.y;
    });
  }
  return best;
}

void Placer::put(const Vec& point, Cell cell, MaterialId beyond) {
  const std::optional<CellPos> pos = find_room(point, beyond);
  if (!pos) return world_.tally(cell_holding(point), cell.material, -world_.materials().amount(cell));
  const Cell there = cells_.at(*pos);
  if (world_.materials().is_powder(there.material)) {
    pushed_powder_.push_back({*pos, there});
  } else {
    spill_.add(*pos, there);
  }
  const bool is_new = cells_.column(column_of(*pos)) == nullptr;
  world_.shift(*pos, cell);
  if (is_new) cells_.forget();
}

void Placer::place(const Vec& point, Cell block) {
  put(point, block, is_solid(block.material) ? first_solid : world_.materials().first_powder());
}

void Placer::crumble(const Debris& debris) {
  const Materials& materials = world_.materials();
  if (!is_solid(debris.block.material)) return place(debris.point, debris.block);
  const Cell broken = materials.broken(debris.block);
  const CellPos near = world_.bounds().clamp(cell_holding(debris.point));
  world_.tally(near, debris.block.material, -1);
  if (broken.material == air) return;
  world_.tally(near, broken.material, materials.amount(broken));
  put(debris.point, broken, materials.is_fluid(broken.material) ? air + 1 : materials.first_powder());
}

void Placer::finish() {
  for (const auto& [pos, grain] : std::exchange(pushed_powder_, {})) place(centre_of(pos), grain);
  const std::vector<PlacedCell> homeless = spill_.finish();
  cells_.forget();
  for (const auto& [pos, fluid] : homeless) put(centre_of(pos), fluid, air + 1);
}

}  // namespace cairn::sim::rigid
