// Each cell at an open or wrapping edge is paired with the one beyond it, and the pair slides and spreads as it would
// inside. Beyond an open edge that cell is a constant, so a move there makes or destroys matter, and is entered in the
// ledger. Rows of columns that cross the edge share no column, so they run in parallel.
#include "sim/flow/seams.hpp"

#include <map>

namespace cairn::sim {
namespace {

bool lets_through(const Edge& edge) { return edge.kind == Edge::Kind::open || edge.kind == Edge::Kind::wrap; }

/// The cells of a column of chunks that touch a side, at one height. Empty if it is not at that side.
Box rim_of(const Borders& borders, std::size_t side, ColumnPos column, int y) {
  return borders.rim(side).clipped({cell_at(column, 0, y), cell_at(column, layer_cells - 1, y)});
}

/// One spot on either side of an edge. With no column it is beyond the world, where nothing ever changes.
struct Shaft {
  const World& world;
  Column* column;
  CellPos pos;

  [[nodiscard]] Cell at(int rise) const {
    const CellPos p = pos + CellPos{0, rise, 0};
    if (p.y < world.bounds().low.y || p.y > world.bounds().high.y) return {.material = outside};
    return column != nullptr ? column->at(spot_of(p.x, p.z), p.y) : world.materials().cell(world.borders().beyond(p));
  }
};

/// The moves of flow-inl.hpp, for one pair of cells.
class Crossing {
 public:
  Crossing(const Materials& materials, const Shaft& inner, const Shaft& outer, Roll roll)
      : materials_(materials), shafts_{inner, outer}, roll_(roll) {}

  /// Returns whether anything could move at some roll.
  bool cross() {
    const std::array cells{shafts_[0].at(0), shafts_[1].at(0)};
    if (cells[0].material == cells[1].material && cells[0].level == cells[1].level) {
      if (!materials_.is_fluid(cells[0].material) || cells[0].material == air) return false;
    }
    bool busy = slide(0);
    busy |= slide(1);
    return spread() || busy;
  }

 private:
  [[nodiscard]] int rank(Cell cell) const { return materials_[cell.material].rank; }
  [[nodiscard]] bool inverted(Cell lower, Cell upper) const {
    return materials_.is_fluid(lower.material) && rank(upper) > rank(lower);
  }

  void write(int which, int rise, Cell cell) const {
    const auto& [world, column, pos] = shafts_[which];
    if (column == nullptr) return;
    if (shafts_[1].column == nullptr) return column->set(spot_of(pos.x, pos.z), pos.y + rise, cell);
    column->shift(spot_of(pos.x, pos.z), pos.y + rise, cell);
  }

  bool slide(int from) {
    const Cell grain = shafts_[from].at(0);
    const Cell target = shafts_[1 - from].at(-1);
    const bool slides = inverted(target, grain) && rank(grain) > rank({}) &&
                        (materials_.is_powder(grain.material) || target.material != air) &&
                        materials_.is_fluid(shafts_[1 - from].at(0).material) && !inverted(shafts_[from].at(-1), grain);
    if (slides && roll_.below(256) < slide_odds) {
      write(from, 0, target);
      write(1 - from, -1, grain);
    }
    return slides;
  }

  bool spread() {
    const std::array cells{shafts_[0].at(0), shafts_[1].at(0)};
    const int from = cells[1].level > cells[0].level ? 1 : 0;
    const Cell giver = cells[from];
    const Cell taker = cells[1 - from];
    const int difference = giver.level - taker.level;
    if (!materials_.is_fluid(giver.material) || (taker.material != air && taker.material != giver.material) ||
        difference < least_step(materials_, giver.material) || inverted(shafts_[from].at(-1), giver) ||
        inverted(giver, shafts_[from].at(1))) {
      return false;
    }
    if (!roll_.passes(materials_[giver.material].fluidity)) return true;
    const int units = difference / 2;
    Cell filled = (taker.material == air ? giver : taker).holding(taker.level + units);
    filled.heat = blended(filled.heat, giver.heat, units, filled.level);
    write(from, 0, giver.holding(giver.level - units));
    write(1 - from, 0, filled);
    return true;
  }

  const Materials& materials_;
  std::array<Shaft, 2> shafts_;
  Roll roll_;
};

/// The awake layers of a column at one side, and the column that they wrap round to.
struct Stretch {
  std::size_t side;
  ChunkLayers awake;
  Column* inner;
  Column* outer;
};

/// Returns the layers that must be tried again.
LayerMask cross_edge(const Tick& tick, const Stretch& stretch) {
  const World& world = tick.world;
  const Chance chance = tick.chance(Chance::Use::seam);
  LayerMask busy = 0;
  for_each_bit(stretch.awake.layers, [&](int y) {
    const Box rim = rim_of(world.borders(), stretch.side, stretch.inner->pos(), corner_of(stretch.awake.chunk).y + y);
    rim.for_each_cell([&](CellPos pos) {
      const CellPos beyond = pos + sides[stretch.side];
      const Shaft inner{world, stretch.inner, pos};
      const Shaft outer{world, stretch.outer, world.borders().fold(beyond)};
      if (outer.pos != pos && Crossing(world.materials(), inner, outer, chance.at(beyond)).cross()) busy |= bit(y);
    });
  });
  return busy;
}

/// Grouped by their place along the edge. A group has the columns at both ends of its row to itself.
std::map<int, std::vector<Stretch>> plan(World& world, std::size_t axis, const std::vector<ChunkLayers>& awake) {
  const Borders& borders = world.borders();
  std::map<int, std::vector<Stretch>> rows;
  for (const std::size_t side : {axis, opposite(axis)}) {
    const bool wraps = borders.edge(side).kind == Edge::Kind::wrap;
    if (!lets_through(borders.edge(side)) || (wraps && side != axis)) continue;
    for (const ChunkLayers& entry : awake) {
      const ColumnPos pos = entry.chunk.column();
      if (!borders.rim(side).overlaps(Box::of(entry.chunk))) continue;
      const std::optional<ColumnPos> far = borders.beside(pos, side);
      rows[axis == 0 ? pos.z : pos.x].push_back(
          {side, entry, &world.open_column(pos), far ? &world.open_column(*far) : nullptr});
    }
  }
  return rows;
}

}  // namespace

void Seams::notice(const World& world, const Changes& changes) {
  const Borders& borders = world.borders();
  for (std::size_t side = 0; side < sides.size(); ++side) {
    if (!lets_through(borders.edge(side))) continue;
    const std::size_t axis = side % 2;
    // What happens at either end of a wrapping seam is dealt with from its east or south end.
    const bool at_far_end = side != axis && borders.edge(side).kind == Edge::Kind::wrap;
    const Box rim = borders.rim(side);
    for (const ChunkChange& change : changes.chunks) {
      if (!rim.overlaps(Box::of(change.chunk))) continue;
      const ColumnPos column = change.chunk.column();
      const auto [x, z] = at_far_end ? borders.beside(column, side).value_or(column) : column;
      const LayerMask layers = change.layers();
      const std::array nearby{layers << chunk_last, layers | layers << 1 | layers >> 1, layers >> chunk_last};
      for (int i = 0; i < 3; ++i) {
        const ChunkPos chunk{x, change.chunk.y + i - 1, z};
        awake_[axis].add(chunk, nearby.at(i) & borders.layers_of(chunk));
      }
    }
  }
}

void Seams::step(const Tick& tick) {
  const std::size_t axis = tick.number % 2;
  if (awake_[axis].empty()) return;
  std::vector<std::vector<Stretch>> rows;
  for (auto& row : plan(tick.world, axis, tick.world.focus().sift(awake_[axis].take())))
    rows.push_back(std::move(row.second));
  tick.workers.for_each(rows.size(), [&](std::size_t i) {
    for (Stretch& stretch : rows[i]) stretch.awake.layers = cross_edge(tick, stretch);
  });
  for (const std::vector<Stretch>& row : rows) {
    for (const Stretch& stretch : row) awake_[axis].add(stretch.awake.chunk, stretch.awake.layers);
  }
}

}  // namespace cairn::sim
