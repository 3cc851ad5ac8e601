#include "sim/collapse/splash.hpp"

namespace cairn::sim {
namespace {

constexpr int farthest_edge = 64;
/// The columns tried beyond the piece's edge. More make a wider, lower wave.
constexpr int wave_width = 4;

}  // namespace

CellPos Splash::surface_toward(CellPos from, CellPos side, CellPos best) {
  const Materials& materials = tick_.world.materials();
  int tried = 0;
  CellPos pos = from + side;
  for (int distance = 1; distance <= farthest_edge && tried < wave_width; ++distance, pos = pos + side) {
    const Cell cell = cells_.at(pos);
    if (cell.falling()) continue;
    if (!materials.is_fluid(cell.material)) break;
    ++tried;
    CellPos surface = pos;
    while (surface.y < best.y && materials.is_liquid(cells_.material(surface))) ++surface.y;
    if (surface.y < best.y && cells_.material(surface) == air) best = surface;
  }
  return best;
}

void Splash::push_aside(CellPos from, CellPos parked) {
  const Cell liquid = cells_.at(parked);
  if (!tick_.world.materials().is_liquid(liquid.material)) return;
  if (liquid.level > full_level / 2) ++cells_met_;
  CellPos best = parked;
  const std::uint32_t first = tick_.chance(Chance::Use::splash).at(from).below(sides.size());
  for (std::size_t turn = 0; turn < sides.size(); ++turn) {
    best = surface_toward(from, sides[(first + turn) % sides.size()], best);
  }
  if (best == parked) return;
  tick_.world.shift(parked, {});
  tick_.world.shift(best, liquid);
  cells_.forget();
}

}  // namespace cairn::sim
