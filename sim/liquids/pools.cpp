// A column's resting liquid is found as upright runs, a layer of bits at a time. Runs that overlap in neighbouring
// spots are joined by union-find, and each set is a pool. A pool keeps only what levelling needs: the surface of each
// run that is free to move, and the runs at the column's edges, by which it joins pools in the next.
#include "sim/liquids/pools.hpp"

#include <numeric>

#include "sim/grid/prefetch.hpp"

namespace cairn::sim {
namespace {

/// The units that a surface of the runniest liquid moves in one step.
constexpr int greatest_reach = 255;

/// Full cells of one liquid, one on another, under at most one that is not full. Heights count from the floor.
struct LiquidRun {
  std::int16_t bottom, top;
  std::uint16_t spot;
  std::uint8_t level;  ///< Of its top cell.
  MaterialId above;
};

/// In order of their tops. Works on a layer's bits at once, so that deep water costs little more than shallow.
std::vector<LiquidRun> find_runs(const Tick& tick, const Column& column, MaterialId liquid) {
  const int floor = tick.world.bounds().low.y;
  const int height = tick.world.bounds().size().y;
  const auto find = [&](Plane plane, int level, int least, int most) {
    return tick.kernels.find(column.layer(plane, floor + level), least, most);
  };
  const auto holds_fluid = [&](int y) { return !column.chunk(chunk_index(y)).is_zero(level_plane, within_chunk(y)); };
  std::vector<LiquidRun> runs;
  std::array<std::int16_t, layer_cells> bottoms{};
  Footprint wet_below;
  Footprint resting_below;
  for (int level = 0; level <= height; ++level) {
    const bool may_be_wet = level < height && holds_fluid(floor + level);
    if (!may_be_wet && !wet_below.any()) continue;
    if (const int next = floor + level + 2; next < floor + height) {
      for (const Plane plane : {material_plane, level_plane})
        prefetch_layer(column.chunk(chunk_index(next)), plane, within_chunk(next));
    }
    const Footprint wet = may_be_wet ? find(material_plane, level, liquid, liquid) : Footprint{};
    Footprint resting = wet;
    if (level > 0 && wet.any()) {
      const Footprint gas = find(material_plane, level - 1, air, tick.world.materials().first_liquid() - 1);
      const Footprint full = find(level_plane, level - 1, full_level, full_level);
      for (int z = 0; z < chunk_edge; ++z) {
        resting.rows[z] &= ~(gas.rows[z] | wet_below.rows[z]) | (resting_below.rows[z] & full.rows[z]);
      }
    }
    if (resting != resting_below) {
      const std::uint8_t* levels = column.layer(level_plane, floor + std::max(0, level - 1));
      const std::uint8_t* above =
          level < height ? column.layer(material_plane, floor + level) : Chunk::uniform_layer(outside);
      (Footprint(resting_below) -= resting).for_each_spot([&](int spot) {
        runs.push_back({bottoms[spot], static_cast<std::int16_t>(level - 1), static_cast<std::uint16_t>(spot),
                        levels[spot], above[spot]});
      });
      (Footprint(resting) -= resting_below).for_each_spot([&](int spot) {
        bottoms[spot] = static_cast<std::int16_t>(level);
      });
    }
    wet_below = wet;
    resting_below = resting;
  }
  return runs;
}

/// Runs grouped by spot, and which of them are connected.
class RunMap {
 public:
  explicit RunMap(const std::vector<LiquidRun>& found) : runs_(found.size()), parents_(found.size()) {
    for (const LiquidRun& run : found) ++first_[run.spot + 1];
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    auto next = first_;
    for (const LiquidRun& run : found) runs_[next[run.spot]++] = run;
    std::iota(parents_.begin(), parents_.end(), 0U);
    for (std::size_t run = 0; run < runs_.size(); run = first_[runs_[run].spot + 1]) {
      const int spot = runs_[run].spot;
      if (within_chunk(spot) > 0) join_spots(spot, spot - 1);
      if (spot >= chunk_edge) join_spots(spot, spot - chunk_edge);
    }
  }

  [[nodiscard]] const std::vector<LiquidRun>& runs() const { return runs_; }
  /// The first of the runs connected to this one.
  std::uint32_t root(std::uint32_t run) {
    while (parents_[run] != run) run = parents_[run] = parents_[parents_[run]];
    return run;
  }

 private:
  void join_spots(int one, int other) {
    for (std::uint32_t a = first_[one], b = first_[other]; a < first_[one + 1] && b < first_[other + 1];) {
      if (runs_[a].bottom <= runs_[b].top && runs_[b].bottom <= runs_[a].top) join(a, b);
      // Which top is lower cannot be predicted, so this has no branch.
      const bool is_lower = runs_[a].top < runs_[b].top;
      a += is_lower ? 1 : 0;
      b += is_lower ? 0 : 1;
    }
  }
  void join(std::uint32_t one, std::uint32_t other) {
    if (parents_[one] == parents_[other]) return;
    const std::uint32_t a = root(one), b = root(other);
    parents_[std::max(a, b)] = std::min(a, b);
  }

  std::array<std::uint32_t, layer_cells + 1> first_{};
  std::vector<LiquidRun> runs_;
  std::vector<std::uint32_t> parents_;
};

/// Whether a liquid can rise into the cell at this height, by lifting the lighter fluids from there up into the air.
bool can_rise_into(const World& world, const Column& column, int spot, int y, MaterialId liquid) {
  const Materials& materials = world.materials();
  const auto at = [&](int height) { return height <= world.bounds().high.y ? column.material(spot, height) : outside; };
  int air_needed = 1;  // Each liquid that is lifted may itself rise by a cell first.
  for (MaterialId below = liquid; at(y) != air; below = at(y++)) {
    if (!materials.is_fluid(at(y)) || materials[at(y)].rank >= materials[liquid].rank) return false;
    if (at(y) != below && materials.is_liquid(at(y))) ++air_needed;
  }
  while (air_needed > 0 && at(y++) == air) --air_needed;
  return air_needed == 0;
}

void add_surface(const World& world, const Column& column, const LiquidRun& run, Pool& pool) {
  const Materials& materials = world.materials();
  const int y = world.bounds().low.y + run.top;
  const int level = run.level;
  const MaterialId above = run.above;
  // Liquid that fills its space to a ceiling is held there, as in an upturned glass. The world's top is open sky.
  if (level == full_level && !materials.is_fluid(above) && above != outside) return;
  const int reach = std::max<int>(1, greatest_reach * materials[pool.liquid].fluidity / certain);
  const int room = full_level - level +
                   (above == air || can_rise_into(world, column, run.spot, y + 1, pool.liquid) ? full_level : 0);
  const int depth = (run.top - run.bottom) * full_level + level;
  pool.surfaces.push_back(
      {run.top * full_level + level,
       run.spot,
       {static_cast<std::uint8_t>(std::min(reach, room)), static_cast<std::uint8_t>(std::min(reach, depth))}});
}

void add_edges(const World& world, ColumnPos column, const LiquidRun& run, std::uint32_t pool, ColumnPools& found) {
  const Box& bounds = world.bounds();
  const CellPos pos = cell_at(column, run.spot, bounds.low.y + run.bottom);
  const int x = within_chunk(pos.x);
  const int z = within_chunk(pos.z);
  const std::array at_chunk_edge{x == chunk_last, z == chunk_last, x == 0, z == 0};
  const std::array at_world_edge{pos.x == bounds.high.x, pos.z == bounds.high.z, pos.x == bounds.low.x,
                                 pos.z == bounds.low.z};
  for (std::size_t side = 0; side < sides.size(); ++side) {
    if (!at_chunk_edge[side] && !at_world_edge[side]) continue;
    found.edges[side].push_back({static_cast<std::int16_t>(sides[side].x != 0 ? z : x), run.bottom, run.top, pool});
    if (!at_world_edge[side] || world.borders().beyond(pos + sides[side]) != found.pools[pool].liquid) continue;
    const std::int32_t head = (std::min(world.borders().edge(side).top, bounds.high.y) - bounds.low.y + 1) * full_level;
    auto& sea = found.pools[pool].sea;
    sea = {std::min(sea[rise], head), std::min(sea[sink], -head)};
  }
}

/// The cells of a column that are on its sides or the world's.
Footprint rim_of(const Box& bounds, ColumnPos column) {
  const Box own = Box::of({column.x, chunk_index(bounds.low.y), column.z}).clipped(bounds);
  Footprint rim;
  for (const CellPos side : sides) rim |= Footprint::of(own.side(side));
  return rim;
}

}  // namespace

Pool::Summary summary_of(const std::vector<Surface>& surfaces, Move move) {
  Pool::Summary all;
  for (const Surface& surface : surfaces) {
    if (surface.reach[move] == 0) continue;
    const std::int32_t start = surface.start(move);
    const std::int32_t end = start + surface.reach[move];
    all.first_start = std::min(all.first_start, start);
    all.last_start = std::max(all.last_start, start);
    all.first_end = std::min(all.first_end, end);
    all.last_end = std::max(all.last_end, end);
    ++all.count;
    all.starts += start;
    all.reaches += surface.reach[move];
  }
  for (const Surface& surface : surfaces) {
    if (surface.start(move) != all.first_start || surface.reach[move] == 0) continue;
    ++all.leaders;
    all.leaders_x += within_chunk(surface.spot);
    all.leaders_z += chunk_index(surface.spot);
  }
  return all;
}

ColumnPools find_pools(const Tick& tick, const Column& column, std::span<const MaterialId> liquids) {
  ColumnPools found;
  const Footprint rim = rim_of(tick.world.bounds(), column.pos());
  std::vector<MaterialId> by_weight(liquids.begin(), liquids.end());
  std::ranges::stable_sort(by_weight, {}, [&](MaterialId id) { return tick.world.materials()[id].rank; });
  for (const MaterialId liquid : by_weight) {
    const std::vector<LiquidRun> runs = find_runs(tick, column, liquid);
    if (runs.empty()) continue;
    RunMap map(runs);
    std::vector<std::uint32_t> pool_of(runs.size());
    for (std::uint32_t i = 0; i < runs.size(); ++i) {
      const std::uint32_t root = map.root(i);
      pool_of[i] = root == i ? found.pools.size() : pool_of[root];
      if (root == i) found.pools.push_back({liquid});
      if (i == 0) found.pools.back().surfaces.reserve(std::min<std::size_t>(runs.size(), layer_cells));
      add_surface(tick.world, column, map.runs()[i], found.pools[pool_of[i]]);
      if (rim.has(map.runs()[i].spot)) add_edges(tick.world, column.pos(), map.runs()[i], pool_of[i], found);
    }
  }
  for (Pool& pool : found.pools) pool.summary = {summary_of(pool.surfaces, rise), summary_of(pool.surfaces, sink)};
  for (auto& edges : found.edges) {
    const auto place = [](const ColumnPools::Edge& edge) { return std::pair(edge.along, edge.bottom); };
    if (!std::ranges::is_sorted(edges, {}, place)) std::ranges::sort(edges, {}, place);
  }
  return found;
}

}  // namespace cairn::sim
