#include "sim/worldgen/terrain/terrain.hpp"

#include <numeric>
#include <stdexcept>

#include "sim/world/world.hpp"

namespace cairn::sim {
namespace {

/// Of each level's floor, below the lowest land.
constexpr std::array cave_depths{16, 30};
constexpr int thinnest_roof = 6;
/// Under more rock than this, the wall between two tunnels could be crushed.
constexpr int thickest_roof = 40;
/// Nothing beyond the world's edge holds a roof.
constexpr int solid_rim = 4;
constexpr int soil_depth = 2;
constexpr int tree_plot = 8, crown_radius = 2, tree_stream = 8;
/// By Biome: the hundredths of plots that have a tree.
constexpr std::array<std::uint32_t, biome_names.size()> tree_shares{4, 80, 14, 0, 10};

}  // namespace

void TerrainSpec::validate(const Box& bounds) const {
  const auto is_weight = [](int weight) { return weight >= 0 && weight <= heaviest_weight; };
  const auto is_row = [&](const std::vector<Biome>& row) {
    return !row.empty() && row.size() == map.front().size() && row.size() <= widest_map &&
           std::ranges::all_of(row, [](Biome biome) { return biome <= Biome::lake; });
  };
  const Box floor{bounds.low, {bounds.high.x, bounds.low.y, bounds.high.z}};
  if (version < 1 || version > newest_version)
    throw std::invalid_argument("the terrain is of a version that needs a newer Cairn");
  if (ground < lowest_ground || ground > tallest_world || hills < 0 || hills > highest_hills ||
      ground + hills + headroom > bounds.size().y || bounds.size().y > tallest_world || biome_size < smallest_biome ||
      biome_size > largest_biome || !std::ranges::all_of(weights, is_weight) ||
      std::accumulate(weights.begin(), weights.end(), 0) == 0 || map.size() > widest_map ||
      !std::ranges::all_of(map, is_row) || (!on_demand && floor.chunk_count() > most_whole_columns)) {
    throw std::invalid_argument("the terrain is out of range, or does not fit the world");
  }
}

/// A column seen from above, in heights over the world's floor. Outside the world a spot's top is -1.
struct Terrain::Plan {
  using Heights = std::array<std::int16_t, layer_cells>;
  struct Hollow {
    Heights from{}, to{};  ///< The second is not included.
  };

  Heights top{}, water_top{};
  std::array<MaterialId, layer_cells> soil{};
  std::array<Biome, layer_cells> biome{};
  std::array<Hollow, cave_depths.size()> hollows{};
  Footprint fertile{};
  int highest = 0;
  std::bitset<tallest_world> is_hollowed{};  ///< By height.
  int rock_below = INT32_MAX;                ///< But for its hollows.
};

Terrain::Terrain(const TerrainSpec& spec, const Box& bounds, const Materials& materials)
    : spec_(spec),
      bounds_(bounds),
      bedrock_(materials.id("bedrock")),
      stone_(materials.id("stone")),
      dirt_(materials.id("dirt")),
      sand_(materials.id("sand")),
      water_(materials.id("water")),
      wood_(materials.id("wood")),
      leaves_(materials.id("leaves")) {
  spec.validate(bounds);
  const auto is_block = [&](MaterialId id) { return !materials.is_fluid(id); };
  if (!materials.is_liquid(water_) ||
      !std::ranges::all_of(std::array{bedrock_, stone_, dirt_, sand_, wood_, leaves_}, is_block)) {
    throw std::invalid_argument("terrain needs water to be a liquid, and its other materials to be blocks");
  }
  for (int level = 0; const int depth : cave_depths) {
    if (spec.caves && spec.ground - depth > Tunnels::floor_swing + 1)
      tunnels_.emplace_back(spec.seed, level++, spec.ground - depth);
  }
}

std::bitset<256> Terrain::materials() const {
  std::bitset<256> used;
  for (const MaterialId id : {air, bedrock_, stone_, dirt_, sand_, water_, wood_, leaves_}) used.set(id);
  return used;
}

bool Terrain::dig(std::span<Tunnels> tunnels, CellPos place, const Landscape::Spot& land, Plan& plan, int spot) const {
  const CellPos rim{solid_rim, 0, solid_rim};
  if (!Box{rim, bounds_.high - bounds_.low - rim}.contains(place)) return false;
  bool opened = false;
  for (std::size_t level = 0; level < tunnels.size(); ++level) {
    const auto [floor, height, shaft] = tunnels[level].at(place.x, place.z);
    const int roof = land.height + 1 - floor - height;
    if (height == 0 || roof < thinnest_roof || roof > thickest_roof) continue;
    const bool opens = shaft && !land.by_lake;
    opened |= opens;
    if (spot < 0) continue;
    plan.hollows[level].from[spot] = static_cast<std::int16_t>(floor);
    plan.hollows[level].to[spot] = static_cast<std::int16_t>(opens ? land.height + 1 : floor + height);
    for (int y = floor; y < plan.hollows[level].to[spot]; ++y) plan.is_hollowed[y] = true;
  }
  return opened;
}

Terrain::Plan Terrain::plan(ColumnPos column) const {
  // With a border of one cell, since sand needs its neighbours to hold it.
  constexpr int width = chunk_edge + 2;
  const auto index = [](int x, int z) { return (z + 1) * width + x + 1; };
  std::array<int, std::size_t{width} * width> surfaces{};
  Plan plan;
  Landscape landscape(spec_);
  std::vector<Tunnels> tunnels = tunnels_;
  Footprint sandy;
  const CellPos corner = cell_at(column, 0, bounds_.low.y) - bounds_.low;
  for (int z = -1; z <= chunk_edge; ++z) {
    for (int x = -1; x <= chunk_edge; ++x) {
      const CellPos place = corner + CellPos{x, 0, z};
      const int spot = chunk_index(x | z) == 0 ? spot_of(x, z) : -1;
      const Landscape::Spot land = landscape.at(place.x, place.z);
      const bool opened = dig(tunnels, place, land, plan, spot);
      surfaces[index(x, z)] = opened ? 0 : land.height;
      if (spot < 0) continue;
      const bool inside = bounds_.contains(place + bounds_.low);
      plan.top[spot] = static_cast<std::int16_t>(inside ? land.height : -1);
      plan.water_top[spot] = static_cast<std::int16_t>(inside && land.height < spec_.ground ? spec_.ground : -1);
      plan.biome[spot] = land.biome;
      plan.rock_below = std::min(plan.rock_below, plan.top[spot] + 1 - soil_depth);
      plan.highest = std::max({plan.highest, land.height, spec_.ground});
      if (land.shore || land.biome == Biome::desert) sandy.add(spot);
      if (inside && !opened && !sandy.has(spot)) plan.fertile.add(spot);
    }
  }
  for (int spot = 0; spot < layer_cells; ++spot) {
    const int at = index(within_chunk(spot), chunk_index(spot));
    int lowest = INT32_MAX;
    for (const int step : {-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1})
      lowest = std::min(lowest, surfaces[at + step]);
    const int drop = plan.top[spot] - lowest;
    const bool bare =
        drop > (sandy.has(spot) ? 1 : 2) || plan.top[spot] > spec_.ground + std::max(20, spec_.hills * 5 / 8);
    plan.soil[spot] = bare ? stone_ : (sandy.has(spot) ? sand_ : dirt_);
    if (bare) plan.fertile.remove(spot);
  }
  return plan;
}

void Terrain::fill_layer(const Plan& plan, int height, Chunk& chunk) const {
  const auto y = static_cast<std::int16_t>(height);
  const MaterialId rock = height == 0 ? bedrock_ : stone_;
  const int layer = within_chunk(bounds_.low.y + height);
  if (height < plan.rock_below && !plan.is_hollowed[height]) return chunk.fill_layer(material_plane, layer, rock);
  const MaterialId water = water_;
  std::array<std::uint8_t, layer_cells> materials, levels;
  // Without branches, so that it is vectorised.
  for (int spot = 0; spot < layer_cells; ++spot) {
    const auto is_in = [&](const Plan::Hollow& hollow) -> int {
      return (y >= hollow.from[spot] ? 1 : 0) & (y < hollow.to[spot] ? 1 : 0);
    };
    const std::int16_t top = plan.top[spot];
    const MaterialId soil = plan.soil[spot];
    const MaterialId ground = y + soil_depth > top ? soil : rock;
    const MaterialId above = y <= plan.water_top[spot] ? water : air;
    const MaterialId whole = y <= top ? ground : above;
    materials[spot] = (is_in(plan.hollows[0]) | is_in(plan.hollows[1])) != 0 ? air : whole;
    levels[spot] = materials[spot] == water ? full_level : 0;
  }
  for (const auto& [plane, cells] : {std::pair(material_plane, &materials), std::pair(level_plane, &levels)}) {
    if (std::equal(cells->begin() + 1, cells->end(), cells->begin())) {
      chunk.fill_layer(plane, layer, cells->front());
    } else {
      std::ranges::copy(*cells, chunk.writable_layer(plane, layer));
    }
  }
}

void Terrain::plant(const Plan& plan, ColumnPos column, std::vector<ChunkCopy>& chunks) const {
  const auto grow = [&](CellPos pos, MaterialId id) {
    Chunk& chunk = *chunks.at(chunk_index(pos.y) - chunks.front().pos.y).cells;
    const int spot = spot_of(pos.x, pos.z);
    if (chunk.layer(material_plane, within_chunk(pos.y))[spot] == air) chunk.set(spot, within_chunk(pos.y), {id});
  };
  // A tree keeps to its own plot, so no column needs to know of its neighbours' trees.
  for (int z = 0; z < chunk_edge; z += tree_plot) {
    for (int x = 0; x < chunk_edge; x += tree_plot) {
      const CellPos plot = cell_at(column, spot_of(x, z), 0);
      Roll roll = Noise(spec_.seed, tree_stream).roll(plot.x, plot.z);
      const auto jitter = [&] { return crown_radius + static_cast<int>(roll.below(tree_plot - 2 * crown_radius)); };
      const int across = jitter();
      const int spot = spot_of(x + across, z + jitter());
      if (!plan.fertile.has(spot) || roll.below(100) >= tree_shares[static_cast<std::size_t>(plan.biome[spot])])
        continue;
      const int trunk = 4 + static_cast<int>(roll.below(5));
      const CellPos fork = cell_at(column, spot, bounds_.low.y + plan.top[spot] + trunk);
      const Box crown{fork - CellPos{crown_radius, 0, crown_radius}, fork + CellPos{crown_radius, 3, crown_radius}};
      if (!bounds_.contains(crown)) continue;
      for (int y = 1 - trunk; y <= 1; ++y) grow(fork + CellPos{0, y, 0}, wood_);
      crown.for_each_cell([&](CellPos pos) {
        const CellPos out = pos - fork;
        if (out.x * out.x + out.z * out.z <= std::array{5, 5, 2, 1}.at(out.y)) grow(pos, leaves_);
      });
    }
  }
}

std::vector<ChunkCopy> Terrain::generate(ColumnPos column) const {
  const Plan plan = this->plan(column);
  const int floor = bounds_.low.y;
  std::vector<ChunkCopy> chunks;
  for (int y = chunk_index(floor); y <= chunk_index(floor + plan.highest + TerrainSpec::headroom - 1); ++y) {
    chunks.push_back({{column.x, y, column.z}});
  }
  for (int height = 0; height <= plan.highest; ++height) {
    fill_layer(plan, height, *chunks[chunk_index(floor + height) - chunk_index(floor)].cells);
  }
  plant(plan, column, chunks);
  std::erase_if(chunks, [](const ChunkCopy& chunk) { return chunk.cells->is_blank(); });
  return chunks;
}

}  // namespace cairn::sim
