#include "sim/world/material_spec.hpp"

namespace cairn::sim {

// Spans are generous because the beam model is too cautious about plates, arches and domes.
std::vector<MaterialSpec> builtin_materials() {
  using enum Kind;
  // clang-format off
  return {
      {.name = "air", .kind = gas, .colour = 0x000000, .weight = 0.0012, .resistance = 0},
      {.name = "smoke", .kind = gas, .colour = 0x55555a, .weight = 0.0008, .resistance = 0, .fade = 0.75},
      {.name = "steam", .kind = gas, .colour = 0xe8eef2, .weight = 0.0006, .resistance = 0, .fade = 3},

      {.name = "water", .kind = liquid, .colour = 0x2f7fd0, .weight = 1, .resistance = 1, .quenches = true},
      {.name = "oil", .kind = liquid, .colour = 0x3b3020, .weight = 0.8, .resistance = 1, .viscosity = 2,
       .flammability = 1, .burn_ticks = 40, .remains = 0},
      {.name = "lava", .kind = liquid, .colour = 0xff5a14, .weight = 2.6, .resistance = 2, .viscosity = 8,
       .pressure = false},

      {.name = "sand", .kind = powder, .colour = 0xdcc68a, .weight = 1.6, .resistance = 1},
      {.name = "rubble", .kind = powder, .colour = 0x8a8580, .weight = 1.8, .resistance = 1},
      {.name = "ash", .kind = powder, .colour = 0x4a4744, .weight = 1.05, .resistance = 0.2},

      {.name = "bedrock", .colour = 0x3c3c40, .weight = 3, .span = 1000, .height = 1e6, .anchor = true,
       .resistance = 1e6},
      {.name = "spring", .colour = 0x55c8e6, .weight = 3, .span = 1000, .height = 1e6, .anchor = true,
       .resistance = 1e6, .emits = "water"},
      {.name = "stone", .colour = 0x8f9094, .weight = 2.4, .span = 24, .height = 2048, .drop = 16, .resistance = 6},
      {.name = "brick", .colour = 0xa8553c, .weight = 1.9, .span = 20, .height = 1024, .drop = 8, .resistance = 4},
      {.name = "steel", .colour = 0x6f7f90, .weight = 7.8, .span = 64, .height = 8192, .resistance = 20},
      {.name = "glass", .colour = 0xbfe6ee, .weight = 2.5, .span = 10, .height = 512, .drop = 1, .resistance = 0.3},
      {.name = "dirt", .colour = 0x6e8f44, .weight = 1.5, .span = 10, .height = 256, .drop = 3, .resistance = 1.5},
      {.name = "wood", .colour = 0x9a6b3c, .weight = 0.6, .span = 32, .height = 2048, .drop = 48, .resistance = 2,
       .flammability = 0.7, .burn_ticks = 80},
      {.name = "leaves", .colour = 0x3f8a3a, .weight = 0.05, .span = 24, .height = 512, .resistance = 0.2,
       .flammability = 1, .burn_ticks = 32, .remains = 0.02},
      {.name = "floor", .colour = 0xc9a572, .weight = 0.1, .span = 48, .height = 4096, .support = 0, .drop = 16,
       .resistance = 1},
      {.name = "core", .colour = 0xc060ff, .weight = 2, .span = 48, .height = 8192, .resistance = 10, .power = 2000,
       .radius = 32},
  };
  // clang-format on
}

}  // namespace cairn::sim
