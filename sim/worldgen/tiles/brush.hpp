#pragma once

#include <string_view>

#include "sim/worldgen/tiles/blocks.hpp"
#include "sim/worldgen/tiles/dice.hpp"

namespace cairn::tiles {

/// The materials that built-in tiles are made of. None moves or changes at the usual temperature.
enum class Stuff : std::uint8_t { air, stone, dirt, wood, leaves, water };
inline constexpr auto stuff_names =
    std::to_array<std::string_view>({"air", "stone", "dirt", "wood", "leaves", "water"});
using StuffIds = std::array<sim::MaterialId, stuff_names.size()>;

struct Paint {
  Stuff stuff = Stuff::air;
  std::uint32_t colour = 0;
};

/// Draws on a tile as if that were turned, so that one piece of code serves all four sides or corners.
class Brush {
 public:
  Brush(Blocks& blocks, const StuffIds& ids, std::uint64_t seed) : blocks_(&blocks), ids_(ids), seed_(seed) {}

  [[nodiscard]] Brush turned(int turn) const {
    Brush brush = *this;
    brush.turn_ = turn;
    return brush;
  }

  void set(sim::CellPos pos, Paint paint) const { (*blocks_)[place(pos)] = {id_of(paint.stuff), paint.colour}; }
  void fill(sim::CellPos low, sim::CellPos high, Paint paint) const {
    sim::Box{low, high}.for_each_cell([&](sim::CellPos pos) { set(pos, paint); });
  }
  [[nodiscard]] bool is(sim::CellPos pos, Stuff stuff) const { return (*blocks_)[place(pos)].material == id_of(stuff); }
  /// Below `limit`, and always the same for a cell of a tile.
  [[nodiscard]] int noise(sim::CellPos pos, int limit) const {
    return static_cast<int>(roll(seed_, Purpose::detail, place(pos)) % limit);
  }

 private:
  [[nodiscard]] sim::CellPos place(sim::CellPos pos) const {
    return turned_cell(pos, turn_, blocks_->bounds().size().x);
  }
  [[nodiscard]] sim::MaterialId id_of(Stuff stuff) const { return ids_[static_cast<int>(stuff)]; }

  Blocks* blocks_;
  StuffIds ids_;
  std::uint64_t seed_;
  int turn_ = 0;
};

}  // namespace cairn::tiles
