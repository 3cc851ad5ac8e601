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

#include "sim/kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::sim::HWY_NAMESPACE {

static_assert(std::endian::native == std::endian::little, "a heat is put together from its bytes in memory");

using HeatTag = hn::CappedTag<Heat, chunk_edge>;
using Heats = hn::Vec<HeatTag>;
constexpr HeatTag heats;
constexpr int heat_lanes = hn::MaxLanes(heats);

HWY_INLINE Heats load_widened(const std::uint8_t* from) {
  return hn::PromoteTo(heats, hn::LoadU(hn::Rebind<std::uint8_t, HeatTag>(), from));
}

inline void look_up_layer(const FlowTables::Table& table, const HeatTables& tables, const std::uint8_t* ids,
                          std::array<std::uint8_t, layer_cells>& values) {
  const int loose_pages = tables.loose_pages, solid_pages = tables.solid_pages;
  for (int spot = 0; spot < layer_cells; spot += lanes) {
    const Bytes each = load(ids + spot);
    store(hn::Or(look_up(table, loose_pages, each), look_up(table, solid_pages, each, first_solid)), &values[spot]);
  }
}

inline void read_heat(const Chunk& chunk, int y, const HeatTables& tables, HeatLayer& layer) {
  const std::uint8_t* materials = chunk.layer(material_plane, y);
  const std::uint8_t* low = chunk.layer(tables.planes[0], y);
  const std::uint8_t* high = chunk.layer(tables.planes[1], y);
  std::array<std::uint8_t, layer_cells> conductivity;
  look_up_layer(tables.conductivity, tables, materials, conductivity);
  for (int spot = 0; spot < layer_cells; spot += heat_lanes) {
    const int at = HeatLayer::index(within_chunk(spot), chunk_index(spot));
    hn::StoreU(hn::Or(load_widened(low + spot), hn::ShiftLeft<8>(load_widened(high + spot))), heats, &layer.heat[at]);
    hn::StoreU(load_widened(&conductivity[spot]), heats, &layer.conductivity[at]);
  }
}

/// The heat after a step in which the cells gain so much, in units of 2^-share_bits. All lanes are of 32 bits.
template <class WideTag, class Words = hn::Vec<WideTag>>
HWY_INLINE Words after_gain(WideTag wide, Words heat, Words gain, Words response, bool ebbs) {
  constexpr int spare_bits = 4;  // Dropped, so that the product fits.
  constexpr int fraction_bits = HeatTables::share_bits - spare_bits + 8;
  const Words wanted = hn::Mul(hn::ShiftRight<spare_bits>(gain), response);
  const Words goal = hn::Add(hn::ShiftLeft<fraction_bits>(heat), wanted);
  const Words one = hn::Set(wide, ebbs ? 1 << fraction_bits : 0);
  const Words change = hn::Sub(wanted, hn::Max(hn::Neg(one), hn::Min(goal, one)));
  const Words toward_zero = hn::And(hn::BroadcastSignBit(change), hn::Set(wide, (1 << fraction_bits) - 1));
  return hn::Add(heat, hn::ShiftRight<fraction_bits>(hn::Add(change, toward_zero)));
}

/// The values of a cell and then of its six neighbours, or what each is multiplied by.
using Terms = std::array<Heats, faces.size() + 1>;

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128 || !HWY_ARCH_X86
HWY_INLINE Heats after_step(const Terms& values, const Terms& factors, Heats response, bool ebbs) {
  const auto as_array = [](Heats vector) {
    std::array<Heat, heat_lanes> each{};
    hn::StoreU(vector, heats, each.data());
    return each;
  };
  using WideTag = hn::CappedTag<std::int32_t, heat_lanes>;
  constexpr WideTag wide;
  constexpr hn::Rebind<Heat, WideTag> narrow;
  std::array<Heat, heat_lanes> after{};
  for (int at = 0; at < heat_lanes; at += hn::MaxLanes(wide)) {
    const auto part = [&](Heats vector) {
      return hn::PromoteTo(wide, hn::LoadU(narrow, as_array(vector).data() + at));
    };
    auto gain = hn::Zero(wide);
    for (std::size_t i = 0; i < values.size(); ++i) gain = hn::Add(gain, hn::Mul(part(values[i]), part(factors[i])));
    hn::StoreU(hn::DemoteTo(narrow, after_gain(wide, part(values[0]), gain, part(response), ebbs)), narrow, &after[at]);
  }
  return hn::LoadU(heats, after.data());
}
#else
/// x86 multiplies and adds two terms in one instruction, and packing undoes the order that interleaving gives.
HWY_INLINE Heats after_step(const Terms& values, const Terms& factors, Heats response, bool ebbs) {
  constexpr hn::RepartitionToWide<HeatTag> wide;
  const Heats zero = hn::Zero(heats);
  const auto half = [&](auto pair) HWY_ATTR {
    auto gain = hn::Zero(wide), unused = hn::Zero(wide);
    const Heats own = pair(zero, values[0]);
    gain = hn::ReorderWidenMulAccumulate(wide, own, pair(zero, factors[0]), gain, unused);
#pragma GCC unroll 3
    for (std::size_t i = 1; i < values.size(); i += 2) {
      gain = hn::ReorderWidenMulAccumulate(wide, pair(values[i], values[i + 1]), pair(factors[i], factors[i + 1]), gain,
                                           unused);
    }
    return after_gain(wide, hn::ShiftRight<16>(hn::BitCast(wide, own)), gain, hn::BitCast(wide, pair(response, zero)),
                      ebbs);
  };
  return hn::ReorderDemote2To(heats, half([](Heats a, Heats b) HWY_ATTR { return hn::InterleaveLower(heats, a, b); }),
                              half([](Heats a, Heats b) HWY_ATTR { return hn::InterleaveUpper(heats, a, b); }));
}
#endif

inline void conduct(const std::array<const HeatLayer*, 3>& layers, const std::uint8_t* materials,
                    const HeatTables& tables, HeatPlanes& after) {
  std::array<std::uint8_t, layer_cells> cooling, response;
  look_up_layer(tables.cooling, tables, materials, cooling);
  look_up_layer(tables.response, tables, materials, response);
  const HeatLayer& here = *layers[1];
  const std::array<std::pair<const HeatLayer*, int>, faces.size()> neighbours{
      {{layers[0], 0}, {layers[2], 0}, {&here, -1}, {&here, 1}, {&here, -HeatLayer::width}, {&here, HeatLayer::width}}};
  const bool ebbs = tables.ebbs;
  std::array<Heat, layer_cells> heat;
  for (int spot = 0; spot < layer_cells; spot += heat_lanes) {
    const int at = HeatLayer::index(within_chunk(spot), chunk_index(spot));
    const Heats conductivity = hn::LoadU(heats, &here.conductivity[at]);
    // Highway's vectors can be made only in code of their own instruction set, which an array's constructor is not.
    const Heats zero = hn::Zero(heats);
    Terms values{zero, zero, zero, zero, zero, zero, zero}, factors = values;
    values[0] = hn::LoadU(heats, &here.heat[at]);
    factors[0] = hn::Neg(load_widened(&cooling[spot]));
#pragma GCC unroll 6
    for (std::size_t i = 0; i < neighbours.size(); ++i) {
      const auto [layer, step] = neighbours[i];
      values[i + 1] = hn::LoadU(heats, &layer->heat[at + step]);
      factors[i + 1] = hn::Min(conductivity, hn::LoadU(heats, &layer->conductivity[at + step]));
      factors[0] = hn::Sub(factors[0], factors[i + 1]);
    }
    const Heats responses = load_widened(&response[spot]);
    const Heats result = after_step(values, factors, responses, ebbs);
    hn::StoreU(hn::IfThenElse(hn::Eq(responses, hn::Zero(heats)), values[0], result), heats, &heat[spot]);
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
