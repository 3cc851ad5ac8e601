// Layers are taken from the bottom up, so that a stream falls as one. Full cells with no variant, fire or heat are all
// alike, so of a stack of those only the two ends are written.
//
// Whatever lies on full cells down to the floor rests, and presses. So a stream that touched its pool would at once be
// a tower. To keep it falling, the cell over the one that lands is left a unit short. The pool then grows up into the
// stream by a cell a tick, until it is high enough to spread as fast as the stream comes.
#include "sim/liquids/cells/falling.hpp"

#include "sim/liquids/graph/survey.hpp"

namespace cairn::sim::hydro {
namespace {

class Fall {
 public:
  Fall(const Tick& tick, MaterialId liquid, Column& column, const CellsByHeight& hatches, const CellsByHeight& jets)
      : kernels_(tick.kernels),
        materials_(tick.world.materials()),
        bounds_(tick.world.bounds()),
        liquid_(liquid),
        column_(column),
        hatches_(hatches),
        jets_(jets),
        inside_(Footprint::of(area_of(bounds_, column.pos()))) {}

  [[nodiscard]] Footprint find(Plane plane, int y, int least, int most) const {
    const std::uint8_t* values = column_.layer(plane, y);
    if ((column_.chunk(chunk_index(y)).mixed_layers(plane) & bit(within_chunk(y))) != 0)
      return kernels_.find(values, least, most);
    return values[0] >= least && values[0] <= most ? Footprint::whole() : Footprint{};
  }

  [[nodiscard]] bool may_be_wet(int y) const {
    return y <= bounds_.high.y && !column_.chunk(chunk_index(y)).is_zero(level_plane, within_chunk(y));
  }

  /// Moves what can fall from a layer into the one below. Call it for each, and for one above the world.
  void lower(int y) {
    Footprint cells = may_be_wet(y) ? find(material_plane, y, liquid_, liquid_) : Footprint{};
    if (!std::exchange(was_wet_, cells.any()) && !was_wet_) {
      resting_ = landed_ = {};
      return;
    }
    (cells -= at_height(hatches_, y)) -= at_height(jets_, y);
    Footprint stinted = landed_;
    if ((stinted &= cells).any()) stinted &= (find(material_plane, y, air, last_gas()) &= inside_).grown();

    Footprint bulk = find(material_plane, y - 1, air, air) |= left_;
    if (((bulk &= cells) -= stinted).any()) {
      bulk &= find(level_plane, y, full_level, full_level);
      for (const Plane plane : std::span(cell_planes).subspan(variant_plane))
        (bulk &= find(plane, y, 0, 0)) &= find(plane, y - 1, 0, 0);
    }
    const Cell full{liquid_, full_level};
    write(y - 1, Footprint(bulk) -= left_, {}, full);
    write(y - 1, left_ -= bulk, full, {});
    left_ = bulk;
    Footprint open = find(material_plane, y - 1, liquid_, liquid_),
              filled = find(level_plane, y - 1, full_level, full_level);
    if ((cells -= bulk).any()) cells &= (open -= filled) |= find(material_plane, y - 1, air, last_gas());
    if (cells.any()) {
      cells.for_each_spot([&](int spot) { lower_one(spot, y, stinted.has(spot) ? full_level - 1 : full_level); });
      rows |= cells.used_rows();
      filled = find(level_plane, y - 1, full_level, full_level);
    }
    (resting_ |= held_up(y - 1)) &= filled;
    (landed_ = cells |= bulk) &= resting_;
  }

  RowMask rows;

 private:
  [[nodiscard]] int last_gas() const { return materials_.first_liquid() - 1; }
  [[nodiscard]] Footprint at_height(const CellsByHeight& cells, int y) const {
    const auto found = cells.find(y - bounds_.low.y);
    return found != cells.end() ? found->second : Footprint{};
  }
  /// The cells that lie on a block, a hatch or another liquid.
  [[nodiscard]] Footprint held_up(int y) const {
    if (y == bounds_.low.y) return Footprint::whole();
    return (find(material_plane, y - 1, last_gas() + 1, outside) -= find(material_plane, y - 1, liquid_, liquid_)) |=
           at_height(hatches_, y);
  }

  void write(int y, const Footprint& cells, Cell old, Cell cell) {
    if (!cells.any()) return;
    column_.shift(y, cells, old, cell);
    rows |= cells.used_rows();
  }

  void lower_one(int spot, int y, int most) {
    Cell upper = column_.at(spot, y), lower = column_.at(spot, y - 1);
    if (lower.material != liquid_ && (lower.material != air || upper.level <= most)) {
      std::swap(upper, lower);
    } else {
      if (lower.material == air) lower = {liquid_, 0, upper.variant, upper.burn, upper.heat};
      const int units = std::min<int>(upper.level, most - lower.level);
      lower.level += units;
      lower.heat = blended(lower.heat, upper.heat, units, lower.level);
      upper = upper.holding(upper.level - units);
    }
    column_.shift(spot, y, upper);
    column_.shift(spot, y - 1, lower);
  }

  const Kernels& kernels_;
  const Materials& materials_;
  const Box& bounds_;
  MaterialId liquid_;
  Column& column_;
  const CellsByHeight &hatches_, &jets_;
  Footprint inside_;
  bool was_wet_ = true;
  Footprint left_;              ///< The cells of the last layer that have fallen in bulk, and are yet to be emptied.
  Footprint resting_, landed_;  ///< Of the layer under that: full down to the floor, and just become so.
};

}  // namespace

RowMask let_fall(const Tick& tick, MaterialId liquid, Column& column, const CellsByHeight& hatches,
                 const CellsByHeight& jets) {
  const Box& bounds = tick.world.bounds();
  Fall fall(tick, liquid, column, hatches, jets);
  for (int y = bounds.low.y + 1; y <= bounds.high.y + 1; ++y) {
    if (fall.may_be_wet(y + 1)) prefetch_matter(column, y + 1);
    fall.lower(y);
  }
  column.pack();
  return fall.rows;
}

}  // namespace cairn::sim::hydro
