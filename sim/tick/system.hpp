#pragma once

#include <vector>

#include "sim/tick/tick.hpp"

namespace cairn::sim {

/// Something that changes cells by itself. It hears of every change, and keeps its own list of where it may have work.
/// That list is only a saving: waking more must never alter what the rule does.
class System {
 public:
  System() = default;
  System(const System&) = delete;
  System& operator=(const System&) = delete;
  virtual ~System() = default;

  /// Rules may hear at the same time, on different threads.
  virtual void notice(const World& world, const Changes& changes) = 0;
  virtual void step(const Tick& tick) = 0;
  [[nodiscard]] virtual bool at_rest() const = 0;
  /// Adds the chunks that it will look at, in any order and perhaps more than once.
  virtual void list_awake(const World& world, std::vector<ChunkPos>& chunks) const = 0;

  // For a paged world, whose rules do not hear of what is at rest.
  /// Adds the columns that must be woken when a save is loaded.
  virtual void list_restless(const World& world, std::vector<ColumnPos>& columns) const {
    std::vector<ChunkPos> chunks;
    list_awake(world, chunks);
    for (const ChunkPos chunk : chunks) columns.push_back(chunk.column());
  }
  /// Something has changed near these chunks, which are at rest, and of which it may know nothing.
  virtual void meet(std::span<const ChunkPos>) {}
  /// It will `meet` the column's chunks again before they matter.
  virtual void unmeet(const World&, ColumnPos) {}
  /// The memory of what it caches: all of it, or that of one column.
  [[nodiscard]] virtual std::size_t bytes(std::optional<ColumnPos>) const { return 0; }
  /// A column has left memory, so what is cached of it should too.
  virtual void forget(const World&, ColumnPos) {}
};

/// Calls `visit(position, cell)` for each cell of a material in these layers.
template <class Visit>
void for_each_cell_of(const Tick& tick, const ChunkLayers& layers, MaterialId material, Visit visit) {
  const Chunk& chunk = tick.world.chunk(layers.chunk);
  for_each_bit(layers.layers, [&](int y) {
    tick.kernels.find(chunk.layer(material_plane, y), material, material).for_each_spot([&](int spot) {
      const CellPos pos = cell_at(layers.chunk.column(), spot, corner_of(layers.chunk).y + y);
      if (tick.world.bounds().contains(pos)) visit(pos, chunk.at(spot, y));
    });
  });
}

/// Calls `decide(layers, writes)` for each entry in parallel, and then applies the writes as if in order.
template <class Decide>
void decide_and_write(const Tick& tick, std::span<const ChunkLayers> awake, Decide decide) {
  const auto groups =
      tick.workers.gather_batches<ColumnWrites>(awake, batch_for(awake.size()), [&](auto batch, auto& out) {
        std::vector<CellWrite> writes;
        for (const ChunkLayers& entry : batch) decide(entry, writes);
        group_by_column(writes, out);
      });
  tick.world.apply(groups, tick.workers);
}

/// The changed layers, with all that share a face with them.
inline std::vector<ChunkLayers> with_neighbours(const World& world, const std::vector<ChunkLayers>& changed) {
  WakeList around;
  for (const ChunkLayers& change : changed)
    world.borders().for_each_around(change, [&](const ChunkLayers& near) { around.add(near.chunk, near.layers); });
  return around.take();
}

}  // namespace cairn::sim
