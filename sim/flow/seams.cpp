// Each cell at an open or wrapping edge is paired with the one beyond it. The two rows are copied into a layer of their
// own, where the flow kernel slides and spreads them as it would inside. Beyond an open edge that row is a constant, so
// a move there makes or destroys matter, and is entered in the ledger. Rows of columns that cross the edge share no
// column, so they run in parallel.
#include "sim/flow/seams.hpp"

#include <map>

namespace cairn::sim {
namespace {

bool lets_through(const Edge& edge) { return edge.kind == Edge::Kind::open || edge.kind == Edge::Kind::wrap; }

/// The awake layers of a column at one side, and the column that they wrap round to.
struct Stretch {
  std::size_t side;
  ChunkLayers awake;
  Column* inner;
  Column* outer;
};

class Crossing {
 public:
  Crossing(const Tick& tick, const FlowTables& tables, const Stretch& stretch)
      : tick_(tick), tables_(tables), stretch_(stretch) {
    for (FlowLayer& layer : layers_) {
      layer.depth = cell_planes.size();
      layer.rows = {0, Rows::pair_cells};
    }
  }

  /// Moves what is at a height and the one above. Returns whether anything could move at some roll.
  bool cross(int y) {
    const ColumnPos column = stretch_.inner->pos();
    const Box rim =
        tick_.world.borders().rim(stretch_.side).clipped({cell_at(column, 0, y), cell_at(column, layer_cells - 1, y)});
    for (FlowLayer& layer : layers_) {
      for (auto& plane : layer.planes) std::fill_n(plane.begin(), Rows::pair_cells, 0);
      std::fill_n(layer.planes[material_plane].begin(), Rows::pair_cells, outside);
    }
    for_each_place(rim, [&](FlowLayer& layer, int lane, Column* in, CellPos pos) {
      const Cell cell = read(in, pos);
      for (const Plane plane : cell_planes) layer.planes[plane][lane] = cell.field(plane);
    });
    const StepInput input{.tables = &tables_,
                          .noise = step_noise(tick_.chance(Chance::Use::seam).at(rim.low + sides[stretch_.side]))};
    if (!tick_.kernels.cross(layers_[0], layers_[1], input).busy) return false;
    for_each_place(rim, [&](FlowLayer& layer, int lane, Column* in, CellPos pos) {
      if (in == nullptr || pos.y > tick_.world.bounds().high.y) return;
      const auto field = [&](Plane plane) { return layer.planes[plane][lane]; };
      const Cell cell = Cell::unpack(field(material_plane), field(level_plane), field(variant_plane), field(burn_plane),
                                     heat_from(field(low_heat_plane), field(high_heat_plane)));
      const int spot = spot_of(pos.x, pos.z);
      stretch_.outer == nullptr ? in->set(spot, pos.y, cell) : in->shift(spot, pos.y, cell);
    });
    return true;
  }

 private:
  template <class Visit>
  void for_each_place(const Box& rim, Visit visit) {
    int lane = 0;
    rim.for_each_cell([&](CellPos pos) {
      const CellPos beyond = tick_.world.borders().fold(pos + sides[stretch_.side]);
      for (int rise = 0; rise < 2 && beyond != pos; ++rise) {
        visit(layers_[rise], lane, stretch_.inner, pos + CellPos{0, rise, 0});
        visit(layers_[rise], lane + chunk_edge, stretch_.outer, beyond + CellPos{0, rise, 0});
      }
      ++lane;
    });
  }

  [[nodiscard]] Cell read(const Column* column, CellPos pos) const {
    const World& world = tick_.world;
    if (pos.y > world.bounds().high.y) return {.material = outside};
    return column != nullptr ? column->at(spot_of(pos.x, pos.z), pos.y)
                             : world.materials().cell(world.borders().beyond(pos));
  }

  const Tick& tick_;
  const FlowTables& tables_;
  const Stretch& stretch_;
  std::array<FlowLayer, 2> layers_;
};

/// Returns the layers that must be tried again.
LayerMask cross_stretch(const Tick& tick, const FlowTables& tables, const Stretch& stretch) {
  Crossing crossing(tick, tables, stretch);
  LayerMask busy = 0;
  for_each_bit(stretch.awake.layers,
               [&](int y) { busy |= crossing.cross(corner_of(stretch.awake.chunk).y + y) ? bit(y) : 0; });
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

Seams::Seams(const Materials& materials) : tables_(materials) {
  for (const MaterialId id : materials.ids()) {
    if (id != air && !is_solid(id)) loose_.seek(id);
  }
}

void Seams::notice(const World& world, const Changes& changes) {
  loose_.notice(changes);
  if (loose_.placed().empty()) return;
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
    for (Stretch& stretch : rows[i]) stretch.awake.layers = cross_stretch(tick, tables_, stretch);
  });
  for (const std::vector<Stretch>& row : rows) {
    for (const Stretch& stretch : row) awake_[axis].add(stretch.awake.chunk, stretch.awake.layers);
  }
}

}  // namespace cairn::sim
