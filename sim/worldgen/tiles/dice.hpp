#pragma once

#include "core/chance.hpp"

namespace cairn::tiles {

/// Each has rolls of its own, so that one setting does not disturb what the others decide.
enum class Purpose : std::uint8_t { patch, door, loop, stairs, box, tile, second_tile, detail };

constexpr std::uint64_t roll(std::uint64_t seed, Purpose purpose, sim::CellPos pos, int number = 0) {
  return sim::combine(sim::combine(sim::combine(sim::scramble(seed), static_cast<std::uint64_t>(purpose)), number),
                      pos);
}

}  // namespace cairn::tiles
