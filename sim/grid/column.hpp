#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "core/chunk.hpp"
#include "sim/grid/changes.hpp"
#include "sim/materials/materials.hpp"
#include "sim/parallel/workers.hpp"

namespace cairn::sim {

/// A cell whose material changed, or that caught fire.
struct Rewrite {
  CellPos pos;
  Cell old, cell;
};

/// Which of those a column keeps a list of. Kernels write past it.
enum class Logging : std::uint8_t { none, blocks, all };

/// The chunks that lie above one another, and a record of what was written to them. A column is the unit of
/// ownership: within a parallel loop, one task at most writes to it.
class Column {
 public:
  Column(ColumnPos pos, const Box& world_bounds, const Materials& materials);

  [[nodiscard]] ColumnPos pos() const { return pos_; }
  [[nodiscard]] int lowest_chunk() const { return lowest_chunk_; }
  [[nodiscard]] int highest_chunk() const { return lowest_chunk_ + static_cast<int>(slots_.size()) - 1; }

  [[nodiscard]] const Chunk& chunk(int chunk_y) const { return *slots_[chunk_y - lowest_chunk_].readable; }
  [[nodiscard]] const std::uint8_t* layer(Plane plane, int y) const {
    return chunk(chunk_index(y)).layer(plane, within_chunk(y));
  }
  [[nodiscard]] Cell at(int spot, int y) const { return chunk(chunk_index(y)).at(spot, within_chunk(y)); }
  [[nodiscard]] MaterialId material(int spot, int y) const { return layer(material_plane, y)[spot]; }

  /// Makes or destroys matter, and enters that in the tally.
  void set(int spot, int y, Cell cell);
  /// As `set`, unless the cell is no longer as expected.
  void set_if(int spot, int y, Cell expected, Cell cell);
  /// One end of a move. It is not tallied, so a move that loses matter unbalances the ledger.
  void shift(int spot, int y, Cell cell);
  /// The same for some cells of one layer, which must all be as `old`.
  void shift(int y, const Footprint& cells, Cell old, Cell cell);
  void fill(const Box& box, Cell cell);
  /// As `set`, for some cells of one layer.
  void fill(int y, const Footprint& cells, Cell cell) { overwrite(y, cells, cell, true); }
  /// As `shift`, for some cells of one layer, whatever they hold.
  void shift(int y, const Footprint& cells, Cell cell) { overwrite(y, cells, cell, false); }

  /// Trades a whole chunk for another. As with `shift`, nothing is tallied.
  void exchange(int chunk_y, Chunk& cells);

  /// For kernels, which write whole layers and then say what they changed.
  Chunk& writable_chunk(int chunk_y) {
    assert_writable(chunk_y);
    Slot& slot = slots_[chunk_y - lowest_chunk_];
    if (!slot.owned) slot.make_writable();
    return *slot.owned;
  }
  void note_layer(int y, Part part, RowMask rows) {
    ChunkChange& change = slot_of(y).change;
    change.layers_by_part[part] |= bit(within_chunk(y));
    change.rows |= rows;
  }
  /// See ChunkChange::surfaces.
  void note_surfaces(int y, RowMask rows) {
    slot_of(y).change.surfaces |= bit(within_chunk(y));
    slot_of(y).change.rows |= rows;
  }
  void note_conducted(int y) { slot_of(y).conducted |= bit(within_chunk(y)); }
  /// For verdicts, which are saved and hashed, but which no system need hear of.
  void note_judged(int y) { slot_of(y).judged = true; }
  Tally& tally() { return tally_; }
  void note_weights(const WeightChange& change) {
    assert_writable(lowest_chunk_);
    weights_ |= change;
  }
  void note_cells(std::uint64_t count) { changed_cells_ += count; }
  /// Notes the layers and the count of some cells that changed. `warm` says whether one is off the ambient temperature.
  void note_changed(int y, const Footprint& cells, bool warm);
  /// All that there is to note when only the material of some cells changed, between air, powders and solids.
  void note_conversion(int y, const Footprint& cells, MaterialId from, MaterialId to);

  void pack();
  /// As of the last collection of changes.
  [[nodiscard]] std::size_t bytes() const { return sizeof(Column) + slots_.size() * sizeof(Slot) + chunk_bytes_; }

 private:
  friend class ColumnStore;
  friend class World;

  struct Slot {
    std::unique_ptr<Chunk> owned;
    const Chunk* readable = &Chunk::blank();
    ChunkChange change;
    LayerMask conducted = 0;
    std::uint64_t hash = 0;
    std::uint64_t generated_checksum = 0;
    std::optional<std::uint64_t> checksum;  ///< Of the planes that clients are sent, if it has been asked for.
    bool hash_is_stale = false;
    bool unsaved = false;
    bool judged = false;

    void hold(std::unique_ptr<Chunk> cells) {
      owned = std::move(cells);
      readable = owned.get();
      checksum.reset();
    }
    void make_writable();
  };

  /// What the change of a cell must be noted as.
  struct Effect {
    bool on_solids, on_blocks, on_liquid;
  };

  void assert_writable(int chunk_y) {
    if (assertions_on) check_writer(chunk_y);
  }
  void check_writer(int chunk_y);
  Slot& slot_of(int y) { return slots_[chunk_index(y) - lowest_chunk_]; }
  void note_solids(int y, std::uint32_t xs) {
    slot_of(y).change.solids |= bit(within_chunk(y));
    slot_of(y).change.solid_xs |= xs;
  }
  /// Anything in the layer may have changed, and its solids and powders at these spots.
  void note_remade(int y, const Footprint& blocks);
  void overwrite(int y, Footprint cells, Cell cell, bool is_tallied);
  void tally_change(Cell old, Cell cell, int times);
  void replace(int spot, int y, Cell old, Cell cell);
  [[nodiscard]] bool is_logged(Cell old, Cell cell) const;
  [[nodiscard]] Effect effect_of(Cell old, Cell cell) const;
  void collect_changes(Changes& changes, std::vector<ChunkPos>& stale_hashes, std::vector<ChunkPos>& unsaved);
  /// Returns by how many bytes it has grown.
  std::ptrdiff_t recount();

  ColumnPos pos_;
  int lowest_chunk_;
  const Materials& materials_;
  std::vector<Slot> slots_;
  WeightChange weights_;
  std::uint64_t changed_cells_ = 0;
  std::size_t chunk_bytes_ = 0;
  std::bitset<256> placed_;
  Tally tally_;
  std::vector<Rewrite> rewrites_;
  Logging logging_ = Logging::none;
  bool warm_ = false;
  bool changed_in_memory_ = false;
  // Kept only for assertions.
  bool is_open_ = false;
  std::atomic<Workers::TaskId> writer_{};
};

}  // namespace cairn::sim
