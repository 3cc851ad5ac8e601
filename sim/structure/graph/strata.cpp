#include "sim/structure/graph/strata.hpp"

#include "core/cell_words.hpp"

namespace cairn::sim {

Strata::Strata(const Column& column, int floor, int ceiling) {
  bands_.reserve(2 * chunk_edge);
  for (int y = floor; y <= ceiling; ++y) {
    const Chunk& chunk = column.chunk(chunk_index(y));
    const auto& planes = chunk.layers(within_chunk(y));
    const Band band{planes[material_plane], planes[level_plane], planes[burn_plane],
                    static_cast<std::int16_t>(y - floor)};
    if (bands_.empty() || bands_.back().materials != band.materials || bands_.back().levels != band.levels ||
        bands_.back().burns != band.burns)
      bands_.push_back(band);
    if (&chunk == &Chunk::blank()) y |= chunk_last;
  }
  bands_.push_back({nullptr, nullptr, nullptr, static_cast<std::int16_t>(ceiling - floor + 1)});
}

void Strata::read_row(int z, std::uint32_t wanted) {
  starts_.assign((bands_.size() + chunk_last) / chunk_edge, {});
  for (int x = 0; x < chunk_edge; x += word_cells) {
    const std::uint32_t wanted_here = wanted >> x & 0xff;
    if (wanted_here == 0) continue;
    const auto words_of = [at = z * chunk_edge + x](const Band& band) {
      return std::array{word_at(band.materials + at), word_at(band.levels + at), word_at(band.burns + at)};
    };
    auto below = words_of(bands_[0]);
    for (int i = 1; i + 1 < std::ssize(bands_); ++i) {
      const auto own = words_of(bands_[i]);
      const CellWord difference = (own[0] ^ below[0]) | (own[1] ^ below[1]) | (own[2] ^ below[2]);
      below = own;
      for_each_bit(cells_not_zero(difference) & wanted_here,
                   [&](int at) { starts_[chunk_index(i)][x + at] |= bit(within_chunk(i)); });
    }
  }
}

}  // namespace cairn::sim
