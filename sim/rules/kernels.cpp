// Highway includes this file again for each instruction set.
#include "sim/rules/kernels.hpp"

#include <cctype>

// Vectors of a size unknown when compiling cannot be a row wide by construction.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/rules/kernels.cpp"
#include <hwy/foreach_target.h>

#include "sim/rules/counts-inl.hpp"
#include "sim/rules/flow-inl.hpp"
#include "sim/rules/heat-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::sim::HWY_NAMESPACE {

std::uint8_t survey(const std::uint8_t* materials, const FlowTables& tables) {
  Bytes seen = hn::Zero(tag);
  for (int at = 0; at < layer_cells; at += lanes) {
    seen = hn::Or(seen, look_up(tables.contents, tables.pages, load(materials + at)));
  }
  std::uint8_t contents = 0;
  for (const std::uint8_t lane : by_lane(seen)) contents |= lane;
  return contents;
}

HWY_INLINE Bytes full_liquid(const FlowTables& tables, Bytes material, Bytes level) {
  const Mask liquid = in_range(material, tables.first_liquid, tables.first_powder);
  return hn::IfThenElseZero(hn::And(liquid, hn::Eq(level, splat(full_level))), material);
}

LayerDifference compare(const TileLayer& before, const TileLayer& after, const FlowTables& tables) {
  LayerDifference difference;
  const bool powders = (after.contents & powder) != 0;
  Bytes materials_differ = hn::Zero(tag);
  Bytes levels_differ = hn::Zero(tag);
  for (int at = 0; at < layer_cells; at += lanes) {
    const Bytes old_material = load(&before.planes[material_plane][at]);
    const Bytes new_material = load(&after.planes[material_plane][at]);
    const Bytes old_level = load(&before.planes[level_plane][at]);
    const Bytes new_level = load(&after.planes[level_plane][at]);
    const Bytes material_change = hn::Xor(old_material, new_material);
    const Bytes level_change = hn::Xor(old_level, new_level);
    materials_differ = hn::Or(materials_differ, material_change);
    levels_differ = hn::Or(levels_differ, level_change);
    mark(difference.cells, at, not_zero(hn::Or(material_change, level_change)));
    mark(difference.liquid, at,
         not_zero(hn::Xor(full_liquid(tables, old_material, old_level), full_liquid(tables, new_material, new_level))));
    if (powders) {
      const Mask grain = hn::Or(is_powder(tables, old_material), is_powder(tables, new_material));
      mark(difference.blocks, at, hn::And(grain, not_zero(material_change)));
    }
  }
  difference.planes[material_plane] = any(not_zero(materials_differ));
  difference.planes[level_plane] = any(not_zero(levels_differ));
  for (int plane = variant_plane; plane < after.depth; ++plane) {
    Mask differs = no_lanes();
    for (int at = 0; at < layer_cells; at += lanes) {
      const Mask change = not_zero(hn::Xor(load(&before.planes[plane][at]), load(&after.planes[plane][at])));
      mark(difference.cells, at, change);
      differs = hn::Or(differs, change);
    }
    difference.planes[plane] = any(differs);
  }
  return difference;
}

Footprint find(const std::uint8_t* layer, std::uint8_t least, std::uint8_t most) {
  Footprint found;
  for (int at = 0; at < layer_cells; at += lanes) {
    mark(found, at, hn::Not(hn::Gt(hn::Sub(load(layer + at), splat(least)), splat(most - least))));
  }
  return found;
}

Kernels kernels() {
  return {survey,      step_layers,      compare,     find,  read_heat, conduct,
          find_beyond, count_neighbours, find_listed, paint, {}};
}

}  // namespace cairn::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::sim {

HWY_EXPORT(kernels);

const std::vector<Kernels>& supported_kernels() {
  static const std::vector<Kernels> supported = [] {
    std::vector<Kernels> all;
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::ChosenTarget choice;
      choice.Update(target);
      Kernels& added = all.emplace_back(HWY_DISPATCH_TABLE(kernels)[choice.GetIndex()]());
      added.name = target == HWY_EMU128 ? "scalar" : hwy::TargetName(target);
      for (char& letter : added.name) letter = static_cast<char>(std::tolower(letter));
    }
    return all;
  }();
  return supported;
}

}  // namespace cairn::sim
#endif
