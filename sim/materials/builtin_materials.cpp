#include "sim/materials/material_spec.hpp"

namespace cairn::sim {

std::vector<MaterialSpec> builtin_materials() {
  using enum Kind;
  // clang-format off
  return {
      {.name = "air", .kind = gas, .colour = 0x000000, .weight = 0.0012, .resistance = 0,
       .conductivity = 0.06, .heat_capacity = 1, .cooling = 0.06},
      {.name = "smoke", .kind = gas, .colour = 0x55555a, .weight = 0.0008, .resistance = 0, .fade = 0.75,
       .conductivity = 0.06, .heat_capacity = 1, .cooling = 0.06},
      {.name = "steam", .kind = gas, .colour = 0xe8eef2, .weight = 0.0006, .resistance = 0, .temperature = 150,
       .conductivity = 0.06, .heat_capacity = 1, .cooling = 0.06, .condenses = {95, "water"}, .change_ticks = 60},
      {.name = "methane", .kind = gas, .colour = 0xb9d98c, .weight = 0.0007, .resistance = 0, .flammability = 1,
       .burn_ticks = 4, .remains = 0, .flames = 24, .conductivity = 0.06, .heat_capacity = 1, .cooling = 0.06},
      {.name = "chokedamp", .kind = gas, .colour = 0x8d9c7a, .weight = 0.002, .resistance = 0, .quenches = true,
       .conductivity = 0.06, .heat_capacity = 1, .cooling = 0.06},

      {.name = "water", .kind = liquid, .colour = 0x2f7fd0, .weight = 1, .resistance = 1, .quenches = true,
       .conductivity = 1, .heat_capacity = 6, .boils = {100, "steam"}, .freezes = {0, "ice"}, .change_ticks = 24},
      {.name = "oil", .kind = liquid, .colour = 0x3b3020, .weight = 0.8, .resistance = 1, .viscosity = 2,
       .flammability = 1, .burn_ticks = 40, .remains = 0, .conductivity = 0.25},
      {.name = "lava", .kind = liquid, .colour = 0xff5a14, .weight = 2.2, .resistance = 2, .viscosity = 8,
       .pressure = false, .temperature = 1200, .conductivity = 0.5, .heat_capacity = 24, .freezes = {700, "stone"},
       .crusts = true},

      {.name = "sand", .kind = powder, .colour = 0xdcc68a, .weight = 1.6, .resistance = 1, .porous = true},
      {.name = "rubble", .kind = powder, .colour = 0x8a8580, .weight = 1.8, .resistance = 1},
      {.name = "ash", .kind = powder, .colour = 0x4a4744, .weight = 1.05, .resistance = 0.2},
      {.name = "snow", .kind = powder, .colour = 0xf4f8ff, .weight = 0.9, .resistance = 0.2, .temperature = -10,
       .conductivity = 0.1, .heat_capacity = 4, .melts = {0, "water"}},
      {.name = "boulder", .kind = powder, .colour = 0x77736c, .weight = 2.7, .resistance = 6, .roll = 4},

      {.name = "bedrock", .colour = 0x3c3c40, .weight = 3, .span = 1000, .height = 1e6, .anchor = true,
       .resistance = 1e6},
      {.name = "spring", .colour = 0x55c8e6, .weight = 3, .span = 1000, .height = 1e6, .anchor = true,
       .resistance = 1e6, .emits = "water"},
      {.name = "vent", .colour = 0x7a2410, .weight = 3, .span = 1000, .height = 1e6, .anchor = true,
       .resistance = 1e6, .emits = "lava", .temperature = 1200, .keeps_temperature = true, .conductivity = 1},
      {.name = "drain", .colour = 0x1c2430, .weight = 3, .span = 1000, .height = 1e6, .anchor = true,
       .resistance = 1e6, .drains = true},
      {.name = "furnace", .colour = 0xffb030, .weight = 3, .span = 1000, .height = 1e6, .anchor = true,
       .resistance = 1e6, .temperature = 3000, .keeps_temperature = true, .conductivity = 1},
      {.name = "chiller", .colour = 0x9fe0ff, .weight = 3, .span = 1000, .height = 1e6, .anchor = true,
       .resistance = 1e6, .temperature = -200, .keeps_temperature = true, .conductivity = 1},
      {.name = "stone", .colour = 0x8f9094, .weight = 2.4, .span = 24, .height = 2048, .drop = 16, .resistance = 6,
       .melts = {1250, "lava"}},
      {.name = "brick", .colour = 0xa8553c, .weight = 1.9, .span = 20, .height = 1024, .drop = 8, .resistance = 4},
      {.name = "steel", .colour = 0x6f7f90, .weight = 7.8, .span = 64, .height = 8192, .resistance = 20,
       .conductivity = 1},
      {.name = "glass", .colour = 0xbfe6ee, .weight = 2.5, .span = 10, .height = 512, .drop = 1, .resistance = 0.3},
      {.name = "ice", .colour = 0xa8d4f0, .weight = 0.9, .span = 32, .height = 1024, .breaks_into = "snow", .drop = 4,
       .resistance = 1, .temperature = -20, .conductivity = 1, .heat_capacity = 6, .melts = {0, "water"}},
      {.name = "dirt", .colour = 0x6e8f44, .weight = 1.5, .span = 10, .height = 256, .drop = 3, .resistance = 1.5,
       .porous = true},
      {.name = "wood", .colour = 0x9a6b3c, .weight = 0.6, .span = 32, .height = 2048, .drop = 48, .resistance = 2,
       .flammability = 0.7, .burn_ticks = 80},
      {.name = "leaves", .colour = 0x3f8a3a, .weight = 0.05, .span = 24, .height = 512, .foliage = true,
       .resistance = 0.2, .flammability = 1, .burn_ticks = 32, .remains = 0.02},
      {.name = "floor", .colour = 0xc9a572, .weight = 0.1, .span = 48, .height = 4096, .support = 0, .drop = 16,
       .resistance = 1},
      {.name = "core", .colour = 0xc060ff, .weight = 2, .span = 48, .height = 8192, .resistance = 10, .power = 2000,
       .radius = 32},
  };
  // clang-format on
}

}  // namespace cairn::sim
