#include "cli/commands/biome_report.hpp"

#include "cli/commands/json.hpp"
#include "formats/scene/scene_terrain.hpp"
#include "sim/worldgen/terrain/landscape.hpp"

namespace cairn::commands {
namespace {

/// By Biome.
constexpr std::array<std::uint32_t, sim::biome_names.size()> biome_colours{0x8fb45e, 0x3f7a3a, 0x8a9468, 0xdcc68a,
                                                                           0x8fb45e};
constexpr std::uint32_t lake_colour = 0x2f7fd0, beach_colour = 0xdcc68a;

}  // namespace

BiomeReport::BiomeReport(const sim::TerrainSpec& spec, const sim::Box& bounds) : spec_(spec), origin_(bounds.low) {
  const int span = most_squares * spec.biome_size;
  const auto start = [&](int size) { return std::max(0, (size - span) / 2 / spec.biome_size * spec.biome_size); };
  const sim::CellPos low{start(bounds.size().x), 0, start(bounds.size().z)};
  shown_ = sim::Box{low, low + sim::CellPos{span - 1, 0, span - 1}}.clipped({{}, bounds.high - bounds.low});
}

std::vector<std::string> BiomeReport::rows() const {
  sim::Landscape landscape(spec_);
  const int size = spec_.biome_size;
  std::vector<std::string> rows;
  for (int row = shown_.low.z / size; row <= shown_.high.z / size; ++row) {
    std::string& letters = rows.emplace_back();
    for (int column = shown_.low.x / size; column <= shown_.high.x / size; ++column) {
      letters += formats::biome_letters[static_cast<std::size_t>(landscape.biome(column, row))];
    }
  }
  return rows;
}

void BiomeReport::print() const {
  const sim::CellPos from = shown_.low + origin_;
  fmt::print("# Each letter is {0} x {0} cells, from x = {1}, z = {2}: plains, forest, hills, desert or lake.\n",
             spec_.biome_size, from.x, from.z);
  fmt::print("map = \"\"\"\n");
  for (const std::string& row : rows()) fmt::print("{}\n", fmt::join(row, " "));
  fmt::print("\"\"\"\n");
}

void BiomeReport::print_as_json() const {
  print_json({{"version", 1},
              {"box", as_json({shown_.low + origin_, shown_.high + origin_})},
              {"biome_size", spec_.biome_size},
              {"biomes", rows()}});
}

picture::Image BiomeReport::draw(int width) const {
  sim::Landscape landscape(spec_);
  const sim::CellPos size = shown_.size();
  const double scale = std::min(1.0 * width / size.x, 1.0 * picture::widest / size.z);
  picture::Image image{std::max(1, static_cast<int>(size.x * scale)), std::max(1, static_cast<int>(size.z * scale))};
  for (int row = 0; row < image.height; ++row) {
    for (int column = 0; column < image.width; ++column) {
      const int x = shown_.low.x + static_cast<int>(column / scale);
      const int z = shown_.low.z + static_cast<int>(row / scale);
      const sim::Landscape::Spot spot = landscape.at(x, z);
      const std::uint32_t dry = spot.shore ? beach_colour : biome_colours.at(static_cast<std::size_t>(spot.biome));
      const double light = std::clamp(0.95 + 0.05 * (spot.height - landscape.at(x - 3, z - 3).height), 0.6, 1.1);
      image.set(column, row, picture::Colour::of(spot.height < spec_.ground ? lake_colour : dry) * light);
    }
  }
  return image;
}

}  // namespace cairn::commands
