#pragma once

#include "sim/grid/column.hpp"

namespace cairn::sim {

/// A column's cells as stretches of one spot that are alike. Rows are compared many cells at a time, so rock, sky and
/// walls cost little however many layers they cross. Heights count from the world's floor.
class Strata {
 public:
  struct Stratum {
    MaterialId material;
    std::uint8_t level, burn;
    std::int16_t low, high;
  };

  Strata(const Column& column, int floor, int ceiling);

  /// `wanted` has a bit for each x.
  void read_row(int z, std::uint32_t wanted);
  /// From the bottom, for a spot that was wanted of the last row.
  template <class Visit>
  void for_each(int spot, Visit visit) const {
    const Band* band = bands_.data();
    const auto end_below = [&](const Band* next) {
      visit(Stratum{band->materials[spot], band->levels[spot], band->burns[spot], band->low,
                    static_cast<std::int16_t>(next->low - 1)});
      band = next;
    };
    for (std::size_t word = 0; word < starts_.size(); ++word)
      for_each_bit(starts_[word][within_chunk(spot)], [&](int at) { end_below(&bands_[word * chunk_edge + at]); });
    end_below(&bands_.back());
  }

 private:
  /// Layers that are alike at every spot.
  struct Band {
    const std::uint8_t *materials, *levels, *burns;
    std::int16_t low;
  };

  std::vector<Band> bands_;  ///< The last only marks the ceiling.
  std::vector<std::array<std::uint32_t, chunk_edge>>
      starts_;  ///< By x, a bit for each band that differs from the last.
};

}  // namespace cairn::sim
