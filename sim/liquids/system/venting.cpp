#include "sim/liquids/system/venting.hpp"

#include <unordered_set>

namespace cairn::sim::hydro {

void Venting::step(const Tick& tick) {
  World& world = tick.world;
  for (auto [origin, gas] : std::exchange(displaced_, {})) {
    std::vector<CellPos> found{origin};
    std::unordered_set<CellPos, PosHash> seen{origin};
    int left = gas.level;
    for (std::size_t next = 0; next < std::min(found.size(), most_searched) && left > 0; ++next) {
      const CellPos pos = found[next];
      const Cell there = world.at(pos);
      if (!world.materials().is_fluid(there.material)) continue;
      if (there.material == air || there.material == gas.material) {
        const int units = std::min(left, full_level - there.level);
        world.shift(pos, (there.material == air ? gas : there).holding(there.level + units));
        left -= units;
      }
      for (auto face = faces.rbegin(); face != faces.rend(); ++face) {
        if (const CellPos near = world.borders().fold(pos + *face); seen.insert(near).second) found.push_back(near);
      }
    }
    world.open_column(column_of(origin)).tally().add(gas.material, -left);
  }
}

}  // namespace cairn::sim::hydro
