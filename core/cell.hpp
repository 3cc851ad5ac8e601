#pragma once

#include <array>
#include <cstdint>

namespace cairn::sim {

/// Ids are dealt out by kind, so that a kernel tells kinds apart by comparing: air, gases, liquids and powders lie
/// below `first_solid`.
using MaterialId = std::uint8_t;
inline constexpr MaterialId air = 0;
inline constexpr MaterialId first_solid = 128;
/// What systems see beyond the world's edge. Never stored.
inline constexpr MaterialId outside = 255;

constexpr bool is_solid(MaterialId id) { return id >= first_solid; }

inline constexpr std::uint8_t full_level = 255;

/// What a solid is part of. Structures are made of fixed blocks alone.
enum class BlockState : std::uint8_t {
  fixed,
  loose,   ///< It stands in for a block of a body, and is that block's matter for as long as it does.
  living,  ///< A particle of an ooze.
  filler,  ///< It stands in for no block, but keeps a body that is askew watertight. It is no matter.
  setting  ///< Of a large body that has come to rest. It is soon fixed.
};

/// `burn` counts down from this to 1, and then the cell is used up.
inline constexpr std::uint8_t burn_stages = 8;
/// From this stage down, a burning solid is charred, and weaker.
inline constexpr std::uint8_t charred_stage = burn_stages / 2;

constexpr bool is_charred(std::uint8_t burn) { return burn != 0 && burn <= charred_stage; }

/// A temperature, as its difference from the world's ambient one.
using Heat = std::int16_t;
inline constexpr int heat_per_degree = 8;

constexpr Heat heat_from(std::uint8_t low, std::uint8_t high) { return static_cast<Heat>(high << 8 | low); }

/// Each byte of a cell is stored in a plane of its own. The timer, the quantity and the verdict of the last
/// structural solve belong to a place, not to its matter.
enum Plane : std::uint8_t {
  material_plane,
  level_plane,
  variant_plane,
  burn_plane,
  low_heat_plane,
  high_heat_plane,
  timed_rule_plane,
  low_timer_plane,
  high_timer_plane,
  low_quantity_plane,
  high_quantity_plane,
  low_verdict_plane,
  high_verdict_plane
};
/// Those that clients are sent by default.
inline constexpr std::array planes{material_plane, level_plane, variant_plane, burn_plane};
inline constexpr int plane_count = planes.size();
/// A 16-bit value: its low byte, and its high one.
using PlanePair = std::array<Plane, 2>;
inline constexpr PlanePair heat_planes{low_heat_plane, high_heat_plane};
inline constexpr PlanePair quantity_planes{low_quantity_plane, high_quantity_plane};
inline constexpr PlanePair verdict_planes{low_verdict_plane, high_verdict_plane};
inline constexpr std::array timer_planes{timed_rule_plane, low_timer_plane, high_timer_plane};
/// Those of a `Cell`, which travel with it.
inline constexpr std::array cell_planes{material_plane, level_plane,    variant_plane,
                                        burn_plane,     low_heat_plane, high_heat_plane};
inline constexpr std::array stored_planes{material_plane,    level_plane,        variant_plane,       burn_plane,
                                          low_heat_plane,    high_heat_plane,    timed_rule_plane,    low_timer_plane,
                                          high_timer_plane,  low_quantity_plane, high_quantity_plane, low_verdict_plane,
                                          high_verdict_plane};

/// Air at the ambient temperature is all zeros.
struct Cell {
  MaterialId material = air;
  std::uint8_t level = 0;    ///< The units of a liquid or gas.
  std::uint8_t variant = 0;  ///< A colour or texture, which travels with the cell.
  std::uint8_t burn = 0;     ///< 0 unless it is alight.
  Heat heat = 0;
  BlockState state = BlockState::fixed;

  /// A solid has no level and a fluid no state, so in a chunk and on the wire the two share a byte.
  static constexpr Cell unpack(MaterialId material, std::uint8_t shared, std::uint8_t variant = 0,
                               std::uint8_t burn = 0, Heat heat = 0) {
    const std::uint8_t state = is_solid(material) ? shared : 0;
    return {material, static_cast<std::uint8_t>(shared ^ state), variant, burn, heat, BlockState{state}};
  }

  bool operator==(const Cell&) const = default;

  [[nodiscard]] constexpr bool stands_in() const { return state == BlockState::loose || is_filler(); }
  /// The analysis of structures takes it for air.
  [[nodiscard]] constexpr bool is_unanalysed() const { return stands_in() || state == BlockState::setting; }
  [[nodiscard]] constexpr bool is_filler() const { return state == BlockState::filler; }
  [[nodiscard]] constexpr bool living() const { return state == BlockState::living; }
  [[nodiscard]] constexpr std::uint8_t level_or_state() const { return level | static_cast<std::uint8_t>(state); }
  [[nodiscard]] constexpr std::uint8_t field(Plane plane) const {
    const auto low = static_cast<std::uint8_t>(heat);
    const auto high = static_cast<std::uint8_t>(heat >> 8);
    return std::array{material, level_or_state(), variant, burn, low, high}[plane];
  }
  /// The same fluid in another amount, or air if that is none.
  [[nodiscard]] constexpr Cell holding(int units) const {
    return units == 0 ? Cell{} : Cell{material, static_cast<std::uint8_t>(units), variant, burn, heat};
  }
};

/// The heat of a fluid that now holds `level` units, of which `gained` came at another heat.
constexpr Heat blended(Heat own, Heat incoming, int gained, int level) {
  return static_cast<Heat>(own + (incoming - own) * gained / level);
}

}  // namespace cairn::sim
