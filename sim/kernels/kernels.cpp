// Highway includes this file again for each instruction set.
#include "sim/kernels/kernels.hpp"

#include <cctype>

// Vectors of a size unknown when compiling cannot be a row wide by construction.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
// Or where the baseline has vectors, as on arm64, there would be no scalar twin, and a dispatch table of one entry.
#define HWY_COMPILE_ALL_ATTAINABLE
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/kernels/kernels.cpp"
#include <hwy/foreach_target.h>

#include "sim/kernels/counts-inl.hpp"
#include "sim/kernels/elastic-inl.hpp"
#include "sim/kernels/flow-inl.hpp"
#include "sim/kernels/heat-inl.hpp"
#include "sim/kernels/surfaces-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::sim::HWY_NAMESPACE {

void survey(FlowLayer& layer, Rows within, const FlowTables& tables) {
  const std::uint8_t* materials = layer.planes[material_plane].data();
  const auto is_still = [&](int first) HWY_ATTR {
    Mask loose = no_lanes();
    for (int at = first; at < first + Rows::pair_cells; at += lanes)
      loose = hn::Or(loose, in_range(load(materials + at), air + 1, first_solid));
    return !any(loose);
  };
  Rows rows = within;
  while (rows.first < rows.beyond && is_still(rows.first)) rows.first += Rows::pair_cells;
  if (rows.first == rows.beyond) return;
  while (is_still(rows.beyond - Rows::pair_cells)) rows.beyond -= Rows::pair_cells;
  layer.rows = layer.rows.joined(rows);

  Bytes seen = hn::Zero(tag);
  for (int at = rows.first; at < rows.beyond; at += lanes) {
    seen = hn::Or(seen, look_up(tables.contents, tables.pages, load(materials + at)));
  }
  std::uint8_t contents = 0;
  for (const std::uint8_t lane : by_lane(seen)) contents |= lane;
  layer.contents |= contents;
}

void read_shifted(const std::array<const std::uint8_t*, 4>& from, Rows rows, std::uint8_t* to, std::uint8_t* also) {
  const auto [inner, west, north, corner] = from;
  constexpr int vector_cells = layer_cells - Rows::pair_cells;  // A vector in a later row would read beyond the layer.
  const Mask last_lane = hn::Not(hn::FirstN(tag, lanes - 1));
  for (int at = rows.first; at < std::min(rows.beyond, vector_cells); at += lanes) {
    Bytes cells = load(inner + at + chunk_edge + 1);
    if (within_chunk(at + lanes) == 0) cells = hn::IfThenElse(last_lane, load(west + at + 1), cells);
    store(cells, to + at);
    store(cells, also + at);
  }
  if (rows.beyond < layer_cells) return;
  for (std::uint8_t* plane : {to, also}) {
    std::memcpy(plane + vector_cells, inner + vector_cells + chunk_edge + 1, chunk_last);
    plane[vector_cells + chunk_last] = west[vector_cells + chunk_edge];
    std::memcpy(plane + vector_cells + chunk_edge, north + 1, chunk_last);
    plane[layer_cells - 1] = corner[0];
  }
}

HWY_INLINE Bytes full_liquid(Kinds kinds, Bytes material, Bytes level) {
  const Mask liquid = in_range(material, kinds.first_liquid, kinds.first_powder);
  return hn::IfThenElseZero(hn::And(liquid, hn::Eq(level, splat(full_level))), material);
}

LayerDifference compare(const FlowLayer& before, const FlowLayer& after, const FlowTables& tables) {
  const Kinds kinds(tables);
  LayerDifference difference;
  const auto [first, beyond] = after.rows;
  const bool powders = (after.contents & powder) != 0;
  Bytes materials_differ = hn::Zero(tag);
  Bytes levels_differ = hn::Zero(tag);
  for (int at = first; at < beyond; at += lanes) {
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
         not_zero(hn::Xor(full_liquid(kinds, old_material, old_level), full_liquid(kinds, new_material, new_level))));
    if (powders) {
      const Mask grain = hn::Or(is_powder(kinds, old_material), is_powder(kinds, new_material));
      mark(difference.blocks, at, hn::And(grain, not_zero(material_change)));
    }
  }
  difference.planes[material_plane] = any(not_zero(materials_differ));
  difference.planes[level_plane] = any(not_zero(levels_differ));
  for (int plane = variant_plane; plane < after.depth; ++plane) {
    Mask differs = no_lanes();
    for (int at = first; at < beyond; at += lanes) {
      const Mask change = not_zero(hn::Xor(load(&before.planes[plane][at]), load(&after.planes[plane][at])));
      mark(difference.cells, at, change);
      differs = hn::Or(differs, change);
    }
    difference.planes[plane] = any(differs);
  }
  return difference;
}

HWY_INLINE Footprint find_between(const std::uint8_t* layer, std::uint8_t least, std::uint8_t most, Rows rows) {
  const WideBytes first = splat_wide(least), width = splat_wide(most - least);
  return footprint_of(rows,
                      [&](int at) HWY_ATTR { return hn::Not(hn::Gt(hn::Sub(load_wide(layer + at), first), width)); });
}

Footprint find(const std::uint8_t* layer, std::uint8_t least, std::uint8_t most) {
  return find_between(layer, least, most, {0, layer_cells});
}

Footprint find_in_rows(const std::uint8_t* layer, std::uint8_t least, std::uint8_t most, int first_z, int last_z) {
  Footprint found = find_between(layer, least, most, Rows::around({bit_range(first_z, last_z)}));
  if (first_z % 2 == 1) found.rows[first_z - 1] = 0;
  if (last_z % 2 == 0) found.rows[last_z + 1] = 0;
  return found;
}

Footprint find_draws(const Chance& chance, CellPos corner, const DrawRanges& ranges) {
  // Plain loops, for the compiler to vectorise: Highway cannot multiply 64-bit lanes on every target.
  static constexpr auto along_row = [] {
    std::array<std::uint64_t, chunk_edge> numbers{};
    for (int x = 0; x < chunk_edge; ++x) numbers[x] = number_of({x, 0, 0});
    return numbers;
  }();
  std::array<std::uint16_t, layer_cells> draws;
  for (int z = 0; z < chunk_edge; ++z) {
    const std::uint64_t first = chance.unscrambled(corner + CellPos{0, 0, z});
    for (int x = 0; x < chunk_edge; ++x)
      draws[z * chunk_edge + x] = static_cast<std::uint16_t>(scramble(first + along_row[x]));
  }
  std::array<std::uint8_t, layer_cells> hits{};
  for (const auto [least, most] : ranges) {
    const auto width = static_cast<std::uint16_t>(most - least);
    for (int spot = 0; spot < layer_cells; ++spot)
      hits[spot] |= static_cast<std::uint16_t>(draws[spot] - least) <= width ? 1 : 0;
  }
  return find(hits.data(), 1, 1);
}

Kernels kernels() {
  return {survey,
          read_shifted,
          step_layers,
          cross_edge,
          compare,
          find,
          find_in_rows,
          read_heat,
          conduct,
          find_beyond,
          find_around,
          count_neighbours,
          keep_counts,
          paint,
          find_draws,
          {elastic::add_product, elastic::multiply, elastic::project, elastic::advance},
          shallow::kernels(),
          {}};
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
