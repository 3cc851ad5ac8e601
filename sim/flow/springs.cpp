#include "sim/flow/springs.hpp"

namespace cairn::sim {
namespace {

/// Cells of one layer: sources of one material, or else what such sources touch from the next column.
struct Patch {
  CellPos corner;
  MaterialId source;
  bool holds_sources;
  Footprint cells;
};

void list_patches_beyond(const Borders& borders, const Patch& sources, std::vector<Patch>& found) {
  const ColumnPos column = column_of(sources.corner);
  const int y = sources.corner.y;
  const Box own = Box::of(chunk_of(sources.corner)).clipped(borders.bounds());
  const auto has_x = [any_row = sources.cells.any_row()](int x) { return (any_row & bit(within_chunk(x))) != 0; };
  const auto has_z = [&](int z) { return sources.cells.rows[within_chunk(z)] != 0; };
  const std::array is_at_side{has_x(own.high.x), has_z(own.high.z), has_x(own.low.x), has_z(own.low.z)};
  for (std::size_t side = 0; side < sides.size(); ++side) {
    const std::optional<ColumnPos> next = is_at_side[side] ? borders.beside(column, side) : std::nullopt;
    if (!next) continue;
    Patch& beyond = found.emplace_back(Patch{cell_at(*next, 0, y), sources.source, false, {}});
    (Footprint::of(own.side(sides[side])) &= sources.cells).for_each_spot([&](int spot) {
      const CellPos pos = borders.fold(cell_at(column, spot, y) + sides[side]);
      beyond.cells.add(spot_of(pos.x, pos.z));
    });
  }
}

/// Calls `write(column, y, cells, material)` for the cells that touch the materials in these layers. Those are solids,
/// which no write changes, and each write looks at the cells as they are by then.
template <class Write>
void write_around(const Tick& tick, const std::vector<ChunkLayers>& awake, std::span<const MaterialId> materials,
                  Write write) {
  const auto list = [&](const ChunkLayers& entry, std::vector<Patch>& found) {
    const Chunk& chunk = tick.world.chunk(entry.chunk);
    for (const MaterialId id : materials) {
      for_each_bit(entry.layers, [&](int y) {
        const Patch sources{corner_of(entry.chunk) + CellPos{0, y, 0}, id, true,
                            tick.kernels.find(chunk.layer(material_plane, y), id, id)};
        if (!sources.cells.any()) return;
        found.push_back(sources);
        list_patches_beyond(tick.world.borders(), sources, found);
      });
    }
  };
  const Box& bounds = tick.world.bounds();
  const auto write_patch = [&](Column& column, const Patch& patch) {
    const auto& [corner, id, holds_sources, cells] = patch;
    if (!holds_sources) return write(column, corner.y, cells, id);
    if (corner.y > bounds.low.y) write(column, corner.y - 1, cells, id);
    write(column, corner.y, (cells.grown() &= Footprint::of(Box::of(chunk_of(corner)).clipped(bounds))) -= cells, id);
    if (corner.y < bounds.high.y) write(column, corner.y + 1, cells, id);
  };
  const auto patches = tick.workers.gather<Patch>(awake, batch_for(awake.size()), list);
  constexpr std::size_t patches_worth_sharing = 16;
  write_by_column(
      tick.world, tick.workers, std::span(patches), [](const Patch& patch) { return patch.corner; }, write_patch,
      patches_worth_sharing);
}

/// Those of the cells whose byte in a plane is from `least` to `most`.
Footprint sift(const Tick& tick, const Column& column, int y, const Footprint& cells, Plane plane, int least,
               int most) {
  constexpr int cells_worth_a_scan = 16;
  const std::uint8_t* values = column.layer(plane, y);
  if (cells.count() >= cells_worth_a_scan) return tick.kernels.find(values, least, most) &= cells;
  return cells.where([&](int spot) { return values[spot] >= least && values[spot] <= most; });
}

}  // namespace

Springs::Springs(const Materials& materials) {
  for (const MaterialId id : materials.ids()) {
    if (materials[id].emits != air) seek(id);
  }
}

void Springs::step(const Tick& tick) {
  const Materials& materials = tick.world.materials();
  write_around(tick, take_awake(tick), sought(), [&](Column& column, int y, const Footprint& cells, MaterialId spring) {
    const MaterialId fluid = materials[spring].emits;
    const std::uint8_t* ids = column.layer(material_plane, y);
    const Footprint unfilled = sift(tick, column, y, cells, level_plane, 0, full_level - 1);
    column.fill(y, unfilled.where([&](int spot) { return ids[spot] == air || ids[spot] == fluid; }),
                materials.cell(fluid));
  });
}

Drains::Drains(const Materials& materials) {
  for (const MaterialId id : materials.ids()) {
    if (materials[id].drains) seek(id);
  }
}

void Drains::step(const Tick& tick) {
  const Materials& materials = tick.world.materials();
  const Box& bounds = tick.world.bounds();
  write_around(tick, take_awake(tick), sought(), [&](Column& column, int y, const Footprint& cells, MaterialId drain) {
    if (column.chunk(chunk_index(y)).is_zero(level_plane, within_chunk(y))) return;
    const Footprint fluids = sift(tick, column, y, cells, material_plane, air + 1, materials.first_powder() - 1);
    if (y > bounds.low.y && y < bounds.high.y) {
      // Else a trickle over a drain would lift another liquid off it in every tick.
      column.fill(y + 1, fluids.where([&](int spot) {
        const MaterialId own = column.material(spot, y), above = column.material(spot, y + 1);
        return above != own && materials.is_liquid(above) && materials.is_liquid(own) &&
               column.material(spot, y - 1) == drain;
      }),
                  {});
    }
    column.fill(y, fluids, {});
  });
}

}  // namespace cairn::sim
