#pragma once

#include <array>
#include <cstdint>

namespace cairn::sim {

/// Ids are dealt out by kind, so that a kernel tells kinds apart by comparing: air, gases, liquids and powders lie
/// below `first_solid`.
using MaterialId = std::uint8_t;
inline constexpr MaterialId air = 0;
inline constexpr MaterialId first_solid = 128;
/// What rules see beyond the world's edge. Never stored.
inline constexpr MaterialId outside = 255;

constexpr bool is_solid(MaterialId id) { return id >= first_solid; }

inline constexpr std::uint8_t full_level = 255;
/// The level of a solid that belongs to a piece in flight.
inline constexpr std::uint8_t falling_level = 1;
/// `burn` counts down from this to 1, and then the cell is used up.
inline constexpr std::uint8_t burn_stages = 8;

/// Each field of a cell is stored in a plane of its own.
enum Plane : std::uint8_t { material_plane, level_plane, variant_plane, burn_plane };
inline constexpr std::array planes{material_plane, level_plane, variant_plane, burn_plane};
inline constexpr int plane_count = planes.size();

/// Air is all zeros.
struct Cell {
  MaterialId material = air;
  std::uint8_t level = 0;    ///< The units of a liquid or gas.
  std::uint8_t variant = 0;  ///< A colour or texture, which travels with the cell.
  std::uint8_t burn = 0;     ///< 0 unless it is alight.

  bool operator==(const Cell&) const = default;

  [[nodiscard]] constexpr bool falling() const { return is_solid(material) && level == falling_level; }
  [[nodiscard]] constexpr std::uint8_t field(Plane plane) const {
    return std::array{material, level, variant, burn}[plane];
  }
};

}  // namespace cairn::sim
