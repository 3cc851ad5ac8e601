// How heat moves between cells.
//
// A step goes downhill on a convex measure of unevenness, and its rounding only ever shortens it. So heat cannot swing
// to and fro: beside a fixed source it reaches a state that no step changes, and then sleeps.
#if defined(CAIRN_HEAT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_HEAT_INL
#undef CAIRN_HEAT_INL
#else
#define CAIRN_HEAT_INL
#endif

#include "sim/rules/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::sim::HWY_NAMESPACE {

static_assert(std::endian::native == std::endian::little, "a heat is put together from its bytes in memory");

using WideTag = hn::CappedTag<std::int32_t, chunk_edge>;
using Words = hn::Vec<WideTag>;
constexpr WideTag wide;
constexpr int wide_lanes = hn::MaxLanes(wide);

template <class Narrow>
HWY_INLINE Words load_wide(const Narrow* from) {
  return hn::PromoteTo(wide, hn::LoadU(hn::Rebind<Narrow, WideTag>(), from));
}

HWY_INLINE Bytes look_up_any(const FlowTables::Table& table, const HeatTables& tables, Bytes ids) {
  return hn::Or(look_up(table, tables.loose_pages, ids), look_up(table, tables.solid_pages, ids, first_solid));
}

inline void read_heat(const Chunk& chunk, int y, const HeatTables& tables, HeatLayer& layer) {
  for (int spot = 0; spot < layer_cells; spot += lanes) {
    const int at = HeatLayer::index(within_chunk(spot), chunk_index(spot));
    hn::StoreInterleaved2(load(chunk.layer(tables.planes[0], y) + spot), load(chunk.layer(tables.planes[1], y) + spot),
                          tag, reinterpret_cast<std::uint8_t*>(&layer.heat[at]));
    store(look_up_any(tables.conductivity, tables, load(chunk.layer(material_plane, y) + spot)),
          &layer.conductivity[at]);
  }
}

/// The heat of the cells from `at` on, after a step.
HWY_INLINE Words conducted(const std::array<const HeatLayer*, 3>& layers, int at, Words cooling, Words response,
                           bool ebbs) {
  constexpr int spare_bits = 4;  // Dropped, so that the product fits.
  constexpr int fraction_bits = HeatTables::share_bits - spare_bits + 8;
  const HeatLayer& here = *layers[1];
  const Words heat = load_wide(&here.heat[at]);
  const Words conductivity = load_wide(&here.conductivity[at]);
  Words gain = hn::Neg(hn::Mul(cooling, heat));
  const std::array<std::pair<const HeatLayer*, int>, faces.size()> neighbours{{{layers[0], at},
                                                                               {layers[2], at},
                                                                               {&here, at - 1},
                                                                               {&here, at + 1},
                                                                               {&here, at - HeatLayer::width},
                                                                               {&here, at + HeatLayer::width}}};
  for (const auto& [layer, from] : neighbours) {
    const Words through = hn::Min(conductivity, load_wide(&layer->conductivity[from]));
    gain = hn::Add(gain, hn::Mul(through, hn::Sub(load_wide(&layer->heat[from]), heat)));
  }
  const Words start = hn::ShiftLeft<fraction_bits>(heat);
  const Words goal = hn::Add(start, hn::Mul(hn::ShiftRight<spare_bits>(gain), response));
  const Words one = hn::Set(wide, ebbs ? 1 << fraction_bits : 0);
  const Words change = hn::Sub(hn::Sub(goal, hn::Max(hn::Neg(one), hn::Min(goal, one))), start);
  const Words size = hn::ShiftRight<fraction_bits>(hn::Abs(change));
  const Words whole = hn::IfThenElse(hn::Lt(change, hn::Zero(wide)), hn::Neg(size), size);
  return hn::Add(heat, hn::IfThenZeroElse(hn::Eq(response, hn::Zero(wide)), whole));
}

inline void conduct(const std::array<const HeatLayer*, 3>& layers, const std::uint8_t* materials,
                    const HeatTables& tables, HeatPlanes& after) {
  std::array<std::uint8_t, layer_cells> cooling, response;
  for (int spot = 0; spot < layer_cells; spot += lanes) {
    store(look_up_any(tables.cooling, tables, load(materials + spot)), &cooling[spot]);
    store(look_up_any(tables.response, tables, load(materials + spot)), &response[spot]);
  }
  std::array<Heat, layer_cells> heat;
  const hn::Rebind<Heat, WideTag> narrow;
  for (int spot = 0; spot < layer_cells; spot += wide_lanes) {
    const int at = HeatLayer::index(within_chunk(spot), chunk_index(spot));
    const Words result = conducted(layers, at, load_wide(&cooling[spot]), load_wide(&response[spot]), tables.ebbs);
    hn::StoreU(hn::DemoteTo(narrow, result), narrow, &heat[spot]);
  }
  for (int spot = 0; spot < layer_cells; spot += lanes) {
    Bytes low, high;
    hn::LoadInterleaved2(tag, reinterpret_cast<const std::uint8_t*>(&heat[spot]), low, high);
    store(low, &after[0][spot]);
    store(high, &after[1][spot]);
  }
}

/// Compares heats by their bytes. The high one has its sign bit flipped, so that both compare as unsigned.
HWY_INLINE Mask is_hotter(Bytes low, Bytes high, Bytes other_low, Bytes other_high) {
  return hn::Or(hn::Gt(high, other_high), hn::And(hn::Eq(high, other_high), hn::Gt(low, other_low)));
}

inline Footprint find_beyond(const Chunk& chunk, PlanePair planes, int y, Heat least, Heat most) {
  constexpr int sign = 0x80;
  Footprint found;
  for (int spot = 0; spot < layer_cells; spot += lanes) {
    const Bytes low = load(chunk.layer(planes[0], y) + spot);
    const Bytes high = hn::Xor(load(chunk.layer(planes[1], y) + spot), splat(sign));
    mark(found, spot,
         hn::Or(is_hotter(low, high, splat(most), splat((most >> 8) ^ sign)),
                is_hotter(splat(least), splat((least >> 8) ^ sign), low, high)));
  }
  return found;
}

}  // namespace cairn::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
