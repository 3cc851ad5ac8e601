// Layers are taken from the bottom up, so that a stream falls as one. Full cells with no variant, fire or heat are all
// alike, so of a stack of those only the two ends are written.
#include "sim/liquids/cells/falling.hpp"

namespace cairn::sim::hydro {
namespace {

class Fall {
 public:
  Fall(const Tick& tick, MaterialId liquid, Column& column)
      : kernels_(tick.kernels), materials_(tick.world.materials()), liquid_(liquid), column_(column) {}

  [[nodiscard]] Footprint find(Plane plane, int y, int least, int most) const {
    const std::uint8_t* values = column_.layer(plane, y);
    if ((column_.chunk(chunk_index(y)).mixed_layers(plane) & bit(within_chunk(y))) != 0)
      return kernels_.find(values, least, most);
    return values[0] >= least && values[0] <= most ? Footprint::whole() : Footprint{};
  }

  /// Moves these cells of a layer into the one below, as far as they can go.
  void lower(int y, Footprint cells) {
    Footprint bulk;
    if (cells.any() && (bulk = find(material_plane, y - 1, air, air) |= left_).any()) {
      (bulk &= cells) &= find(level_plane, y, full_level, full_level);
      for (const Plane plane : std::span(cell_planes).subspan(variant_plane))
        (bulk &= find(plane, y, 0, 0)) &= find(plane, y - 1, 0, 0);
    }
    const Cell full{liquid_, full_level};
    write(y - 1, Footprint(bulk) -= left_, {}, full);
    write(y - 1, left_ -= bulk, full, {});
    left_ = bulk;
    if (!(cells -= bulk).any()) return;
    Footprint open = find(material_plane, y - 1, liquid_, liquid_) &= find(level_plane, y - 1, 0, full_level - 1);
    open |= find(material_plane, y - 1, air, materials_.first_liquid() - 1);
    (cells &= open).for_each_spot([&](int spot) { lower_one(spot, y); });
    rows |= cells.used_rows();
  }

  RowMask rows;

 private:
  void write(int y, const Footprint& cells, Cell old, Cell cell) {
    if (!cells.any()) return;
    column_.shift(y, cells, old, cell);
    rows |= cells.used_rows();
  }

  void lower_one(int spot, int y) {
    Cell upper = column_.at(spot, y), lower = column_.at(spot, y - 1);
    if (lower.material == liquid_) {
      const int units = std::min<int>(upper.level, full_level - lower.level);
      lower.level += units;
      lower.heat = blended(lower.heat, upper.heat, units, lower.level);
      upper = upper.holding(upper.level - units);
    } else {
      std::swap(upper, lower);
    }
    column_.shift(spot, y, upper);
    column_.shift(spot, y - 1, lower);
  }

  const Kernels& kernels_;
  const Materials& materials_;
  MaterialId liquid_;
  Column& column_;
  Footprint left_;  ///< The cells of the last layer that have fallen in bulk, and are yet to be emptied.
};

}  // namespace

RowMask let_fall(const Tick& tick, MaterialId liquid, Column& column, const CellsByHeight& hatches,
                 const CellsByHeight& jets) {
  const Box& bounds = tick.world.bounds();
  Fall fall(tick, liquid, column);
  for (int y = bounds.low.y + 1; y <= bounds.high.y; ++y) {
    Footprint cells = fall.find(material_plane, y, liquid, liquid);
    for (const CellsByHeight* kept : {&hatches, &jets}) {
      if (const auto found = kept->find(y - bounds.low.y); found != kept->end()) cells -= found->second;
    }
    fall.lower(y, cells);
  }
  fall.lower(bounds.high.y + 1, {});
  column.pack();
  return fall.rows;
}

}  // namespace cairn::sim::hydro
