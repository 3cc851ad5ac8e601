// Moving liquid changes a few cells in each of many layers, each by its own amount, which leaves a general compressor
// nothing to repeat. But both ends hold the chunk, and so know where a change is likely: at surfaces, and under what
// falls. So each change is coded as a few answers of yes or no, whose odds are learnt by what is around the cell.
//
// One walk serves both ways. client/python/src/cairn/compact.py defines it, and the TypeScript client has it too.
#include "proto/compact_delta.hpp"

#include <algorithm>
#include <cstring>

#include "proto/chunk_codec.hpp"
#include "proto/range_coder.hpp"

namespace cairn::proto {
namespace {

using sim::bit;
using sim::chunk_edge;
using sim::layer_cells;

/// A cell's four bytes, with plane 0 lowest.
using Word = std::uint32_t;
using Layer = std::array<std::uint8_t, layer_cells>;
using Rows = std::array<std::uint32_t, chunk_edge>;

enum Fill : std::uint8_t { empty, partial, full, block };

constexpr Word level_bits = 0xff00;
constexpr int level_of(Word cell) { return static_cast<int>((cell & level_bits) >> 8); }
constexpr Word look_of(Word cell) { return cell & ~level_bits; }

Word word_at(const sim::Chunk& chunk, int spot, int y) {
  const auto& planes = chunk.layers(y);
  return planes[0][spot] | planes[1][spot] << 8 | planes[2][spot] << 16 | Word{planes[3][spot]} << 24;
}

constexpr std::uint8_t fill_of(std::uint8_t material, std::uint8_t level) {
  const std::uint8_t dry = material != 0 ? block : empty, wet = level == sim::full_level ? full : partial;
  return level == 0 ? dry : wet;
}

/// Beyond the chunk are blocks.
void find_fills(const sim::Chunk& chunk, int y, std::uint8_t* __restrict fills) {
  if (y < 0 || y >= chunk_edge) return std::fill(fills, fills + layer_cells, block);
  const std::uint8_t *materials = chunk.layer(sim::material_plane, y), *levels = chunk.layer(sim::level_plane, y);
  for (int spot = 0; spot < layer_cells; ++spot) fills[spot] = fill_of(materials[spot], levels[spot]);
}

/// From bytes that are 0 or 1.
Rows rows_of(const Layer& flags) {
  return sim::Footprint::of_all([&](int spot) { return flags[spot]; }).rows;
}

Rows find_changes(const sim::Chunk& before, const sim::Chunk& after, int y) {
  Layer differs{};
  bool any = false;
  for (const sim::Plane plane : sim::planes) {
    const std::uint8_t *from = before.layer(plane, y), *to = after.layer(plane, y);
    if (from == to || std::memcmp(from, to, layer_cells) == 0) continue;
    any = true;
    for (int spot = 0; spot < layer_cells; ++spot) differs[spot] |= from[spot] != to[spot] ? 1 : 0;
  }
  return any ? rows_of(differs) : Rows{};
}

/// The odds of each question, by its context.
struct Model {
  std::array<Odds, 2> layer;
  std::array<Odds, 8> row, surprise;
  std::array<Odds, 256> changed;
  std::array<Odds, 32> ripple, emptied, fallen, filled;
  std::array<Odds, 4> restyled, same_level;
  std::array<std::array<Odds, 256>, 4> bytes;  ///< By plane.
  std::array<Odds, 16> rises;
  std::array<std::array<Odds, 8>, 8> longer;
};

/// `Ends` has the coder. For an encoder it gives the answers, and for a decoder it takes the new cells.
template <class Ends>
class Walk {
 public:
  Walk(const sim::Chunk& before, Ends ends) : before_(before), ends_(ends) {}

  [[gnu::flatten]] void run() {
    bool follows = false;
    for (y_ = 0; y_ < chunk_edge; ++y_) {
      const bool has_changed = ask(model_.layer[follows ? 1 : 0], (ends_.layers() & bit(y_)) != 0);
      if (has_changed) {
        start_layer(follows);
        walk_layer();
      }
      follows = has_changed;
    }
    ends_.finish();
  }

 private:
  bool ask(Odds& odds, bool answer) {
    answer = ends_.coder.code(odds.chance(), answer);
    odds.learn(answer);
    return answer;
  }

  void start_layer(bool follows) {
    if (follows) {
      below_ = own_;
      own_ = above_;
    } else {
      find_fills(before_, y_ - 1, below_.data());
      find_fills(before_, y_, own_.data());
      changed_ = {};
    }
    find_fills(before_, y_ + 1, above_.data());
  }

  [[nodiscard]] Rows find_likely() const {
    Layer likely;
    for (int spot = 0; spot < layer_cells; ++spot) {
      const std::uint8_t own = own_[spot], above = above_[spot];
      const int is_at_a_surface = static_cast<int>(own != above) & static_cast<int>(std::max(own, above) != block);
      likely[spot] = static_cast<int>(own == partial) | is_at_a_surface;
    }
    return rows_of(likely);
  }

  void walk_layer() {
    const Rows likely = find_likely();
    std::uint32_t north = 0;
    bool was_surprised = false;
    for (int z = 0; z < chunk_edge; ++z) {
      const std::uint32_t under = changed_[z], truth = ends_.row(y_, z);
      std::uint32_t asked = likely[z] | under, found = 0;
      const int context = (likely[z] != 0 ? 1 : 0) + (under != 0 ? 2 : 0);
      if (ask(model_.row[context + (north != 0 ? 4 : 0)], truth != 0)) {
        was_surprised = ask(model_.surprise[context + (was_surprised ? 4 : 0)], (truth & ~asked) != 0);
        sim::for_each_bit(was_surprised ? UINT32_MAX : asked, [&](int x) {
          const int spot = z * chunk_edge + x;
          const unsigned is_under = under >> x & 1, is_beside = (north | found << 1) >> x & 1;
          Odds& odds =
              model_.changed[own_[spot] + 4 * above_[spot] + 16 * below_[spot] + 64 * is_under + 128 * is_beside];
          if (!ask(odds, (truth & bit(x)) != 0)) return;
          found |= bit(x);
          walk_cell(spot, is_under);
        });
      }
      changed_[z] = north = found;
    }
  }

  void walk_cell(int spot, unsigned is_under) {
    const Word old = word_at(before_, spot, y_), cell = code_cell(spot, old, is_under);
    rises_[margin + spot] += static_cast<std::int16_t>(level_of(cell) - level_of(old));
    own_[spot] = fill_of(static_cast<std::uint8_t>(cell), level_of(cell));
    if (cell != 0) last_look_ = look_of(cell);
    ends_.put(spot, y_, old ^ cell, cell);
  }

  Word code_cell(int spot, Word old, unsigned is_under) {
    const Word truth = ends_.cell(spot, y_);
    const int level = level_of(old);
    const unsigned context = own_[spot] + 4 * above_[spot] + 16 * is_under;
    const auto risen = [&](Word look) {
      return look | ((level + code_rise(spot, level, level_of(truth) - level)) << 8 & level_bits);
    };
    const bool is_ripple = look_of(truth) == look_of(old) && level_of(truth) % sim::full_level != 0;
    if (level != 0 && ask(model_.ripple[context], is_ripple)) return risen(look_of(old));
    if (old != 0 && ask(model_.emptied[context], truth == 0)) return 0;
    const Word above = y_ < sim::chunk_last ? word_at(before_, spot, y_ + 1) : 0;
    if (above != 0 && above != old && ask(model_.fallen[context], truth == above)) return above;

    Word look = old != 0 ? look_of(old) : level_of(above) != 0 ? look_of(above) : last_look_;
    if (ask(model_.restyled[own_[spot]], look_of(truth) != look)) look = code_look(look, truth);
    if (look != look_of(old) && ask(model_.same_level[own_[spot]], level_of(truth) == level)) return look | level << 8;
    if (level != sim::full_level && ask(model_.filled[context], level_of(truth) == sim::full_level))
      return look | level_bits;
    return risen(look);
  }

  Word code_look(Word guess, Word truth) {
    Word look = 0;
    for (const int plane : {0, 2, 3}) {
      const Word known = guess >> 8 * plane, more = (truth >> 8 * plane) - known;
      Word node = ask(model_.bytes[plane][0], (more & 0xff) != 0) ? 1 : 256;
      for (int place = 7; node < 256; --place)
        node = 2 * node + (ask(model_.bytes[plane][node], (more >> place & 1) != 0) ? 1 : 0);
      look |= ((known + node) & 0xff) << 8 * plane;
    }
    return look;
  }

  /// It is guessed from what the spots to the west and north have risen by.
  int code_rise(int spot, int level, int truth) {
    const int west = rises_[margin + spot - 1], north = rises_[margin + spot - chunk_edge], both = west + north;
    const bool is_in_a_stream = above_[spot] == partial || above_[spot] == full || below_[spot] < full;
    bool is_up = level == 0;
    if (level != 0 && level != sim::full_level) {
      const int context = (both > 0 ? 1 : 0) + (both < 0 ? 2 : 0) + (std::abs(both) > 4 ? 4 : 0);
      is_up = ask(model_.rises[context + (is_in_a_stream ? 8 : 0)], truth > 0);
    }
    const auto size = static_cast<unsigned>(std::abs(truth));
    const auto nearby = static_cast<unsigned>(std::abs(west) + std::abs(north));
    auto& longer = model_.longer[is_in_a_stream ? 7 : std::min<unsigned>(std::bit_width(nearby), 6)];
    int places = 0, found = 1;
    while (places < 7 && ask(longer[places], size >> (places + 1) != 0)) ++places;
    while (places-- > 0) found = 2 * found + (ends_.coder.code(Odds::even, (size >> places & 1) != 0) ? 1 : 0);
    return is_up ? found : -found;
  }

  static constexpr int margin = chunk_edge;

  const sim::Chunk& before_;
  Ends ends_;
  Model model_{};
  int y_ = 0;
  Layer below_{}, own_{}, above_{};  ///< Fills. Those of the cells that have been walked are the new ones.
  Rows changed_{};                   ///< In this layer as far as it has been walked, and beyond that in the one below.
  std::array<std::int16_t, margin + layer_cells> rises_{};  ///< By spot, in all layers so far.
  Word last_look_ = 0;
};

struct Encoding {
  RangeEncoder coder;
  const sim::Chunk& after;
  const std::array<Rows, chunk_edge>& changes;
  sim::LayerMask changed_layers;

  [[nodiscard]] sim::LayerMask layers() const { return changed_layers; }
  [[nodiscard]] std::uint32_t row(int y, int z) const { return changes[y][z]; }
  [[nodiscard]] Word cell(int spot, int y) const { return word_at(after, spot, y); }
  static void put(int /*spot*/, int /*y*/, Word /*differences*/, Word /*cell*/) {}
  void finish() { coder.finish(); }
};

struct Decoding {
  RangeDecoder coder;
  std::vector<CellChange>& changes;

  static sim::LayerMask layers() { return 0; }
  static std::uint32_t row(int /*y*/, int /*z*/) { return 0; }
  static Word cell(int /*spot*/, int /*y*/) { return 0; }
  void put(int spot, int y, Word differences, Word cell) {
    std::uint8_t planes = 0;
#pragma GCC unroll 4
    for (const sim::Plane plane : sim::planes) planes |= (differences >> 8 * plane & 0xff) != 0 ? bit(plane) : 0;
    changes.push_back({static_cast<std::uint16_t>(spot), static_cast<std::uint8_t>(y), planes, cell});
  }
  static void finish() {}
};

}  // namespace

std::optional<std::string> encode_compact_delta(const sim::Chunk& before, const sim::Chunk& after,
                                                sim::LayerMask layers, int most_cells) {
  std::array<Rows, chunk_edge> changes;
  sim::LayerMask changed = 0;
  int cells = 0;
  sim::for_each_bit(layers, [&](int y) {
    if (cells > most_cells) return;
    changes[y] = find_changes(before, after, y);
    for (const std::uint32_t row : changes[y]) {
      if (row == 0) continue;
      cells += std::popcount(row);
      changed |= bit(y);
    }
  });
  if (cells > most_cells) return std::nullopt;
  std::string delta;
  if (cells == 0) return delta;
  delta.reserve(cells + chunk_edge);
  delta.push_back(static_cast<char>(ChunkFormat::compact));
  Walk(before, Encoding{RangeEncoder(delta), after, changes, changed}).run();
  return delta;
}

bool is_compact(std::string_view delta) { return delta.starts_with(static_cast<char>(ChunkFormat::compact)); }

std::vector<CellChange> decode_compact_delta(std::string_view delta, const sim::Chunk& before) {
  std::vector<CellChange> changes;
  changes.reserve(std::min<std::size_t>(2 * delta.size(), most_compact_cells));
  Walk(before, Decoding{RangeDecoder(delta.substr(1)), changes}).run();
  return changes;
}

sim::LayerMask apply_changes(std::span<const CellChange> changes, sim::Chunk& chunk) {
  sim::LayerMask written = 0;
  for (const CellChange& change : changes) {
    written |= bit(change.y);
    sim::for_each_bit(change.planes, [&](int plane) {
      chunk.writable_layer(sim::planes[plane], change.y)[change.spot] = change.bytes >> 8 * plane;
    });
  }
  chunk.pack();
  return written;
}

}  // namespace cairn::proto
