// Counting neighbours, and looking the counts up in a rule's table.
#if defined(CAIRN_COUNTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_COUNTS_INL
#undef CAIRN_COUNTS_INL
#else
#define CAIRN_COUNTS_INL
#endif

#include "sim/kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::sim::HWY_NAMESPACE {

/// Adds 1 for each cell that is of one of the materials.
HWY_INLINE void add_hits(const WideLayer& layer, const std::vector<MaterialId>& materials, WideLayer& hits) {
  for (const MaterialId id : materials) {
    for (std::size_t at = 0; at < hits.cells.size(); at += lanes) {
      const Bytes minus_one = hn::VecFromMask(tag, hn::Eq(load(&layer.cells[at]), splat(id)));
      store(hn::Sub(load(&hits.cells[at]), minus_one), &hits.cells[at]);
    }
  }
}

/// Of a cell and those up to `reach` strides to either side.
HWY_INLINE Bytes sum_along(const std::uint8_t* middle, std::ptrdiff_t stride, int reach) {
  static_assert(WideLayer::margin == 2);
  Bytes sum = load(middle);
  if (reach > 0) sum = hn::Add(sum, hn::Add(load(middle - stride), load(middle + stride)));
  if (reach > 1) sum = hn::Add(sum, hn::Add(load(middle - 2 * stride), load(middle + 2 * stride)));
  return sum;
}

inline void count_neighbours(const WideLayers& layers, const NeighbourCount& which, Counts& counts) {
  constexpr int middle = WideLayer::margin;
  const CellPos reach = which.reach;
  WideLayer own{}, upright;
  add_hits(*layers[middle], which.materials, own);
  if (reach.y > 0) upright = own;
  for (int y = middle - reach.y; y <= middle + reach.y; ++y) {
    if (y != middle) add_hits(*layers.at(y), which.materials, upright);
  }
  const WideLayer& piles = reach.y > 0 ? upright : own;

  // A box is summed one axis at a time.
  WideLayer rows;
  for (int z = -reach.z; !which.faces_only && z < chunk_edge + reach.z; ++z) {
    for (int at = WideLayer::index(0, z); at < WideLayer::index(chunk_edge, z); at += lanes) {
      store(sum_along(&piles.cells[at], 1, reach.x), &rows.cells[at]);
    }
  }
  for (int spot = 0; spot < layer_cells; spot += lanes) {
    const int at = WideLayer::index(within_chunk(spot), chunk_index(spot));
    const Bytes self = load(&own.cells[at]);
    const auto beside = [&](int stride, int far) { return hn::Sub(sum_along(&own.cells[at], stride, far), self); };
    const Bytes sum = which.faces_only ? hn::Add(load(&piles.cells[at]),
                                                 hn::Add(beside(1, reach.x), beside(WideLayer::width, reach.z)))
                                       : sum_along(&rows.cells[at], WideLayer::width, reach.z);
    store(hn::Sub(sum, self), &counts[spot]);
  }
}

[[gnu::flatten]] inline Footprint find_listed(const std::uint8_t* layer, const FlowTables::Table& table, int pages) {
  const auto find = [&](int so_many) HWY_ATTR {
    return footprint_of({0, layer_cells}, [&](int at) HWY_ATTR {
      return hn::Not(hn::Eq(look_up(table, so_many, load_wide(layer + at)), hn::Zero(wide)));
    });
  };
  // The usual case, with no loop over the pages.
  return pages == 1 ? find(1) : find(pages);
}

inline void paint(std::uint8_t* layer, const Footprint& cells, std::uint8_t value) {
  for (int pair = 0; pair < layer_cells; pair += Rows::pair_cells) {
    std::uint64_t both = 0;
    std::memcpy(&both, &cells.rows[chunk_index(pair)], sizeof both);
    for (int at = 0; at < Rows::pair_cells; at += wide_lanes) {
      const std::uint64_t bits = both >> at & ~std::uint64_t{0} >> (Rows::pair_cells - wide_lanes);
      const WideMask chosen = hn::LoadMaskBits(wide, reinterpret_cast<const std::uint8_t*>(&bits));
      hn::StoreU(hn::IfThenElse(chosen, splat_wide(value), load_wide(layer + pair + at)), wide, layer + pair + at);
    }
  }
}

}  // namespace cairn::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
