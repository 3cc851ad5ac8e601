#pragma once

#include <optional>

#include "core/chunk.hpp"

namespace cairn::sim {

/// A block's figures, as coarsely as they are streamed and drawn.
struct Stress {
  std::optional<int> generation{};  ///< None if nothing holds it. Up to 253.
  int percent = 0;                  ///< Its utilisation, up to 255.

  bool operator==(const Stress&) const = default;
};

/// The stress of a chunk's blocks. It keeps the bytes that docs/protocol.md gives for the stress channel.
class StressMap {
 public:
  /// None where there is no block.
  static std::optional<Stress> decode(const Chunk& bytes, CellPos pos) {
    const auto byte = [&](Plane plane) { return bytes.layer(plane, within_chunk(pos.y))[spot_of(pos.x, pos.z)]; };
    const int generation = byte(generation_plane);
    if (generation == 0) return std::nullopt;
    return Stress{generation == unheld ? std::nullopt : std::optional(generation - 1), byte(percent_plane)};
  }

  [[nodiscard]] std::optional<Stress> at(CellPos pos) const { return decode(*bytes_, pos); }
  [[nodiscard]] std::unique_ptr<Chunk> encode() && {
    bytes_->pack();
    return std::move(bytes_);
  }

  void set_generation(int spot, int y, std::int64_t generation) {
    write(generation_plane, spot, y, std::min<std::int64_t>(generation + 1, unheld - 1));
  }
  void set_unheld(int spot, int y) { write(generation_plane, spot, y, unheld); }
  void set_percent(int spot, int y, std::int64_t percent) {
    if (percent != 0) write(percent_plane, spot, y, std::min<std::int64_t>(percent, UINT8_MAX));
  }

 private:
  static constexpr Plane generation_plane = planes[0], percent_plane = planes[1];
  static constexpr int unheld = UINT8_MAX;

  void write(Plane plane, int spot, int y, std::int64_t byte) {
    bytes_->writable_layer(plane, y)[spot] = static_cast<std::uint8_t>(byte);
  }

  std::unique_ptr<Chunk> bytes_ = std::make_unique<Chunk>();
};

}  // namespace cairn::sim
