#include "sim/rules/tile.hpp"

#include <cstring>

namespace cairn::sim {
namespace {

constexpr int last_row = layer_cells - chunk_edge;
constexpr int last_cell = layer_cells - 1;
constexpr std::uint32_t east_bit = bit(chunk_last);

/// Which parts of a column hold any of the cells, if the tile is shifted so that it covers them.
std::array<bool, parts.size()> parts_of_shifted(const Footprint& cells) {
  std::uint32_t upper_rows = 0;
  for (int z = 0; z < chunk_last; ++z) upper_rows |= cells.rows[z];
  const std::uint32_t last = cells.rows[chunk_last];
  return {(upper_rows & ~east_bit) != 0, (upper_rows & east_bit) != 0, (last & ~east_bit) != 0, (last & east_bit) != 0};
}

std::array<bool, parts.size()> parts_of_aligned(const Footprint& cells) {
  std::uint32_t later_rows = 0;
  for (int z = 1; z < chunk_edge; ++z) later_rows |= cells.rows[z];
  const std::uint32_t first = cells.rows[0];
  return {later_rows > 1, (later_rows & 1) != 0, first > 1, (first & 1) != 0};
}

}  // namespace

Tile::Tile(World& world, const Kernels& kernels, ColumnPos pos, bool shifted)
    : kernels_(&kernels), pos_(pos), shifted_(shifted), top_(world.bounds().high.y) {
  const Box& bounds = world.bounds();
  const int floor_chunk = chunk_index(bounds.low.y);
  for (const Part part : parts) {
    const ChunkPos covered{pos.x + (part & west_part), floor_chunk, pos.z + (part & north_part) / north_part};
    if ((shifted || part == inner_part) && bounds.overlaps(Box::of(covered))) {
      columns_[part] = &world.open_column(covered.column());
    }
  }
  const CellPos shift = shifted ? CellPos{1, 0, 1} : CellPos{};
  const Box within = Box{bounds.low - shift, bounds.high - shift}.clipped(Box::of({pos.x, floor_chunk, pos.z}));
  if (!within.empty()) beyond_ = Footprint::of(within);
  for (std::uint32_t& row : beyond_.rows) row = ~row;
  reaches_beyond_ = beyond_.any();
}

const Chunk& Tile::chunk(Part part, int y) const {
  return columns_[part] != nullptr ? columns_[part]->chunk(chunk_index(y)) : Chunk::blank();
}

void Tile::prefetch(int y) const {
  constexpr int cache_line = 64;
  for (const Part part : {inner_part, west_part}) {
    if (columns_[part] == nullptr) continue;
    const Chunk& cells = chunk(part, y);
    for (const Plane plane : {material_plane, level_plane}) {
      if ((cells.mixed_layers(plane) & bit(within_chunk(y))) == 0) continue;
      for (int at = 0; at < layer_cells; at += cache_line) __builtin_prefetch(cells.layer(plane, within_chunk(y)) + at);
    }
  }
}

void Tile::read(int y, TileLayer& layer) const {
  layer.depth = variant_plane;
  if (y > top_) {
    layer.planes[material_plane].fill(outside);
    layer.planes[level_plane].fill(0);
    return;
  }
  for (const Part part : parts) {
    const Chunk& cells = chunk(part, y);
    if (!cells.is_ambient(within_chunk(y))) {
      layer.depth = cell_planes.size();
    } else if (!cells.is_zero(variant_plane, within_chunk(y)) || !cells.is_zero(burn_plane, within_chunk(y))) {
      layer.depth = std::max(layer.depth, plane_count);
    }
  }
  for (const Plane plane : std::span(cell_planes).first(layer.depth)) read_plane(plane, y, layer.planes[plane].data());
  mark_outside(layer, outside);
  if (y < top_) prefetch(y + 1);
}

void Tile::read_plane(Plane plane, int y, std::uint8_t* to) const {
  const auto source = [&](Part part) { return chunk(part, y).layer(plane, within_chunk(y)); };
  if (!shifted_) {
    std::memcpy(to, source(inner_part), layer_cells);
    return;
  }
  std::memcpy(to, source(inner_part) + chunk_edge + 1, last_row - 1);
  const std::uint8_t* west = source(west_part);
  for (int row = 0; row < last_row; row += chunk_edge) to[row + chunk_last] = west[row + chunk_edge];
  std::memcpy(to + last_row, source(north_part) + 1, chunk_last);
  to[last_cell] = source(corner_part)[0];
}

void Tile::mark_outside(TileLayer& layer, MaterialId as) const {
  if (reaches_beyond_) kernels_->paint(layer.planes[material_plane].data(), beyond_, as);
}

void Tile::write(int y, TileLayer& layer, const LayerDifference& difference) {
  mark_outside(layer, air);
  const auto changed = shifted_ ? parts_of_shifted(difference.cells) : parts_of_aligned(difference.cells);
  Column* counter = nullptr;
  for (const Part part : parts) {
    if (!changed[part]) continue;
    counter = columns_[shifted_ ? part : inner_part];
    counter->note_layer(y, part);
    for (const Plane plane : cell_planes) {
      if (shifted_ && difference.planes[plane]) write_part(part, plane, y, layer.planes[plane].data());
    }
  }
  if (counter == nullptr) return;
  for (const Plane plane : cell_planes) {
    if (shifted_ || !difference.planes[plane]) continue;
    std::uint8_t* to = counter->writable_chunk(chunk_index(y)).writable_layer(plane, within_chunk(y));
    std::memcpy(to, layer.planes[plane].data(), layer_cells);
  }
  counter->note_cells(difference.cells.count());
  if (difference.blocks.any() || difference.liquid.any()) weights_ |= {difference.blocks, difference.liquid, y, y};
}

void Tile::write_part(Part part, Plane plane, int y, const std::uint8_t* from) {
  std::uint8_t* to = columns_[part]->writable_chunk(chunk_index(y)).writable_layer(plane, within_chunk(y));
  switch (part) {
    case inner_part:
      for (int row = 0; row < last_row; row += chunk_edge)
        std::memcpy(to + row + chunk_edge + 1, from + row, chunk_last);
      break;
    case west_part:
      for (int row = 0; row < last_row; row += chunk_edge) to[row + chunk_edge] = from[row + chunk_last];
      break;
    case north_part:
      std::memcpy(to + 1, from + last_row, chunk_last);
      break;
    case corner_part:
      to[0] = from[last_cell];
      break;
  }
}

Footprint Tile::in_column(Part part, const Footprint& of_tile) const {
  if (!shifted_) return of_tile;
  const auto moved = [&](std::uint32_t row) { return (part & west_part) != 0 ? row >> chunk_last : row << 1; };
  Footprint result;
  if ((part & north_part) != 0) {
    result.rows[0] = moved(of_tile.rows[chunk_last]);
  } else {
    for (int z = 0; z < chunk_last; ++z) result.rows[z + 1] = moved(of_tile.rows[z]);
  }
  return result;
}

void Tile::finish(Tally& faded) {
  for (const Part part : parts) {
    if (columns_[part] == nullptr) continue;
    columns_[part]->tally().take_from(faded);
    columns_[part]->pack();
    if (!weights_.any()) continue;
    const WeightChange own{in_column(part, weights_.blocks), in_column(part, weights_.liquid), weights_.lowest,
                           weights_.highest};
    if (own.blocks.any() || own.liquid.any()) columns_[part]->note_weights(own);
  }
}

}  // namespace cairn::sim
