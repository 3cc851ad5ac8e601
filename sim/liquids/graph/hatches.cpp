#include "sim/liquids/graph/hatches.hpp"

namespace cairn::sim::hydro {
namespace {

constexpr std::size_t own_column = sides.size();
constexpr std::uint64_t margin_bits = (1U << widest_shaft) - 1;

/// Bits for the cells of a layer that are no solids, from 4 before a column to 4 after it along both axes.
using Clearance = std::array<std::uint64_t, chunk_edge + 2 * widest_shaft>;

class HatchFinder {
 public:
  HatchFinder(const World& world, const Kernels& kernels, ColumnPos pos, const Box& area);

  /// Ask from the bottom up.
  Footprint at(int y);

 private:
  [[nodiscard]] const std::uint8_t* layer(std::size_t which, int y) const;
  [[nodiscard]] Footprint clear_of(std::size_t which, int y) const;
  [[nodiscard]] Clearance read(int y) const;

  const Kernels& kernels_;
  const Borders& borders_;
  /// Those at the four sides, and then its own. An area is empty beyond the world.
  std::array<const Column*, sides.size() + 1> columns_{};
  std::array<Box, sides.size() + 1> areas_;
  Clearance last_{};
  int last_y_ = INT32_MIN;
};

HatchFinder::HatchFinder(const World& world, const Kernels& kernels, ColumnPos pos, const Box& area)
    : kernels_(kernels), borders_(world.borders()) {
  columns_[own_column] = world.find_column(pos);
  areas_[own_column] = area;
  for (std::size_t side = 0; side < sides.size(); ++side) {
    const std::optional<ColumnPos> next = borders_.beside(pos, side);
    columns_[side] = next ? world.find_column(*next) : nullptr;
    areas_[side] = next ? area_of(world.bounds(), *next) : Box{up, {}};
  }
}

const std::uint8_t* HatchFinder::layer(std::size_t which, int y) const {
  return columns_[which] != nullptr ? columns_[which]->layer(material_plane, y) : Chunk::uniform_layer(air);
}

Footprint HatchFinder::clear_of(std::size_t which, int y) const {
  if (areas_[which].empty()) return borders_.edge(which).kind == Edge::Kind::open ? Footprint::whole() : Footprint{};
  Footprint clear = kernels_.find(layer(which, y), air, first_solid - 1);
  if (areas_[which].volume() < layer_cells) clear &= Footprint::of(areas_[which]);
  return clear;
}

Clearance HatchFinder::read(int y) const {
  const auto [low, high] = areas_[own_column];
  const auto first_of = [&](std::size_t side) { return areas_[side].empty() ? CellPos{} : areas_[side].low; };
  const auto last_of = [&](std::size_t side) {
    return areas_[side].empty() ? CellPos{chunk_last, 0, chunk_last} : areas_[side].high;
  };
  const Footprint own = clear_of(own_column, y), east = clear_of(0, y), south = clear_of(1, y), west = clear_of(2, y),
                  north = clear_of(3, y);
  const int east_x = first_of(0).x, west_x = last_of(2).x;
  Clearance clear{};
  for (int z = low.z; z <= high.z; ++z) {
    clear[z + widest_shaft] = std::uint64_t{own.rows[z]} << widest_shaft |
                              (east.rows[z] >> east_x & margin_bits) << (high.x + 1 + widest_shaft) |
                              (std::uint64_t{west.rows[z]} << widest_shaft >> (west_x + 1) & margin_bits) << low.x;
  }
  for (int step = 0; step < widest_shaft; ++step) {
    const int after = first_of(1).z + step, before = last_of(3).z - step;
    if (after < chunk_edge) clear[high.z + 1 + step + widest_shaft] = std::uint64_t{south.rows[after]} << widest_shaft;
    if (before >= 0) clear[low.z - 1 - step + widest_shaft] = std::uint64_t{north.rows[before]} << widest_shaft;
  }
  return clear;
}

/// The cells that are in no straight line of five.
Footprint hemmed_in(const Clearance& clear) {
  static_assert(widest_shaft == 4);
  Clearance wide{};
  for (std::size_t z = 0; z + widest_shaft < clear.size(); ++z) {
    const std::uint64_t five = clear[z] & clear[z + 1] & clear[z + 2] & clear[z + 3] & clear[z + 4];
    for (int step = 0; step <= widest_shaft; ++step) wide[z + step] |= five;
  }
  Footprint found;
  for (int z = 0; z < chunk_edge; ++z) {
    const std::uint64_t row = clear[z + widest_shaft], five = row & row >> 1 & row >> 2 & row >> 3 & row >> 4;
    const std::uint64_t spanned = wide[z + widest_shaft] | five | five << 1 | five << 2 | five << 3 | five << 4;
    found.rows[z] = static_cast<std::uint32_t>((row & ~spanned) >> widest_shaft);
  }
  return found;
}

/// The cells that are joined to one, as far as they go or until they are too wide for a shaft, and whether they are.
std::pair<Footprint, bool> flood(const Clearance& clear, int spot) {
  Clearance found{};
  int first = chunk_index(spot) + widest_shaft, last = first;
  std::uint64_t along_x = found[first] = std::uint64_t{1} << (within_chunk(spot) + widest_shaft);
  const auto is_wide = [&] {
    return last - first >= widest_shaft || along_x >> std::countr_zero(along_x) >> widest_shaft != 0;
  };
  for (bool has_grown = true; std::exchange(has_grown, false) && !is_wide();) {
    for (int z = std::max(first - 1, 0), end = std::min<int>(last + 2, clear.size()); z < end; ++z) {
      std::uint64_t row =
          (found[z] | (z > 0 ? found[z - 1] : 0) | (z + 1 < std::ssize(found) ? found[z + 1] : 0)) & clear[z];
      for (std::uint64_t before = 0; row != before; row |= (row << 1 | row >> 1) & clear[z]) before = row;
      if (std::exchange(found[z], row) == row) continue;
      has_grown = true;
      along_x |= row;
      first = std::min(first, z);
      last = std::max(last, z);
    }
  }
  Footprint own;
  for (int z = std::max(first - widest_shaft, 0); z <= std::min(last - widest_shaft, chunk_last); ++z)
    own.rows[z] = static_cast<std::uint32_t>(found[z + widest_shaft] >> widest_shaft);
  return {own, is_wide()};
}

/// Of some cells, those that are walled in on all sides, within a square of the widest shaft.
Footprint narrow(const Clearance& clear, const Footprint& among) {
  Footprint found;
  for (Footprint left = hemmed_in(clear) &= among; left.any();) {
    const auto [joined, is_wide] = flood(clear, left.first());
    if (!is_wide) found |= joined;
    left -= joined;
  }
  return found &= among;
}

Footprint HatchFinder::at(int y) {
  bool may_overhang = false;
  for (std::size_t which = 0; which < columns_.size(); ++which)
    may_overhang |= layer(which, y) != layer(which, y - 1) && layer(which, y) != Chunk::uniform_layer(air);
  if (!may_overhang) return {};
  const Clearance below = last_y_ == y - 1 ? last_ : read(y - 1);
  last_ = read(y);
  last_y_ = y;
  std::uint64_t overhangs = 0;
  for (std::size_t z = 0; z < below.size(); ++z) overhangs |= below[z] & ~last_[z];
  if (overhangs == 0) return {};
  Footprint found;
  for (int z = 0; z < chunk_edge; ++z)
    found.rows[z] = static_cast<std::uint32_t>(below[z + widest_shaft] >> widest_shaft);
  found = narrow(last_, found);
  return found.any() ? found -= narrow(below, found) : found;
}

}  // namespace

Box area_of(const Box& bounds, ColumnPos pos) {
  const CellPos corner = cell_at(pos, 0, bounds.low.y);
  const Box inside = bounds.clipped({corner, corner + CellPos{chunk_last, 0, chunk_last}});
  return {inside.low - corner, inside.high - corner};
}

void find_hatches(const Tick& tick, ColumnPos pos, int lowest, int highest, CellsByHeight& hatches) {
  const Box& bounds = tick.world.bounds();
  HatchFinder finder(tick.world, tick.kernels, pos, area_of(bounds, pos));
  for (int y = std::max(lowest, bounds.low.y + 1); y <= std::min(highest, bounds.high.y); ++y) {
    hatches.erase(y - bounds.low.y);
    if (const Footprint found = finder.at(y); found.any()) hatches[y - bounds.low.y] = found;
  }
}

}  // namespace cairn::sim::hydro
