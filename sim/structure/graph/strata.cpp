#include "sim/structure/graph/strata.hpp"

#include <cstring>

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
  using Word = std::uint64_t;
  static_assert(std::endian::native == std::endian::little);
  constexpr Word low_bits = 0x7f7f7f7f7f7f7f7fU, gathering_top_bits = 0x0002040810204081U;
  starts_.assign((bands_.size() + chunk_last) / chunk_edge, {});
  for (int x = 0; x < chunk_edge; x += sizeof(Word)) {
    const std::uint32_t wanted_here = wanted >> x & 0xff;
    if (wanted_here == 0) continue;
    const auto word_of = [at = z * chunk_edge + x](const std::uint8_t* layer) {
      Word word = 0;
      std::memcpy(&word, layer + at, sizeof word);
      return word;
    };
    std::array<Word, 3> below{word_of(bands_[0].materials), word_of(bands_[0].levels), word_of(bands_[0].burns)};
    for (int i = 1; i + 1 < std::ssize(bands_); ++i) {
      const std::array own{word_of(bands_[i].materials), word_of(bands_[i].levels), word_of(bands_[i].burns)};
      const Word difference = (own[0] ^ below[0]) | (own[1] ^ below[1]) | (own[2] ^ below[2]);
      below = own;
      const Word differing = (((difference & low_bits) + low_bits) | difference) & ~low_bits;
      for_each_bit(differing * gathering_top_bits >> 56 & wanted_here,
                   [&](int at) { starts_[chunk_index(i)][x + at] |= bit(within_chunk(i)); });
    }
  }
}

}  // namespace cairn::sim
