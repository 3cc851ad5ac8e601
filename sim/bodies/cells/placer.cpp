#include "sim/bodies/cells/placer.hpp"

#include "sim/grid/cell_map.hpp"

namespace cairn::sim::rigid {
namespace {

/// What a step into a wall costs a search, and into an anchor, in steps.
constexpr int cost_of_wall = 64, cost_of_anchor = 4096;
constexpr int longest_search = 1 << 16;

/// Those that a point is nearest to come first.
std::array<CellPos, faces.size()> faces_by_nearness(const Vec& offset) {
  auto sorted = faces;
  std::ranges::sort(sorted, {}, [&](CellPos face) { return std::pair(-glm::dot(offset, as_vec(face)), face); });
  return sorted;
}

}  // namespace

std::optional<CellPos> Placer::find_room(const Vec& point, MaterialId beyond) {
  const CellPos own = world_.bounds().clamp(cell_holding(point));
  if (cells_.material(own) < beyond) return own;
  for (const CellPos face : faces_by_nearness(point - centre_of(own))) {
    // From within a wall, only on the side that it came from.
    if (cells_.material(own + face) < beyond) return own + face;
    if (is_wall(own) && !is_wall(own + face)) break;
  }
  // Upward is where a heap has room, and is quicker than a search.
  for (CellPos pos = own; !is_wall(pos) && pos.y <= world_.bounds().high.y; ++pos.y) {
    if (cells_.material(pos) < beyond) return pos;
  }
  return search(point, beyond > air + 1, [&](CellPos pos) { return cells_.material(pos) < beyond; });
}

std::optional<CellPos> Placer::search(const Vec& point, bool passes_walls, const std::function<bool(CellPos)>& ends) {
  const CellPos own = world_.bounds().clamp(cell_holding(point));
  const auto ways = faces_by_nearness(point - centre_of(own));
  CellMap<bool> seen;
  std::map<int, std::vector<CellPos>> frontier{{0, {own}}};
  // The far side of the wall that it is in counts as beyond that wall.
  const bool is_in_wall = is_wall(own);
  for (int steps = 0; !frontier.empty() && steps < longest_search; frontier.erase(frontier.begin())) {
    const auto& [cost, wave] = *frontier.begin();
    for (const CellPos pos : wave) {
      if (ends(pos)) return pos;
      ++steps;
      for (const CellPos face : ways) {
        const CellPos next = pos + face;
        if (!world_.bounds().contains(next) || (is_wall(next) && !passes_walls) || std::exchange(seen[next], true))
          continue;
        const bool crosses = is_in_wall && pos == own && glm::dot(point - centre_of(own), as_vec(face)) < 0;
        const CellPos wall = crosses ? own : next;
        const int toll = !is_wall(wall)                                     ? 1
                         : world_.materials()[cells_.material(wall)].anchor ? cost_of_anchor
                                                                            : cost_of_wall;
        frontier[cost + toll].push_back(next);
      }
    }
  }
  return std::nullopt;
}

int Placer::top_up(const Vec& point, Cell fluid) {
  int left = fluid.level;
  search(point, false, [&](CellPos pos) {
    const Cell there = cells_.at(pos);
    const int units = there.material == fluid.material ? std::min(left, full_level - there.level) : 0;
    if (units == 0) return false;
    Cell filled = there.holding(there.level + units);
    filled.heat = blended(there.heat, fluid.heat, units, filled.level);
    world_.shift(pos, filled);
    left -= units;
    return left == 0;
  });
  return left;
}

void Placer::put(const Vec& point, Cell cell, MaterialId beyond) {
  const std::optional<CellPos> pos = find_room(point, beyond);
  if (!pos) {
    const int lost = world_.materials().is_fluid(cell.material) ? top_up(point, cell) : world_.materials().amount(cell);
    if (lost > 0) world_.tally(cell_holding(point), cell.material, -lost);
    return;
  }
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
