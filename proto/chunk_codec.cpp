#include "proto/chunk_codec.hpp"

#include <zstd.h>

#include <cstring>
#include <memory>
#include <optional>

#include "core/prefetch.hpp"
#include "proto/compact_delta.hpp"
#include "proto/framing.hpp"
#include "proto/surface_delta.hpp"

namespace cairn::proto {
namespace {

using Masks = std::array<sim::LayerMask, sim::stored_planes.size()>;
static_assert(std::endian::native == std::endian::little, "masks are copied as they lie in memory");

constexpr int compression_level = 1;
constexpr std::size_t largest_body = sizeof(Masks) + sim::stored_planes.size() * sim::chunk_edge * sim::layer_cells;

std::span<const sim::Plane> planes_of(ChunkFormat format) {
  if (format == ChunkFormat::wire) return sim::planes;
  if (format == ChunkFormat::disk_of_cells) return sim::cell_planes;
  if (format == ChunkFormat::disk_without_verdicts) return std::span(sim::stored_planes).first(sim::low_verdict_plane);
  return sim::stored_planes;
}

std::size_t size_of_masks(ChunkFormat format) { return planes_of(format).size() * sizeof(sim::LayerMask); }

struct Scratch {
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> packer{ZSTD_createCCtx(), ZSTD_freeCCtx};
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> unpacker{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::vector<std::uint8_t> body = std::vector<std::uint8_t>(largest_body);
  std::vector<char> packed = std::vector<char>(ZSTD_compressBound(largest_body));
};

Scratch& thread_scratch() {
  thread_local Scratch scratch;
  return scratch;
}

// Without __restrict these loops are not vectorised.
void subtract(const std::uint8_t* __restrict after, const std::uint8_t* __restrict before,
              std::uint8_t* __restrict difference) {
#pragma GCC unroll 4
  for (int i = 0; i < sim::layer_cells; ++i) difference[i] = after[i] - before[i];
}

void add(const std::uint8_t* __restrict difference, std::uint8_t* __restrict cells) {
  for (int i = 0; i < sim::layer_cells; ++i) cells[i] += difference[i];
}

/// Leaves the layers in the thread's scratch. Throws Malformed.
Masks unpack(std::string_view delta, ChunkFormat format) {
  Masks masks{};
  if (delta.empty()) return masks;
  if (ChunkFormat{delta.front()} != format) throw Malformed("chunk data is in an unknown format");
  Scratch& scratch = thread_scratch();
  const std::size_t size = ZSTD_decompressDCtx(scratch.unpacker.get(), scratch.body.data(), scratch.body.size(),
                                               delta.data() + 1, delta.size() - 1);
  std::memcpy(masks.data(), scratch.body.data(), size_of_masks(format));
  std::size_t expected = size_of_masks(format);
  for (const sim::LayerMask mask : masks) expected += std::size_t{sim::layer_cells} * std::popcount(mask);
  if (ZSTD_isError(size) != 0 || size != expected) throw Malformed("chunk data is damaged");
  return masks;
}

}  // namespace

std::string encode_delta(const sim::Chunk& before, const sim::Chunk& after, sim::LayerMask layers, ChunkFormat format) {
  Scratch& scratch = thread_scratch();
  Masks masks{};
  std::size_t size = size_of_masks(format);
  for (const sim::Plane plane : planes_of(format)) {
    sim::for_each_bit(layers, [&](int y) {
      const std::uint8_t* from = before.layer(plane, y);
      const std::uint8_t* to = after.layer(plane, y);
      if (from == to) return;
      if (y < sim::chunk_last && (layers & sim::bit(y + 1)) != 0) {
        for (const sim::Chunk* chunk : {&before, &after}) prefetch_layer(*chunk, plane, y + 1);
      }
      if (std::memcmp(from, to, sim::layer_cells) == 0) return;
      masks[plane] |= sim::bit(y);
      subtract(to, from, &scratch.body[size]);
      size += sim::layer_cells;
    });
  }
  if (masks == Masks{}) return {};
  std::memcpy(scratch.body.data(), masks.data(), size_of_masks(format));
  const std::size_t packed = ZSTD_compressCCtx(scratch.packer.get(), scratch.packed.data(), scratch.packed.size(),
                                               scratch.body.data(), size, compression_level);
  if (ZSTD_isError(packed) != 0) throw std::runtime_error(ZSTD_getErrorName(packed));
  return std::string(1, static_cast<char>(format)).append(scratch.packed.data(), packed);
}

sim::LayerMask apply_delta(std::string_view delta, sim::Chunk& chunk, ChunkFormat format) {
  if (delta.empty()) return 0;
  const ChunkFormat found{delta.front()};
  if (format == ChunkFormat::wire && is_compact(delta)) return apply_changes(decode_compact_delta(delta, chunk), chunk);
  if (format == ChunkFormat::disk &&
      (found == ChunkFormat::disk_of_cells || found == ChunkFormat::disk_without_verdicts))
    format = found;
  std::optional<Tide> tide;
  if (format == ChunkFormat::wire && found == ChunkFormat::surfaces) tide.emplace(chunk, delta);
  const Masks masks = unpack(delta, format);

  const std::uint8_t* difference = &thread_scratch().body[size_of_masks(format)];
  sim::LayerMask written = tide ? tide->apply(chunk) : 0;
  for (const sim::Plane plane : planes_of(format)) {
    written |= masks[plane];
    sim::for_each_bit(masks[plane], [&](int y) {
      add(difference, chunk.writable_layer(plane, y));
      difference += sim::layer_cells;
    });
  }
  chunk.pack();
  return written;
}

}  // namespace cairn::proto
