#include "sim/bodies/cells/lifting.hpp"

namespace cairn::sim::rigid {
namespace {

constexpr std::int64_t cells_per_task = 1 << 15;

Blocks read_blocks(const Tick& tick, const BitGrid& wanted, BlockState state) {
  const Box& box = wanted.box();
  std::vector<Box> layers;
  for (int y = box.low.y; y <= box.high.y; ++y)
    layers.push_back({{box.low.x, y, box.low.z}, {box.high.x, y, box.high.z}});
  return tick.workers.gather<BodyBlock>(
      layers, cells_per_task / layers.front().volume() + 1, [&](const Box& layer, Blocks& blocks) {
        WorldReader cells(tick.world);
        const Materials& materials = tick.world.materials();
        wanted.for_each(layer, [&](CellPos pos) {
          const Cell cell = cells.at(pos);
          if (is_solid(cell.material) && cell.state == state && !materials[cell.material].anchor)
            blocks.push_back(BodyBlock::of(pos - box.low, cell));
        });
      });
}

/// It must lie along the cells.
void clear_cells_of(const Tick& tick, const Body& body) {
  const Box box = body.box(-0.25);
  std::vector<Box> parts;
  box.for_each_chunk([&](ChunkPos chunk) { parts.push_back(box.clipped(Box::of(chunk))); });
  const auto clear = [&](Column& column, const Box& part) {
    const std::uint32_t within = bit_range(0, part.size().x - 1);
    for (int y = part.low.y; y <= part.high.y; ++y) {
      Footprint cells;
      for (int z = part.low.z; z <= part.high.z; ++z)
        cells.rows[within_chunk(z)] = (body.shape->filled.row(CellPos{part.low.x, y, z} - box.low) & within)
                                      << within_chunk(part.low.x);
      column.shift(y, cells, {});
    }
  };
  write_by_column(
      tick.world, tick.workers, std::span<const Box>(parts), [](const Box& part) { return part.low; }, clear,
      box.volume() >= cells_per_task ? 0 : SIZE_MAX);
}

}  // namespace

std::vector<Body> lift(const Tick& tick, std::span<const Box> boxes, const Motion& whole, BlockState state) {
  constexpr int last = BodyShape::widest - 1;
  Box all = no_cells;
  for (const Box& box : boxes) all = all.joined(box);
  const auto tile_of = [&](CellPos pos) {
    pos = pos - all.low;
    return CellPos{pos.x / BodyShape::widest, pos.y / BodyShape::widest, pos.z / BodyShape::widest};
  };
  std::map<CellPos, BitGrid> tiles;
  for (const Box& box : boxes) {
    Box{tile_of(box.low), tile_of(box.high)}.for_each_cell([&](CellPos tile) {
      const CellPos low =
          all.low + CellPos{tile.x * BodyShape::widest, tile.y * BodyShape::widest, tile.z * BodyShape::widest};
      tiles.try_emplace(tile, Box{low, low + CellPos{last, last, last}}.clipped(all)).first->second.add_box(box);
    });
  }
  std::vector<Body> bodies;
  for (const auto& [tile, wanted] : tiles) {
    const Frame from{.origin = as_vec(wanted.box().low)};
    for (Blocks& blocks : connected_pieces(read_blocks(tick, wanted, state)))
      clear_cells_of(tick, bodies.emplace_back(std::move(blocks), from, whole, tick.world.materials()));
  }
  return bodies;
}

}  // namespace cairn::sim::rigid
