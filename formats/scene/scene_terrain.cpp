#include "formats/scene/scene_terrain.hpp"

#include <sstream>

#include "formats/text/text.hpp"
#include "sim/worldgen/terrain/on_demand.hpp"
#include "sim/worldgen/terrain/terrain.hpp"

namespace cairn::formats {
namespace {

using sim::TerrainSpec;

constexpr auto terrain_keys =
    std::to_array<std::string_view>({"ground", "hills", "biome_size", "biomes", "map", "caves", "on_demand"});
/// Unless the scene says otherwise, a world with more columns than this is made on demand.
constexpr std::int64_t usual_whole_columns = 1024;

std::vector<std::vector<sim::Biome>> read_biome_map(const Field& field) {
  if (field.is_list()) field.refuse("must be one text with a line for each row, not a list");
  std::vector<std::vector<sim::Biome>> rows;
  std::istringstream text(lower_case(field.text()));
  for (std::string line; std::getline(text, line);) {
    std::erase_if(line, [](unsigned char letter) { return std::isspace(letter) != 0; });
    if (line.empty()) continue;
    const std::string row = "row " + std::to_string(rows.size() + 1);
    if (line.find_first_not_of(biome_letters) != std::string::npos) {
      field.refuse(row + " has a letter other than p (plains), f (forest), h (hills), d (desert) and l (lake)");
    }
    if (!rows.empty() && line.size() != rows.front().size()) field.refuse(row + " is not as long as the first");
    if (line.size() > TerrainSpec::widest_map || rows.size() == TerrainSpec::widest_map) {
      field.refuse("may have at most " + std::to_string(TerrainSpec::widest_map) + " rows and columns");
    }
    std::ranges::transform(line, std::back_inserter(rows.emplace_back()),
                           [](char letter) { return static_cast<sim::Biome>(biome_letters.find(letter)); });
  }
  if (rows.empty()) field.refuse("is empty");
  return rows;
}

void read_biome_weights(const Field& field, TerrainSpec& spec) {
  field.allow_only(sim::biome_names);
  for (std::size_t i = 0; i < spec.weights.size(); ++i) {
    const auto weight = field.find(sim::biome_names[i]);
    spec.weights[i] = weight ? static_cast<int>(weight->whole(0, TerrainSpec::heaviest_weight)) : 0;
  }
  if (std::ranges::max(spec.weights) == 0) field.refuse("must give some biome a weight above 0");
}

}  // namespace

TerrainSpec read_terrain(const Field& table, const sim::Scene& scene) {
  table.allow_only(terrain_keys);
  const sim::CellPos size = scene.bounds.size();
  if (size.y < TerrainSpec::lowest_ground + TerrainSpec::headroom || size.y > TerrainSpec::tallest_world) {
    table.refuse("needs a world from " + std::to_string(TerrainSpec::lowest_ground + TerrainSpec::headroom) + " to " +
                 std::to_string(TerrainSpec::tallest_world) + " high");
  }
  TerrainSpec spec{.seed = scene.seed};
  const auto read = [&](std::string_view key, int usual, int least, int most) {
    const auto field = table.find(key);
    return field ? static_cast<int>(field->whole(least, most)) : std::clamp(usual, least, most);
  };
  const int room = size.y - TerrainSpec::headroom;
  spec.ground = read("ground", std::min(spec.ground, room * 3 / 5), TerrainSpec::lowest_ground, room);
  spec.hills = read("hills", spec.hills, 0, std::min(TerrainSpec::highest_hills, room - spec.ground));
  spec.biome_size = read("biome_size", spec.biome_size, TerrainSpec::smallest_biome, TerrainSpec::largest_biome);
  if (const auto biomes = table.find("biomes")) read_biome_weights(*biomes, spec);
  if (const auto map = table.find("map")) {
    if (table.find("biomes")) map->refuse("cannot be used with 'biomes'");
    spec.map = read_biome_map(*map);
  }
  if (const auto caves = table.find("caves")) spec.caves = caves->flag();

  const std::int64_t columns =
      sim::Box{scene.bounds.low, {scene.bounds.high.x, scene.bounds.low.y, scene.bounds.high.z}}.chunk_count();
  const auto on_demand = table.find("on_demand");
  spec.on_demand = on_demand ? on_demand->flag() : columns > usual_whole_columns;
  if (!spec.on_demand && columns > TerrainSpec::most_whole_columns) {
    table.require("on_demand")
        .refuse("must be true in a world of more than " + std::to_string(TerrainSpec::most_whole_columns) +
                " columns of 32 x 32 cells");
  }
  try {
    const sim::Terrain trial(spec, scene.bounds, scene.materials);
  } catch (const std::invalid_argument& error) {
    table.refuse(error.what());
  }
  return spec;
}

void require_terrain_at_rest(const Field& table, const sim::Scene& scene) try {
  sim::generator_of(scene);
} catch (const std::invalid_argument& error) {
  table.refuse(escaped(error.what()));
}

}  // namespace cairn::formats
