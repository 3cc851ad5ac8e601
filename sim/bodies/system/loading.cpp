#include "sim/bodies/system/loading.hpp"

#include "sim/structure/graph/stack.hpp"
#include "sim/world/world_reader.hpp"

namespace cairn::sim::rigid {
namespace {

constexpr double heaviest_impact = 1e9;
/// Long enough to crack a foot, and then to tip what is left standing on the rubble.
constexpr int ticks_of_push = 5;
/// What is thicker is taken for ground, and what is lower than the first for as high, since it may reach out sideways.
constexpr int thickest_wall = 12, least_height = 2, greatest_height = 256;

/// A sideways push has its structure solved, which is dear. So it is first screened, as if on a cantilever one block
/// wide.
bool may_topple(WorldReader& cells, CellPos pos, const Vec& force) {
  const Vec push(force.x, 0, force.z);
  if (!cells.is_fixed(pos) || push == Vec(0)) return false;
  Vec way(0);
  way[longest_axis(push)] = push[longest_axis(push)] < 0 ? -1 : 1;
  const CellPos step = cell_holding(way + 0.5);
  int thickness = 1, height = 0;
  CellPos behind = pos + step;
  for (; cells.is_fixed(behind); behind = behind + step) {
    if (++thickness > thickest_wall) return false;
  }
  for (; height < greatest_height && cells.world().materials().is_fluid(cells.material(behind)); --behind.y) ++height;
  const double stress = 6 * glm::length(push) * std::max(height, least_height) / (thickness * thickness);
  return stress >
         to_double(suspect_point) * pull_per_bond * to_double(cells.world().materials()[cells.material(pos)].bond);
}

}  // namespace

void add_impacts(const World& world, std::span<const std::pair<CellPos, Vec>> loads, Impacts& impacts) {
  // A blow may be found more than once before it lands, so only the heaviest on a block counts.
  std::vector<std::pair<CellPos, Vec>> sorted, heaviest;
  WorldReader cells(world);
  std::ranges::copy_if(loads, std::back_inserter(sorted), [&](const auto& load) {
    const MaterialId id = cells.material(load.first);
    return id != outside && !world.materials().is_fluid(id) && !world.materials()[id].anchor;
  });
  std::ranges::stable_sort(sorted, {}, [](const auto& load) { return load.first; });
  for (const auto& [pos, force] : sorted) {
    if (heaviest.empty() || heaviest.back().first != pos) heaviest.emplace_back(pos, 0);
    Vec& kept = heaviest.back().second;
    if (glm::dot(force, force) > glm::dot(kept, kept)) kept = no_longer_than(force, heaviest_impact);
  }
  for (const auto& [pos, force] : heaviest) {
    const bool pushes = may_topple(cells, pos, force);
    if (!pushes && force.y >= 0) continue;
    Impact& impact = impacts[pos];
    impact.weight += to_fixed(std::max(-force.y, 0.0));
    if (pushes) impact = {impact.weight, impact.x + to_fixed(force.x), impact.z + to_fixed(force.z), ticks_of_push};
  }
}

}  // namespace cairn::sim::rigid
