#pragma once

#include <cmath>
#include <cstdint>

#include "core/coordinates.hpp"

namespace cairn::sim {

/// A probability, where `certain` is 1.
using Odds = std::uint32_t;
inline constexpr Odds certain = 1U << 16;

/// Rounds up, so that a small chance does not become none.
inline Odds to_odds(double probability) { return static_cast<Odds>(std::ceil(probability * certain)); }

/// The SplitMix64 finaliser: each bit of the input affects each bit of the result.
constexpr std::uint64_t scramble(std::uint64_t value) {
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9U;
  value = (value ^ (value >> 27)) * 0x94d049bb133111ebU;
  return value ^ (value >> 31);
}

constexpr std::uint64_t combine(std::uint64_t hash, std::uint64_t value) {
  return scramble(hash + value + 0x9e3779b97f4a7c15U);
}

/// That of a sum of positions is the sum of theirs.
constexpr std::uint64_t number_of(CellPos p) {
  return static_cast<std::uint64_t>(p.x) * 0x9e3779b97f4a7c15U + static_cast<std::uint64_t>(p.y) * 0xc2b2ae3d27d4eb4fU +
         static_cast<std::uint64_t>(p.z) * 0x165667b19e3779f9U;
}

constexpr std::uint64_t combine(std::uint64_t hash, CellPos p) { return scramble(hash + number_of(p)); }

/// Four independent 16-bit draws.
class Roll {
 public:
  explicit constexpr Roll(std::uint64_t bits) : bits_(bits) {}

  /// Without its first draws.
  [[nodiscard]] constexpr Roll after(int draws) const { return Roll{bits_ >> 16 * draws}; }
  constexpr bool passes(Odds odds) { return draw() < odds; }
  constexpr std::uint32_t below(std::uint32_t limit) { return std::uint64_t{draw()} * limit >> 16; }

 private:
  constexpr std::uint32_t draw() {
    const auto drawn = static_cast<std::uint32_t>(bits_ & 0xffff);
    bits_ >>= 16;
    return drawn;
  }

  std::uint64_t bits_;
};

/// Chance as a function of seed, tick and position, so that no order of work can change it.
class Chance {
 public:
  enum class Use : std::uint8_t {
    flow,
    fire,
    burning_pace,
    shattering,
    reaction,
    transition,
    seam,
    rolling,
    rule,
    timer,
    spread,
    jet,
    drift,
    plug
  };

  constexpr Chance(std::uint64_t seed, std::uint64_t tick, Use use)
      : key_(combine(combine(scramble(seed), tick), static_cast<std::uint64_t>(use))) {}

  /// Each `number` gives another roll for the same cell.
  [[nodiscard]] constexpr Roll at(CellPos p, int number = 0) const { return Roll{combine(key_ + number, p)}; }
  /// What `at` scrambles, for kernels that roll for many cells at once.
  [[nodiscard]] constexpr std::uint64_t unscrambled(CellPos p) const { return key_ + number_of(p); }
  /// For chances finer than `Odds` can hold.
  [[nodiscard]] constexpr std::uint32_t wide_draw(CellPos p, int number) const {
    return combine(key_ + number, p) >> 32;
  }

 private:
  std::uint64_t key_;
};

}  // namespace cairn::sim
