#pragma once

#include <functional>
#include <variant>
#include <vector>

#include "sim/tick/tick.hpp"

namespace cairn::sim {

struct Fill {
  Box box;
  MaterialId material = air;
  std::uint8_t variant = 0;
};

/// Sets alight what can burn.
struct Ignite {
  Box box;
};

struct Placement {
  CellPos pos;
  MaterialId material = air;
  std::uint8_t variant = 0;
};

struct Place {
  std::vector<Placement> cells;
};

/// May reach beyond the world, but its centre must be inside.
struct Explode {
  static constexpr int widest_radius = 64;
  static constexpr int greatest_force = 1'000'000;

  CellPos centre;
  int radius = 0;
  int force = 0;
};

struct SetWind {
  Wind wind;
};

struct SpawnOoze {
  CellPos head;
  MaterialId material = air;
  int particles = 0;
  CellPos heading{};
};

struct SteerOoze {
  std::uint32_t id = 0;
  CellPos heading{};  ///< From -1 to 1 along x and z.
  bool dissolve = false;
  bool all = false;  ///< In place of `id`.
};

struct SetFocus {
  Focus::Regions regions;
};

/// The only way in which anything outside the simulation changes it.
using Edit = std::variant<Fill, Ignite, Place, Explode, SetWind, SpawnOoze, SteerOoze, SetFocus>;

enum class EditFault : std::uint8_t { none, outside_world, unknown_material, out_of_range };

/// Depends on the world's bounds and materials alone, so it can be asked on any thread.
EditFault check(const Edit& edit, const Box& bounds, const Materials& materials);

/// The most cells that an edit which passes `check` can change.
std::int64_t size_of(const Edit& edit);

/// The cells that an edit acts on directly. They may reach beyond the world.
std::vector<Box> reach_of(const Edit& edit);

/// The world's columns that those cells lie in, in order.
std::vector<ColumnPos> columns_of(const Edit& edit, const Box& bounds);

/// Whether an edit puts down a material of which `holds(id)`. An ooze is not counted.
bool places_any(const Edit& edit, const std::function<bool(MaterialId)>& holds);

class Displacement;

/// The edit must pass `check`. Without a displacement, it overwrites any fluid in its way.
void apply_edit(const Tick& tick, const Edit& edit, Displacement* displacement = nullptr);

}  // namespace cairn::sim
