#pragma once

#include "core/chance.hpp"

namespace cairn::sim {

/// Rounds down, so that a grid runs on evenly through zero.
constexpr int floor_divide(int value, int by) { return value / by - (value % by < 0 ? 1 : 0); }

/// Smooth value noise on a plane, in integers.
class Noise {
 public:
  static constexpr int one = 1 << 10;

  /// Each `stream` is independent of the others.
  constexpr Noise(std::uint64_t seed, int stream) : key_(combine(scramble(seed), stream)) {}

  [[nodiscard]] constexpr Roll roll(int x, int z) const { return Roll{combine(key_, CellPos{x, 0, z})}; }

  /// From 0 to `one`, with features about 2^`bits` cells wide. It keeps the corners of the last square of its grid.
  [[gnu::always_inline]] constexpr int at(int x, int z, int bits) {
    if (const ColumnPos square{x >> bits, z >> bits}; square != square_) roll_corners(square);
    const int along = ease((x & ((1 << bits) - 1)) * one >> bits);
    const int down = ease((z & ((1 << bits) - 1)) * one >> bits);
    return mix(mix(corners_[0], corners_[1], along), mix(corners_[2], corners_[3], along), down);
  }
  /// The same, from -`reach` to `reach`.
  [[gnu::always_inline]] constexpr int swing(int x, int z, int bits, int reach) {
    return at(x, z, bits) * (2 * reach + 1) / one - reach;
  }

  /// From 0 to `one`, with a level start and end.
  static constexpr int ease(int share) { return share * share / one * (3 * one - 2 * share) / one; }
  static constexpr int mix(int from, int to, int share) { return from + (to - from) * share / one; }

 private:
  constexpr void roll_corners(ColumnPos square) {
    square_ = square;
    for (int i = 0; i < 4; ++i) corners_[i] = static_cast<int>(roll(square.x + i % 2, square.z + i / 2).below(one));
  }

  std::uint64_t key_;
  ColumnPos square_{INT32_MAX, INT32_MAX};
  std::array<int, 4> corners_{};
};

}  // namespace cairn::sim
