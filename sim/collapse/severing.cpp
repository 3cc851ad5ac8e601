// Floods the fixed blocks from around what was removed, a chunk's rows of bits at a time and the lowest chunk first. A
// flood ends as soon as it meets anything that might hold it, which in ordinary ground is straight below.
#include "sim/collapse/severing.hpp"

#include <set>

#include "sim/bodies/cells/lifting.hpp"
#include "sim/bodies/system/roster.hpp"
#include "sim/grid/flooding.hpp"
#include "sim/tick/layers.hpp"

namespace cairn::sim {
namespace {

/// Fewer blocks seldom hold much, and what is smaller is soon analysed.
constexpr std::uint64_t fewest_removed = 256;
constexpr int smallest_piece = 1 << 15;
/// Of chunks, in a tick, by floods that find no large piece. One that does has saved more than it cost. What that
/// leaves is found by the analysis.
constexpr int most_fills = 1024;

class Flooding {
 public:
  explicit Flooding(const Tick& tick) : tick_(tick) {}

  /// Adds the large pieces that nothing holds, and that have a block in these layers.
  void search(const ChunkLayers& layers, std::vector<CellSet>& pieces) {
    for_each_bit(layers.layers, [&](int y) {
      while (fills_ < most_fills) {
        const Footprint& left = blocks_of(layers.chunk).unseen[y];
        if (!left.any()) return;
        const int before = fills_;
        if (flood_from(layers.chunk, y, left.first()) < smallest_piece) continue;
        pieces.push_back(found());
        fills_ = before;
      }
    });
  }

 private:
  struct Blocks {
    ChunkMask fixed{}, unseen{};
    ChunkMask held{};                ///< By an anchor, the floor or powder, or as an earlier flood has shown.
    ChunkMask piece{};               ///< What the last flood has reached...
    LayerMask reached = 0, due = 0;  ///< ...in these layers, and those from which it has yet to go on.
  };

  [[nodiscard]] CellSet found() const {
    CellSet cells;
    for (const auto& [pos, blocks] : reached_) cells[pos] = blocks->piece;
    return cells;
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
      if (!blocks.fixed[y].any()) continue;
      const Chunk& lower = y > 0 ? chunk : world.chunk({pos.x, pos.y - 1, pos.z});
      const int under = within_chunk(y - 1);
      blocks.held[y] = kernels.find(lower.layer(material_plane, under), world.materials().first_powder(), outside) -=
          y > 0 ? blocks.fixed[under] : fixed_in(lower, under);
      blocks.held[y] |= find_anchors(tick_, chunk, y);
      if (corner_of(pos).y + y == world.bounds().low.y) blocks.held[y] = Footprint::whole();
    }
    return blocks;
  }

  void add(ChunkPos pos, Blocks& blocks, LayerMask layers) {
    if (blocks.reached == 0) reached_.emplace_back(pos, &blocks);
    blocks.reached |= layers;
    blocks.due |= layers;
  }

  /// Carries cells over one face of their chunk. Returns whether that reached any more.
  bool cross(const Blocks& from, ChunkPos to, CellPos face) {
    const auto end_toward = [](int step) { return step > 0 ? bit(chunk_last) : step < 0 ? bit(0) : all_layers; };
    Blocks* there = nullptr;
    LayerMask grown = 0;
    for_each_bit(from.reached & end_toward(face.y), [&](int y) {
      if ((from.piece[y].any_row() & end_toward(face.x)) == 0) return;
      const int next_y = within_chunk(y + face.y);
      for_each_bit(end_toward(face.z), [&](int z) {
        const std::uint32_t leaving = std::rotl(from.piece[y].rows[z] & end_toward(face.x), face.x);
        if (leaving == 0) return;
        if (there == nullptr) there = &blocks_of(to);
        std::uint32_t& row = there->piece[next_y].rows[within_chunk(z + face.z)];
        const std::uint32_t more = leaving & there->fixed[next_y].rows[within_chunk(z + face.z)] & ~row;
        row |= more;
        grown |= more != 0 ? bit(next_y) : 0;
      });
    });
    if (grown != 0) add(to, *there, grown);
    return grown != 0;
  }

  /// Returns the size of the piece, or 0 if something might hold it.
  int flood_from(ChunkPos chunk, int first_y, int spot) {
    for (const auto& entry : reached_) {
      Blocks& blocks = *entry.second;
      for_each_bit(std::exchange(blocks.reached, 0), [&](int y) { blocks.piece[y] = {}; });
      blocks.due = 0;
    }
    reached_.clear();
    add(chunk, blocks_of(chunk), bit(first_y));
    reached_.front().second->piece[first_y].add(spot);

    const auto lowest_first = [](ChunkPos a, ChunkPos b) { return std::pair(a.y, a) < std::pair(b.y, b); };
    std::set<ChunkPos, decltype(lowest_first)> due{chunk};
    bool is_held = false;
    while (!due.empty() && !is_held) {
      const ChunkPos pos = due.extract(due.begin()).value();
      Blocks& blocks = blocks_of(pos);
      const LayerMask grown = flood(blocks.piece, blocks.fixed, std::exchange(blocks.due, 0));
      blocks.reached |= grown;
      is_held = ++fills_ >= most_fills;
      for_each_bit(grown, [&](int y) { is_held |= (Footprint(blocks.piece[y]) &= blocks.held[y]).any(); });
      for (const CellPos face : faces) {
        const ChunkPos next{pos.x + face.x, pos.y + face.y, pos.z + face.z};
        if (!is_held && cross(blocks, next, face)) due.insert(next);
      }
    }
    int size = 0;
    for (const auto& entry : reached_) {
      Blocks& blocks = *entry.second;
      for_each_bit(blocks.reached, [&](int y) {
        blocks.unseen[y] -= blocks.piece[y];
        if (is_held) blocks.held[y] |= blocks.piece[y];
        if (!is_held) size += blocks.piece[y].count();
      });
    }
    return size;
  }

  const Tick& tick_;
  std::map<ChunkPos, Blocks> chunks_;
  std::vector<std::pair<ChunkPos, Blocks*>> reached_;  ///< By the last flood.
  int fills_ = 0;
};

}  // namespace

Severing::Severing(const Scene& scene) {
  for (const MaterialId id : scene.materials.ids()) {
    if (scene.collapse && is_solid(id) && !scene.materials[id].anchor) falling_.seek(id);
  }
}

void Severing::notice(const World&, const Changes& changes) {
  falling_.notice(changes);
  std::uint64_t removed = 0;
  for (const auto& [material, turnover] : changes.tally.entries()) removed += is_solid(material) ? turnover.removed : 0;
  if (removed < fewest_removed) return;
  for (const ChunkChange& change : changes.chunks) {
    if (change.solids != 0) changed_.push_back({change.chunk, change.solids});
  }
}

void Severing::step(const Tick& tick) {
  if (falling_.placed().empty()) changed_.clear();
  if (changed_.empty()) return;
  Flooding flooding(tick);
  std::vector<CellSet> pieces;
  for (const ChunkLayers& layers : with_neighbours(tick.world, std::exchange(changed_, {})))
    flooding.search(layers, pieces);
  for (CellSet& piece : pieces)
    set_loose(tick, rigid::lift(tick, std::move(piece), {}, BlockState::fixed, true), Event::Kind::came_loose);
}

}  // namespace cairn::sim
