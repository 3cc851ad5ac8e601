// A shifted tile covers four parts: the inside of its own column, the west edge of the next along x, the north edge of
// the next along z, and the corner of the one beyond both. Reading joins those into one plain layer, so that no kernel
// knows of them. Writing splits it again, and tells each column what changed in its part.
#include "sim/flow/flow_tile.hpp"

#include <cstring>
#include <utility>

#include "core/prefetch.hpp"

namespace cairn::sim {
namespace {

constexpr int last_row = layer_cells - chunk_edge;
constexpr int last_cell = layer_cells - 1;
constexpr std::uint32_t east_bit = bit(chunk_last);

/// Which parts of a column hold any of the cells, if the tile is shifted so that it covers them.
std::array<bool, parts.size()> parts_of_shifted(Footprint cells) {
  const std::uint32_t last = std::exchange(cells.rows[chunk_last], 0);
  const std::uint32_t upper_rows = cells.any_row();
  return {(upper_rows & ~east_bit) != 0, (upper_rows & east_bit) != 0, (last & ~east_bit) != 0, (last & east_bit) != 0};
}

}  // namespace

FlowTile::Place FlowTile::open(World& world, ColumnPos pos, bool shifted, Rows rows) {
  Place place{pos, shifted, rows};
  for (const Part part : std::span(parts).first(shifted ? parts.size() : 1)) {
    const ColumnPos covered{pos.x + (part & west_part), pos.z + (part & north_part) / north_part};
    if (world.bounds().reaches(covered)) place.columns[part] = &world.open_column(covered);
  }
  return place;
}

FlowTile::FlowTile(const Box& bounds, const Kernels& kernels, const Place& place)
    : kernels_(&kernels),
      pos_(place.pos),
      shifted_(place.shifted),
      rows_(place.rows),
      top_(bounds.high.y),
      columns_(place.columns) {
  const CellPos shift = shifted_ ? CellPos{1, 0, 1} : CellPos{};
  const Box within =
      Box{bounds.low - shift, bounds.high - shift}.clipped(Box::of({pos_.x, chunk_index(bounds.low.y), pos_.z}));
  if (!within.empty()) beyond_ = Footprint::of(within);
  for (std::uint32_t& row : beyond_.rows) row = ~row;
  reaches_beyond_ = beyond_.any();
}

const Chunk& FlowTile::chunk(Part part, int y) const {
  return columns_[part] != nullptr ? columns_[part]->chunk(chunk_index(y)) : Chunk::blank();
}

void FlowTile::prefetch(int y) const {
  for (const Part part : std::span(parts).first(shifted_ ? parts.size() : 1)) {
    const int shift = shifted_ ? chunk_edge : 0;
    const bool is_north = (part & north_part) != 0;
    if (is_north && rows_.beyond < layer_cells) return;
    const int first = is_north ? 0 : rows_.first + shift;
    const int beyond = is_north ? chunk_edge : std::min(rows_.beyond + shift, layer_cells);
    for (const Plane plane : {material_plane, level_plane})
      prefetch_layer(chunk(part, y), plane, within_chunk(y), first, beyond);
  }
}

void FlowTile::read_plane(Plane plane, int y, FlowLayer& layer, FlowLayer& copy) const {
  const auto source = [&](Part part) { return chunk(part, y).layer(plane, within_chunk(y)); };
  if (shifted_) {
    kernels_->read_shifted({source(inner_part), source(west_part), source(north_part), source(corner_part)}, rows_,
                           layer.planes[plane].data(), copy.planes[plane].data());
  } else {
    for (FlowLayer* to : {&layer, &copy})
      std::memcpy(&to->planes[plane][rows_.first], source(inner_part) + rows_.first, rows_.beyond - rows_.first);
  }
}

void FlowTile::read_materials(int y, FlowLayer& layer, FlowLayer& copy) const {
  layer.depth = copy.depth = level_plane;
  if (y > top_) return layer.planes[material_plane].fill(outside);
  read_plane(material_plane, y, layer, copy);
  mark_outside(layer, outside);
  mark_outside(copy, outside);
  if (y < top_) prefetch(y + 1);
}

void FlowTile::read_rest(int y, FlowLayer& layer, FlowLayer& copy) const {
  layer.depth = copy.depth = variant_plane;
  if (y > top_) return layer.planes[level_plane].fill(0);
  for (const Part part : std::span(parts).first(shifted_ ? parts.size() : 1)) {
    const Chunk& cells = chunk(part, y);
    if (!cells.is_ambient(within_chunk(y))) {
      layer.depth = cell_planes.size();
    } else if (!cells.is_zero(variant_plane, within_chunk(y)) || !cells.is_zero(burn_plane, within_chunk(y))) {
      layer.depth = std::max(layer.depth, plane_count);
    }
  }
  copy.depth = layer.depth;
  for (int plane = level_plane; plane < layer.depth; ++plane) read_plane(cell_planes[plane], y, layer, copy);
}

void FlowTile::mark_outside(FlowLayer& layer, MaterialId as) const {
  if (reaches_beyond_) kernels_->paint(layer.planes[material_plane].data(), beyond_, as);
}

void FlowTile::write(int y, FlowLayer& layer, const LayerDifference& difference) {
  mark_outside(layer, air);
  const auto changed = shifted_ ? parts_of_shifted(difference.cells) : parts_of(difference.cells);
  const RowMask rows = layer.rows.mask();
  Column* counter = nullptr;
  for (const Part part : parts) {
    if (!changed[part]) continue;
    counter = columns_[shifted_ ? part : inner_part];
    counter->note_layer(y, part, !shifted_ ? rows : RowMask{(part & north_part) != 0 ? bit(0) : rows.bits << 1});
    for (const Plane plane : cell_planes) {
      if (shifted_ && difference.planes[plane]) write_part(part, plane, y, layer);
    }
  }
  if (counter == nullptr) return;
  for (const Plane plane : cell_planes) {
    if (shifted_ || !difference.planes[plane]) continue;
    std::uint8_t* to = counter->writable_chunk(chunk_index(y)).writable_layer(plane, within_chunk(y));
    const auto [first, beyond] = layer.rows;
    std::memcpy(to + first, &layer.planes[plane][first], beyond - first);
  }
  counter->note_cells(difference.cells.count());
  if (difference.blocks.any() || difference.liquid.any()) weights_ |= {difference.blocks, difference.liquid, y, y};
}

void FlowTile::write_part(Part part, Plane plane, int y, const FlowLayer& layer) {
  const std::uint8_t* from = layer.planes[plane].data();
  const int first = layer.rows.first, beyond = std::min(layer.rows.beyond, last_row);
  std::uint8_t* to = columns_[part]->writable_chunk(chunk_index(y)).writable_layer(plane, within_chunk(y));
  switch (part) {
    case inner_part:
      for (int row = first; row < beyond; row += chunk_edge)
        std::memcpy(to + row + chunk_edge + 1, from + row, chunk_last);
      break;
    case west_part:
      for (int row = first; row < beyond; row += chunk_edge) to[row + chunk_edge] = from[row + chunk_last];
      break;
    case north_part:
      std::memcpy(to + 1, from + last_row, chunk_last);
      break;
    case corner_part:
      to[0] = from[last_cell];
      break;
  }
}

Footprint FlowTile::in_column(Part part, const Footprint& of_tile) const {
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

void FlowTile::finish(Tally& faded) {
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
