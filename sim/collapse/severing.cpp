// Floods the fixed blocks from around what was removed, a chunk's rows of bits at a time and the lowest chunk first. A
// flood ends as soon as it meets anything that might hold it, which in ordinary ground is straight below.
#include "sim/collapse/severing.hpp"

#include <set>

#include "sim/bodies/cells/lifting.hpp"
#include "sim/bodies/system/roster.hpp"
#include "sim/tick/layers.hpp"

namespace cairn::sim {
namespace {

/// Fewer blocks seldom hold much, and what is smaller is soon analysed.
constexpr std::uint64_t fewest_removed = 256;
constexpr int smallest_piece = 1 << 15;
/// Of chunks, in a tick. What that leaves is found by the analysis.
constexpr int most_fills = 1024;

/// Spreads bits along the stretches of a row that they are in.
std::uint32_t spread(std::uint32_t bits, std::uint32_t row) {
  for (std::uint32_t step = 1, rising = row, falling = row; step < chunk_edge; step *= 2) {
    bits |= (bits << step & rising) | (bits >> step & falling);
    rising &= rising << step;
    falling &= falling >> step;
  }
  return bits;
}

class Flooding {
 public:
  explicit Flooding(const Tick& tick) : tick_(tick) {}

  /// Adds the large pieces that nothing holds, and that have a block in these layers.
  void search(const ChunkLayers& layers, std::vector<CellSet>& pieces) {
    for_each_bit(layers.layers, [&](int y) {
      while (fills_ < most_fills) {
        const Footprint& left = blocks_of(layers.chunk).unseen[y];
        if (!left.any()) return;
        CellSet piece;
        piece[layers.chunk][y].add(left.first());
        if (flood(piece) && size_of(piece) >= smallest_piece) pieces.push_back(std::move(piece));
      }
    });
  }

 private:
  struct Blocks {
    ChunkMask fixed{}, unseen{};
    ChunkMask held{};  ///< By an anchor, the floor or powder, or as an earlier flood has shown.
  };

  static int size_of(const CellSet& cells) {
    int count = 0;
    for (const auto& entry : cells) {
      for (const Footprint& layer : entry.second) count += layer.count();
    }
    return count;
  }

  Blocks& blocks_of(ChunkPos pos) {
    const auto [entry, is_new] = chunks_.try_emplace(pos);
    Blocks& blocks = entry->second;
    const World& world = tick_.world;
    if (!is_new || !world.bounds().reaches(pos)) return blocks;
    const Kernels& kernels = tick_.kernels;
    const auto fixed_in = [&](const Chunk& chunk, int y) {
      return kernels.find(chunk.layer(material_plane, y), first_solid, outside) &=
             find_blocks(kernels, chunk, y, BlockState::fixed);
    };
    const Chunk& chunk = world.chunk(pos);
    for (int y = 0; y < chunk_edge; ++y) {
      if (chunk.is_zero(material_plane, y)) continue;
      blocks.fixed[y] = blocks.unseen[y] = fixed_in(chunk, y);
      const Chunk& lower = y > 0 ? chunk : world.chunk({pos.x, pos.y - 1, pos.z});
      const int under = within_chunk(y - 1);
      blocks.held[y] = kernels.find(lower.layer(material_plane, under), world.materials().first_powder(), outside) -=
          fixed_in(lower, under);
      blocks.held[y] |= find_anchors(tick_, chunk, y);
      if (corner_of(pos).y + y == world.bounds().low.y) blocks.held[y] = Footprint::whole();
    }
    return blocks;
  }

  /// Grows the cells to all that they are joined to within their chunk.
  static void fill(ChunkMask& cells, const ChunkMask& fixed) {
    for (int sweep = 0, has_grown = 1; std::exchange(has_grown, 0) != 0; ++sweep) {
      for (int i = 0; i < layer_cells; ++i) {
        const int place = sweep % 2 == 0 ? layer_cells - 1 - i : i, y = chunk_index(place), z = within_chunk(place);
        const std::uint32_t row = fixed[y].rows[z], before = cells[y].rows[z];
        const std::uint32_t near = before | cells[std::max(y - 1, 0)].rows[z] |
                                   cells[std::min(y + 1, chunk_last)].rows[z] | cells[y].rows[std::max(z - 1, 0)] |
                                   cells[y].rows[std::min(z + 1, chunk_last)];
        if ((near & row) == 0 || before == row || ((near & row) == before && sweep > 0)) continue;
        cells[y].rows[z] = (near & row) == row ? row : spread(near & row, row);
        has_grown |= cells[y].rows[z] != before ? 1 : 0;
      }
    }
  }

  /// Carries cells over one face of their chunk. Returns whether that reached any more.
  bool cross(CellSet& piece, ChunkPos from, ChunkPos to, CellPos face) {
    const ChunkMask& cells = piece[from];
    ChunkMask arriving{};
    std::uint32_t any = 0;
    const auto first = [](int step) { return step > 0 ? chunk_last : 0; };
    const auto last = [](int step) { return step < 0 ? 0 : chunk_last; };
    for (int y = first(face.y); y <= last(face.y); ++y) {
      for (int z = first(face.z); z <= last(face.z); ++z) {
        const std::uint32_t row = cells[y].rows[z];
        any |= arriving[within_chunk(y + face.y)].rows[within_chunk(z + face.z)] = face.x > 0   ? row >> chunk_last
                                                                                   : face.x < 0 ? row << chunk_last
                                                                                                : row;
      }
    }
    if (any == 0) return false;
    const Blocks& blocks = blocks_of(to);
    ChunkMask& there = piece[to];
    bool is_more = false;
    for (int y = 0; y < chunk_edge; ++y) {
      is_more |= ((arriving[y] &= blocks.fixed[y]) -= there[y]).any();
      there[y] |= arriving[y];
    }
    return is_more;
  }

  /// Returns whether it has found the whole of a piece, and nothing that holds it.
  bool flood(CellSet& piece) {
    const auto lowest_first = [](ChunkPos a, ChunkPos b) { return std::pair(a.y, a) < std::pair(b.y, b); };
    std::set<ChunkPos, decltype(lowest_first)> due{piece.begin()->first};
    bool is_held = false;
    while (!due.empty() && !is_held) {
      const ChunkPos pos = due.extract(due.begin()).value();
      const Blocks& blocks = blocks_of(pos);
      fill(piece[pos], blocks.fixed);
      is_held = ++fills_ >= most_fills;
      for (int y = 0; y < chunk_edge; ++y) is_held |= (Footprint(piece[pos][y]) &= blocks.held[y]).any();
      for (const CellPos face : faces) {
        const ChunkPos next{pos.x + face.x, pos.y + face.y, pos.z + face.z};
        if (!is_held && cross(piece, pos, next, face)) due.insert(next);
      }
    }
    for (const auto& [pos, cells] : piece) {
      Blocks& blocks = blocks_of(pos);
      for (int y = 0; y < chunk_edge; ++y) {
        blocks.unseen[y] -= cells[y];
        if (is_held) blocks.held[y] |= cells[y];
      }
    }
    return !is_held;
  }

  const Tick& tick_;
  std::map<ChunkPos, Blocks> chunks_;
  int fills_ = 0;
};

}  // namespace

void Severing::notice(const World&, const Changes& changes) {
  std::uint64_t removed = 0;
  for (const auto& [material, turnover] : changes.tally.entries()) removed += is_solid(material) ? turnover.removed : 0;
  if (!collapses_ || removed < fewest_removed) return;
  for (const ChunkChange& change : changes.chunks) {
    if (change.solids != 0) changed_.push_back({change.chunk, change.solids});
  }
}

void Severing::step(const Tick& tick) {
  if (changed_.empty()) return;
  Flooding flooding(tick);
  std::vector<CellSet> pieces;
  for (const ChunkLayers& layers : with_neighbours(tick.world, std::exchange(changed_, {})))
    flooding.search(layers, pieces);
  for (CellSet& piece : pieces)
    set_loose(tick, rigid::lift(tick, std::move(piece), {}, BlockState::fixed, true), Event::Kind::came_loose);
}

}  // namespace cairn::sim
