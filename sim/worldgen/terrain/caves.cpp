#include "sim/worldgen/terrain/caves.hpp"

namespace cairn::sim {
namespace {

constexpr int junction_spacing = 56, junction_jitter = 18, bend = 5;
/// Lengths within a square of the grid are in eighths of a cell.
constexpr int eighths = 8;
constexpr int tunnel_radius = 22, shaft_radius = 14;
constexpr int first_cave_stream = 16;

/// From the origin to a line segment.
std::int64_t squared_distance(std::int64_t from_x, std::int64_t from_z, std::int64_t to_x, std::int64_t to_z) {
  const std::int64_t dx = to_x - from_x;
  const std::int64_t dz = to_z - from_z;
  const std::int64_t length = dx * dx + dz * dz;
  const std::int64_t along = std::clamp<std::int64_t>(-(from_x * dx + from_z * dz), 0, length);
  const std::int64_t x = from_x + dx * along / length;
  const std::int64_t z = from_z + dz * along / length;
  return x * x + z * z;
}

}  // namespace

Tunnels::Tunnels(std::uint64_t seed, int level, int floor)
    : grid_(seed, first_cave_stream + 4 * level),
      bend_x_(seed, first_cave_stream + 4 * level + 1),
      bend_z_(seed, first_cave_stream + 4 * level + 2),
      slope_(seed, first_cave_stream + 4 * level + 3),
      floor_(floor),
      shift_(level * junction_spacing / 2) {}

Tunnels::Junction Tunnels::junction(int column, int row) const {
  Roll roll = grid_.roll(column, row);
  const auto jitter = [&] {
    return (junction_spacing - junction_jitter) / 2 + static_cast<int>(roll.below(junction_jitter));
  };
  const int x = column * junction_spacing + jitter();
  const int z = row * junction_spacing + jitter();
  const std::uint32_t ways = roll.below(9);
  const bool east = ways % 3 != 0;
  const bool south = ways / 3 != 0;
  return {x * eighths, z * eighths, east, south, (east || south) && roll.below(4) == 0};
}

void Tunnels::enter(ColumnPos square) {
  const auto [column, row] = square_ = square;
  own_ = junction(column, row);
  joined_.clear();
  if (own_.east) joined_.push_back(junction(column + 1, row));
  if (own_.south) joined_.push_back(junction(column, row + 1));
  if (const Junction west = junction(column - 1, row); west.east) joined_.push_back(west);
  if (const Junction north = junction(column, row - 1); north.south) joined_.push_back(north);
}

Tunnels::Section Tunnels::at(int x, int z) {
  const int bent_x = (x + shift_) * eighths + bend_x_.swing(x, z, 5, bend * eighths);
  const int bent_z = (z + shift_) * eighths + bend_z_.swing(x, z, 5, bend * eighths);
  const ColumnPos square{floor_divide(bent_x, junction_spacing * eighths),
                         floor_divide(bent_z, junction_spacing * eighths)};
  if (square != square_) enter(square);
  std::int64_t nearest = INT32_MAX;
  for (const Junction& to : joined_) {
    if (Box::between({own_.x, 0, own_.z}, {to.x, 0, to.z}).grown(tunnel_radius).contains(CellPos{bent_x, 0, bent_z}))
      nearest = std::min(nearest, squared_distance(own_.x - bent_x, own_.z - bent_z, to.x - bent_x, to.z - bent_z));
  }
  constexpr int widest = tunnel_radius * tunnel_radius;
  if (nearest > widest) return {};
  const int across = own_.x - bent_x;
  const int down = own_.z - bent_z;
  return {floor_ + slope_.swing(x, z, 6, floor_swing), tallest - static_cast<int>(3 * nearest / (widest + 1)),
          own_.shaft && across * across + down * down <= shaft_radius * shaft_radius};
}

}  // namespace cairn::sim
