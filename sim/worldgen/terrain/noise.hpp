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

  /// From 0 to `one`, with features about 2^`bits` cells wide.
  [[nodiscard]] constexpr int at(int x, int z, int bits) const {
    const auto corner = [&](int dx, int dz) {
      return static_cast<int>(roll((x >> bits) + dx, (z >> bits) + dz).below(one));
    };
    const int along = ease((x & ((1 << bits) - 1)) * one >> bits);
    const int down = ease((z & ((1 << bits) - 1)) * one >> bits);
    return mix(mix(corner(0, 0), corner(1, 0), along), mix(corner(0, 1), corner(1, 1), along), down);
  }
  /// The same, from -`reach` to `reach`.
  [[nodiscard]] constexpr int swing(int x, int z, int bits, int reach) const {
    return at(x, z, bits) * (2 * reach + 1) / one - reach;
  }

  /// From 0 to `one`, with a level start and end.
  static constexpr int ease(int share) { return share * share / one * (3 * one - 2 * share) / one; }
  static constexpr int mix(int from, int to, int share) { return from + (to - from) * share / one; }

 private:
  std::uint64_t key_;
};

}  // namespace cairn::sim
