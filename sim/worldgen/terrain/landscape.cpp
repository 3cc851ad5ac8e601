#include "sim/worldgen/terrain/landscape.hpp"

#include <numeric>

namespace cairn::sim {
namespace {

enum LandStream : std::uint8_t {
  map_stream,
  broad_stream,
  middling_stream,
  fine_stream,
  border_x_stream,
  border_z_stream,
  shore_stream
};

/// By Biome: the hundredths of the hills' height that it reaches.
constexpr std::array<int, biome_names.size()> reliefs{14, 34, 100, 24, 10};
/// Of a lake's distance: the water's edge, the end of the beach, and where the land is itself again.
constexpr int waterline = Noise::one * 38 / 100, beach_end = Noise::one * 42 / 100, basin_end = Noise::one / 2;

int wrapped(int index, std::size_t size) {
  return index - floor_divide(index, static_cast<int>(size)) * static_cast<int>(size);
}

}  // namespace

Landscape::Landscape(const TerrainSpec& spec)
    : spec_(spec),
      broad_(spec.seed, broad_stream),
      middling_(spec.seed, middling_stream),
      fine_(spec.seed, fine_stream),
      border_x_(spec.seed, border_x_stream),
      border_z_(spec.seed, border_z_stream),
      bays_(spec.seed, shore_stream),
      coves_(spec.seed, shore_stream) {}

Biome Landscape::biome(int column, int row) {
  Square& square = recent_[(column & 3) + 4 * (row & 3)];
  if (square.pos != ColumnPos{column, row}) square = {{column, row}, draw_biome(column, row)};
  return square.biome;
}

[[gnu::noinline]] Biome Landscape::draw_biome(int column, int row) const {
  if (!spec_.map.empty()) return spec_.map[wrapped(row, spec_.map.size())][wrapped(column, spec_.map.front().size())];
  int lot = static_cast<int>(Noise(spec_.seed, map_stream)
                                 .roll(column, row)
                                 .below(std::accumulate(spec_.weights.begin(), spec_.weights.end(), 0)));
  std::size_t index = 0;
  while (lot >= spec_.weights[index]) lot -= spec_.weights[index++];
  return static_cast<Biome>(index);
}

int Landscape::relief(int x, int z) {
  const int size = spec_.biome_size;
  const int column = floor_divide(x - size / 2, size);
  const int row = floor_divide(z - size / 2, size);
  const auto of = [&](int dx, int dz) {
    return reliefs[static_cast<std::size_t>(biome(column + dx, row + dz))] * Noise::one / 100;
  };
  const int along = Noise::ease((x - size / 2 - column * size) * Noise::one / size);
  const int down = Noise::ease((z - size / 2 - row * size) * Noise::one / size);
  return Noise::mix(Noise::mix(of(0, 0), of(1, 0), along), Noise::mix(of(0, 1), of(1, 1), along), down);
}

std::optional<int> Landscape::lake_distance(int x, int z) {
  const int size = spec_.biome_size;
  const int column = floor_divide(x, size);
  const int row = floor_divide(z, size);
  if (biome(column, row) != Biome::lake) return std::nullopt;
  const int across = (x - column * size) * Noise::one / size - Noise::one / 2;
  const int down = (z - row * size) * Noise::one / size - Noise::one / 2;
  // IEEE 754 fixes a square root's result. The noise only adds, so the basin ends within the square.
  const auto distance = static_cast<int>(std::sqrt(across * across + down * down));
  const int bays = bays_.at(x, z, 5) + coves_.at(x, z, 4);
  return distance + distance * std::max(0, bays - Noise::one * 3 / 5) / Noise::one;
}

[[gnu::flatten]] Landscape::Spot Landscape::at(int x, int z) {
  const int bumps = (10 * broad_.at(x, z, 6) + 5 * middling_.at(x, z, 5) + fine_.at(x, z, 3)) / 16;
  int rise = relief(x, z) * bumps / Noise::one * spec_.hills;
  const int wander = spec_.biome_size / 5;
  const Biome seen = biome(floor_divide(x + border_x_.swing(x, z, 5, wander), spec_.biome_size),
                           floor_divide(z + border_z_.swing(x, z, 5, wander), spec_.biome_size));
  const std::optional<int> from_lake = lake_distance(x, z);
  const int distance = from_lake.value_or(basin_end);
  if (distance < waterline) {
    const int inward = Noise::one - distance * Noise::one / waterline;
    return {spec_.ground - 1 - Noise::ease(inward) * (deepest_lake - 1) / Noise::one, Biome::lake, true, true};
  }
  if (distance < basin_end)
    rise = rise * Noise::ease((distance - waterline) * Noise::one / (basin_end - waterline)) / Noise::one;
  return {spec_.ground + rise / Noise::one, seen, distance < beach_end, from_lake.has_value()};
}

}  // namespace cairn::sim
