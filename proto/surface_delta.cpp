// A wave changes a few cells in each of many layers, but at each spot it only moves one surface. So the rise of each
// is sent, which takes neither a search nor a model. Whatever that leaves wrong is put right by an ordinary delta.
//
// The loops over a layer are vectorised, for which they work in bytes, do not branch, and have __restrict.
#include "proto/surface_delta.hpp"

#include <cstring>
#include <utility>

#include "core/prefetch.hpp"
#include "core/vectorised.hpp"
#include "proto/chunk_codec.hpp"
#include "proto/framing.hpp"

namespace cairn::proto {
namespace {

using sim::chunk_edge;
using sim::full_level;
using sim::layer_cells;
using Bytes = std::array<std::uint8_t, layer_cells>;

constexpr int highest_surface = chunk_edge * full_level;
constexpr int width_bits = 4;

constexpr std::uint8_t ones_if(bool holds) { return holds ? 0xff : 0; }
constexpr std::uint8_t select(std::uint8_t ones, std::uint8_t yes, std::uint8_t no) { return no ^ ((no ^ yes) & ones); }
constexpr std::uint16_t zigzag(std::int16_t rise) { return static_cast<std::uint16_t>(2 * rise) ^ (rise >> 15); }

/// By spot.
struct Tops {
  Bytes y{}, units{};  ///< Of the highest cell that is not air.
  Bytes sum{};         ///< Of all levels, modulo 256.

  [[nodiscard]] std::int16_t surface(int spot) const {
    return static_cast<std::int16_t>(y[spot] * full_level + units[spot]);
  }
};

void cover(Tops& __restrict tops, std::uint8_t y, sim::MaterialId liquid, const std::uint8_t* __restrict materials,
           const std::uint8_t* __restrict levels) {
#pragma GCC unroll 2
  for (int spot = 0; spot < layer_cells; ++spot) {
    const std::uint8_t is_air = ones_if(materials[spot] == sim::air);
    tops.y[spot] = std::max<std::uint8_t>(tops.y[spot], y & ~is_air);
    tops.units[spot] = select(is_air, tops.units[spot], levels[spot] | ones_if(materials[spot] != liquid));
    tops.sum[spot] += levels[spot];
  }
}

Tops find_tops(const sim::Chunk& chunk, sim::MaterialId liquid) {
  Tops tops;
  sim::for_each_bit(chunk.nonzero_layers(sim::material_plane), [&](int y) {
    for (const sim::Plane plane : {sim::material_plane, sim::level_plane})
      prefetch_layer(chunk, plane, std::min(y + 1, sim::chunk_last));
    const std::uint8_t *materials = chunk.layer(sim::material_plane, y), *levels = chunk.layer(sim::level_plane, y);
    sim::vectorised([&] { cover(tops, y, liquid, materials, levels); });
  });
  return tops;
}

/// Air if none does.
sim::MaterialId find_moving(const sim::Chunk& before, const sim::Chunk& after, sim::LayerMask layers) {
  for (; layers != 0; layers &= layers - 1) {
    const int y = std::countr_zero(layers);
    const std::uint8_t *from = before.layer(sim::level_plane, y), *to = after.layer(sim::level_plane, y);
    if (std::memcmp(from, to, layer_cells) == 0) continue;
    const auto spot = std::mismatch(from, from + layer_cells, to).first - from;
    const sim::MaterialId material = (to[spot] != 0 ? after : before).layer(sim::material_plane, y)[spot];
    if (!sim::is_solid(material)) return material;
  }
  return sim::air;
}

/// By spot.
struct Moves {
  Bytes first, count;  ///< Of the cells that are written.
  Bytes y, units;      ///< Of the new surface.
};

void pour(const Moves& __restrict moves, std::uint8_t y, sim::MaterialId liquid, std::uint8_t* __restrict materials,
          std::uint8_t* __restrict levels) {
  const auto height = static_cast<std::int8_t>(y);
#pragma GCC unroll 2
  for (int spot = 0; spot < layer_cells; ++spot) {
    const auto top = static_cast<std::int8_t>(moves.y[spot]);
    const std::uint8_t stays = ones_if(static_cast<std::uint8_t>(y - moves.first[spot]) >= moves.count[spot]);
    const std::uint8_t level = ones_if(height < top) | (ones_if(height == top) & moves.units[spot]);
    levels[spot] = select(stays, levels[spot], level);
    materials[spot] = select(stays, materials[spot], liquid & ~ones_if(level == 0));
  }
}

}  // namespace

Tide::Tide(const sim::Chunk& before, const sim::Chunk& after, sim::LayerMask layers)
    : liquid_(find_moving(before, after, layers)) {
  if (liquid_ == sim::air) return;
  const Tops from = find_tops(before, liquid_), to = find_tops(after, liquid_);
  for (int spot = 0; spot < layer_cells; ++spot) {
    surfaces_[spot] = from.surface(spot);
    const auto rise = static_cast<std::int16_t>(to.surface(spot) - from.surface(spot));
    // If the spot has not gained just that much, its top is a drop in the air, smoke or a block.
    const bool is_surface = static_cast<std::uint8_t>(rise + from.sum[spot]) == to.sum[spot];
    rises_[spot] = static_cast<std::int16_t>(rise & -static_cast<int>(is_surface));
  }
}

Tide::Tide(const sim::Chunk& before, std::string_view& delta) {
  std::uint64_t bits = 0;
  int held = 0;
  const auto take = [&](int count) {
    for (; held < count; held += 8, delta.remove_prefix(1)) {
      if (delta.empty()) throw Malformed("a surface delta is cut short");
      bits |= std::uint64_t{static_cast<std::uint8_t>(delta.front())} << held;
    }
    held -= count;
    return static_cast<std::uint32_t>(std::exchange(bits, bits >> count) & ((std::uint64_t{1} << count) - 1));
  };
  take(8);
  liquid_ = take(8);
  const Tops tops = find_tops(before, liquid_);
  for (int spot = 0; spot < layer_cells; ++spot) surfaces_[spot] = tops.surface(spot);
  for (int row = 0; row < layer_cells; row += chunk_edge) {
    const int width = static_cast<int>(take(width_bits));
    sim::for_each_bit(width == 0 ? 0 : take(chunk_edge), [&](int x) {
      const int coded = static_cast<int>(take(width)), rise = coded >> 1 ^ -(coded & 1);
      const int risen = surfaces_[row + x] + rise;
      if (risen < 0 || risen > highest_surface) throw Malformed("a surface delta moves liquid out of its chunk");
      rises_[row + x] = static_cast<std::int16_t>(rise);
    });
  }
}

bool Tide::is_worth_sending() const {
  constexpr int fewest_rises = chunk_edge;
  std::int16_t count = 0;
  for (const std::int16_t rise : rises_) count += rise != 0 ? 1 : 0;
  return count >= fewest_rises;
}

[[gnu::flatten]] std::string Tide::encode_rises() const {
  std::array<char, 3 * layer_cells> bytes;
  char* end = bytes.data();
  std::uint64_t bits = 0;
  unsigned held = 0;
  const auto put = [&](std::uint64_t value, unsigned count) {
    bits |= value << held;
    held += count;
    std::memcpy(end, &bits, sizeof bits);
    end += held / 8;
    bits >>= held / 8 * 8;
    held %= 8;
  };
  put(static_cast<std::uint8_t>(ChunkFormat::surfaces), 8);
  put(liquid_, 8);
  const auto moving = sim::Footprint::of_all([&](int spot) { return rises_[spot] != 0; });
  for (int z = 0; z < chunk_edge; ++z) {
    std::array<std::uint16_t, chunk_edge> coded;
    std::uint16_t all = 0;
    for (int x = 0; x < chunk_edge; ++x) all |= coded[x] = zigzag(rises_[z * chunk_edge + x]);
    const unsigned width = std::bit_width(all);
    put(width, width_bits);
    if (width != 0) put(moving.rows[z], chunk_edge);
    sim::for_each_bit(moving.rows[z], [&](int x) { put(coded[x], width); });
  }
  return {bytes.data(), end + (held + 7) / 8};
}

sim::LayerMask Tide::apply(sim::Chunk& chunk) const {
  Moves moves;
  std::uint8_t lowest = chunk_edge, beyond = 0;
  for (int spot = 0; spot < layer_cells; ++spot) {
    const auto risen = static_cast<std::int16_t>(surfaces_[spot] + rises_[spot]);
    const std::uint16_t low = std::min(surfaces_[spot], risen), high = std::max(surfaces_[spot], risen);
    const std::uint8_t stays = ones_if(rises_[spot] == 0), first = low / full_level;
    const std::uint8_t end = static_cast<std::uint16_t>(high + full_level - 1) / full_level;
    moves.first[spot] = first;
    moves.count[spot] = (end - first) & ~stays;
    moves.y[spot] = static_cast<std::uint16_t>(risen) / full_level;
    moves.units[spot] = static_cast<std::uint16_t>(risen) % full_level;
    lowest = std::min<std::uint8_t>(lowest, first | stays);
    beyond = std::max<std::uint8_t>(beyond, end & ~stays);
  }
  if (lowest >= beyond) return 0;
  for (int y = lowest; y < beyond; ++y) {
    std::uint8_t* materials = chunk.writable_layer(sim::material_plane, y);
    std::uint8_t* levels = chunk.writable_layer(sim::level_plane, y);
    sim::vectorised([&] { pour(moves, y, liquid_, materials, levels); });
  }
  chunk.pack();
  return sim::bit_range(lowest, beyond - 1);
}

std::string Tide::encode(sim::Chunk& before, const sim::Chunk& after, sim::LayerMask& layers) const {
  layers |= apply(before);
  const std::string rest = encode_delta(before, after, layers);
  if (rest.empty()) layers = 0;
  return encode_rises() + rest;
}

}  // namespace cairn::proto
