#include "sim/bodies/cells/lifting.hpp"

#include <numeric>

#include "sim/tick/layers.hpp"

namespace cairn::sim::rigid {
namespace {

constexpr std::size_t blocks_per_task = 1 << 15;

/// Keeps those of the cells that can be lifted, and returns the box around them.
Box sift(const Tick& tick, CellSet& cells, BlockState state) {
  Box all = no_cells;
  for (auto& [pos, mask] : cells) {
    const Chunk& chunk = tick.world.chunk(pos);
    for (int y = 0; y < chunk_edge; ++y) {
      if (!mask[y].any()) continue;
      mask[y] &= tick.kernels.find(chunk.layer(material_plane, y), first_solid, outside) -=
          find_anchors(tick, chunk, y);
      mask[y] &= find_blocks(tick.kernels, chunk, y, state);
      const std::uint32_t xs = mask[y].any_row(), zs = mask[y].used_rows().bits;
      if (xs == 0) continue;
      all = all.joined(
          {corner_of(pos) + CellPos{std::countr_zero(xs), y, std::countr_zero(zs)},
           corner_of(pos) + CellPos{chunk_last - std::countl_zero(xs), y, chunk_last - std::countl_zero(zs)}});
    }
  }
  return all;
}

/// The part of a chunk's cells that is to be in one shape.
struct Part {
  Box box;
  const ChunkMask* mask;
  const Chunk* chunk;

  [[nodiscard]] Footprint layer(int y) const {
    return y >= box.low.y && y <= box.high.y ? Footprint::of(box) &= (*mask)[within_chunk(y)] : Footprint{};
  }
};

/// In order, and from the corner of the tile. The parts must be in order of x.
Blocks read_blocks(Workers& workers, const Box& tile, std::span<const Part> parts) {
  std::vector<std::size_t> firsts(tile.size().y + 1);
  for (const Part& part : parts) {
    for (int y = part.box.low.y; y <= part.box.high.y; ++y) firsts[y - tile.low.y + 1] += part.layer(y).count();
  }
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
  Blocks blocks(firsts.back());
  const auto read_layer = [&](std::size_t index) {
    const int y = tile.low.y + static_cast<int>(index);
    std::vector<std::pair<const Part*, Footprint>> layers;
    for (const Part& part : parts) {
      if (const Footprint cells = part.layer(y); cells.any()) layers.emplace_back(&part, cells);
    }
    BodyBlock* next = blocks.data() + firsts[index];
    for (int z = tile.low.z; z <= tile.high.z; ++z) {
      for (const auto& entry : layers) {
        const Part& part = *entry.first;
        if (z < part.box.low.z || z > part.box.high.z) continue;
        const CellPos first = CellPos{part.box.low.x & ~chunk_last, y, z} - tile.low;
        for_each_bit(entry.second.rows[within_chunk(z)], [&](int x) {
          *next++ = BodyBlock::of(first + CellPos{x, 0, 0}, part.chunk->at(spot_of(x, z), within_chunk(y)));
        });
      }
    }
  };
  workers.for_each(tile.size().y, read_layer, blocks.size() >= blocks_per_task);
  return blocks;
}

}  // namespace

std::vector<Body> lift(const Tick& tick, CellSet cells, const Motion& whole, BlockState state, bool is_one_piece) {
  const Box all = sift(tick, cells, state);
  if (all.empty()) return {};
  // Evenly, so that no sliver is left over.
  const auto part_of = [](int length) { return (length - 1) / ((length - 1) / BodyShape::widest + 1) + 1; };
  const CellPos width{part_of(all.size().x), part_of(all.size().y), part_of(all.size().z)};
  const auto tile_of = [&](CellPos pos) {
    pos = pos - all.low;
    return CellPos{pos.x / width.x, pos.y / width.y, pos.z / width.z};
  };
  std::map<Box, std::vector<Part>> tiles;
  for (const auto& entry : cells) {
    const Box box = Box::of(entry.first).clipped(all);
    if (box.empty()) continue;
    Box{tile_of(box.low), tile_of(box.high)}.for_each_cell([&](CellPos index) {
      const CellPos low = all.low + CellPos{index.x * width.x, index.y * width.y, index.z * width.z};
      const Box tile = Box{low, low + width - CellPos{1, 1, 1}}.clipped(all);
      tiles[tile].push_back({box.clipped(tile), &entry.second, &tick.world.chunk(entry.first)});
    });
  }
  std::vector<Body> bodies;
  for (const auto& [tile, parts] : tiles) {
    Blocks blocks = read_blocks(tick.workers, tile, parts);
    const auto clear = [](Column& column, const Part& part) {
      for (int y = part.box.low.y; y <= part.box.high.y; ++y) column.shift(y, part.layer(y), {});
    };
    write_by_column(
        tick.world, tick.workers, std::span(parts), [](const Part& part) { return part.box.low; }, clear,
        blocks.size() >= blocks_per_task ? 0 : SIZE_MAX);
    const Frame frame{.origin = as_vec(tile.low)};
    const auto add = [&](Piece piece) { bodies.emplace_back(std::move(piece), frame, whole, tick.world.materials()); };
    if (is_one_piece && tiles.size() == 1) {
      add(std::move(blocks));
    } else {
      for (Piece& piece : connected_pieces(std::move(blocks))) add(std::move(piece));
    }
  }
  return bodies;
}

}  // namespace cairn::sim::rigid
