#include "core/chunk.hpp"

#include <xxhash.h>

#include <cstring>
#include <functional>
#include <utility>

#include "core/cell_words.hpp"

namespace cairn::sim {
namespace {

struct UniformLayers {
  UniformLayers() {
    for (std::size_t value = 0; value < layers.size(); ++value) layers[value].fill(static_cast<std::uint8_t>(value));
  }
  alignas(64) std::array<std::array<std::uint8_t, layer_cells>, 256> layers;
};

bool has_one_value(const std::uint8_t* layer, int first_look = 0) {
  // Most layers show that they are mixed within a few cells, and are spared the calls.
  std::array<std::uint64_t, 4> row{};
  std::memcpy(row.data(), layer + first_look, sizeof row);
  if (row[0] != std::rotl(row[0], 8) || row[0] != row[1] || row[0] != row[2] || row[0] != row[3]) return false;
  return std::memcmp(layer + first_look, layer + first_look + 1, layer_cells - first_look - 1) == 0 &&
         std::memcmp(layer, layer + 1, first_look) == 0;
}

Footprint find_value(const std::uint8_t* layer, std::uint8_t value) {
  Footprint found;
  for (int spot = 0; spot < layer_cells; spot += word_cells)
    found.rows[chunk_index(spot)] |= cells_equal(word_at(layer + spot), value) << within_chunk(spot);
  return found;
}

}  // namespace

const std::uint8_t* Chunk::uniform_layer(std::uint8_t value) {
  static const UniformLayers shared;
  return shared.layers[value].data();
}

const Chunk& Chunk::blank() {
  static const Chunk chunk;
  return chunk;
}

Chunk::Chunk() {
  const std::uint8_t* zeros = uniform_layer(0);
  for (auto& layer : layers_) layer.fill(zeros);
}

Chunk::~Chunk() {
  for (const Plane plane : stored_planes) for_each_bit(owned_[plane], [&](int y) { delete[] layer(plane, y); });
}

std::size_t Chunk::bytes() const {
  std::size_t total = sizeof(Chunk) + (place_layers_ ? sizeof(PlaceLayers) : 0);
  for (const LayerMask mixed : mixed_) total += mixed == 0 ? 0 : std::size_t{layer_cells} * std::popcount(mixed);
  return total;
}

void Chunk::toggle(const Chunk& other) {
  for (const Plane plane : stored_planes) {
    for (int y = 0; y < chunk_edge; ++y) {
      if (other.is_zero(plane, y)) continue;
      if (((mixed_[plane] | other.mixed_[plane]) & bit(y)) == 0) {
        fill_layer(plane, y, layer(plane, y)[0] ^ other.layer(plane, y)[0]);
        continue;
      }
      // A copy cannot alias the cells, so the loop is vectorised.
      std::array<std::uint8_t, layer_cells> mask;
      std::memcpy(mask.data(), other.layer(plane, y), layer_cells);
      std::uint8_t* cells = writable_layer(plane, y);
      for (int spot = 0; spot < layer_cells; ++spot) cells[spot] ^= mask[spot];
    }
  }
  pack();
}

void Chunk::point_to(Plane plane, int y, const std::uint8_t* cells, bool is_zero) {
  nonzero_[plane] = is_zero ? nonzero_[plane] & ~bit(y) : nonzero_[plane] | bit(y);
  if (plane < first_place_plane) {
    layers_[y][plane] = cells;
    return;
  }
  if (std::ranges::all_of(std::span(nonzero_).subspan(first_place_plane), std::logical_not{}))
    return place_layers_.reset();
  if (!place_layers_) {
    place_layers_ = std::make_unique<PlaceLayers>();
    for (auto& each : *place_layers_) each.fill(uniform_layer(0));
  }
  (*place_layers_)[y][plane - first_place_plane] = cells;
}

void Chunk::unshare(Plane plane, int y) {
  auto* own = new std::uint8_t[layer_cells];
  std::memcpy(own, layer(plane, y), layer_cells);
  point_to(plane, y, own, false);
  mixed_[plane] |= bit(y);
  owned_[plane] |= bit(y);
}

void Chunk::fill_layer(Plane plane, int y, std::uint8_t value) {
  if ((owned_[plane] & bit(y)) != 0) delete[] layer(plane, y);
  point_to(plane, y, uniform_layer(value), value == 0);
  mixed_[plane] &= ~bit(y);
  owned_[plane] &= ~bit(y);
  written_[plane] &= ~bit(y);
}

void Chunk::fill_cells(Plane plane, int y, const Footprint& cells, std::uint8_t value) {
  if (cells == Footprint::whole()) return fill_layer(plane, y, value);
  std::uint8_t* values = writable_layer(plane, y);
  cells.for_each_spot([&](int spot) { values[spot] = value; });
}

Footprint Chunk::find(int y, Cell cell) const {
  Footprint found = Footprint::whole();
  for (const Plane plane : cell_planes) {
    const std::uint8_t* values = layer(plane, y);
    if ((mixed_[plane] & bit(y)) != 0) {
      found &= find_value(values, cell.field(plane));
    } else if (values[0] != cell.field(plane)) {
      return {};
    }
  }
  return found;
}

void Chunk::copy_layer(Plane plane, int y, const Chunk& from, Plane from_plane) {
  if ((from.mixed_layers(from_plane) & bit(y)) == 0) return fill_layer(plane, y, from.layer(from_plane, y)[0]);
  std::memcpy(writable_layer(plane, y), from.layer(from_plane, y), layer_cells);
}

void Chunk::pack(RowMask written) {
  const int first_look = within_chunk(std::countr_zero(written.bits)) * chunk_edge;
  for (const Plane plane : stored_planes) {
    if (written_[plane] == 0) continue;
    for_each_bit(std::exchange(written_[plane], 0), [&](int y) {
      if (has_one_value(layer(plane, y), first_look)) fill_layer(plane, y, layer(plane, y)[0]);
    });
  }
}

void Chunk::swap(Chunk& other) noexcept {
  layers_.swap(other.layers_);
  place_layers_.swap(other.place_layers_);
  nonzero_.swap(other.nonzero_);
  mixed_.swap(other.mixed_);
  owned_.swap(other.owned_);
  written_.swap(other.written_);
}

void Chunk::lend_to(Chunk& borrower) {
  borrower.layers_ = layers_;
  if (place_layers_) borrower.place_layers_ = std::make_unique<PlaceLayers>(*place_layers_);
  borrower.nonzero_ = nonzero_;
  borrower.mixed_ = mixed_;
  borrower.owned_ = std::exchange(owned_, {});
}

void Chunk::take_back(Chunk& borrower) {
  for (const Plane plane : stored_planes) {
    borrower.owned_[plane] &= ~(mixed_[plane] & ~owned_[plane]);
    owned_[plane] = mixed_[plane];
  }
}

std::uint64_t Chunk::checksum(std::span<const Plane> of) const {
  std::uint64_t sum = 0;
  for (const Plane plane : of) {
    for_each_bit(nonzero_[plane], [&](int y) {
      const std::uint8_t* cells = layer(plane, y);
      if (cells[0] != 0 || !has_one_value(cells)) sum ^= XXH64(cells, layer_cells, plane * chunk_edge + y);
    });
  }
  return sum;
}

}  // namespace cairn::sim
