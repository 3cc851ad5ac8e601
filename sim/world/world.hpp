#pragma once

#include "core/wind.hpp"
#include "sim/grid/borders.hpp"
#include "sim/paging/snapshot.hpp"
#include "sim/world/currents.hpp"
#include "sim/world/focus.hpp"

namespace cairn::sim {

inline constexpr int widest_world = 1 << 20;
inline constexpr int tallest_world = 2048;

struct ChunkHash {
  ChunkPos chunk;
  std::uint64_t hash = 0;

  auto operator<=>(const ChunkHash&) const = default;
};

/// The cells, as a sparse map of columns. What is absent is air or, in a world with a generator, made on first need.
class World {
 public:
  /// Throws std::invalid_argument if the bounds pass the limits above, or the edges make no sense.
  World(const Box& bounds, Materials materials, const Edges& edges = {},
        std::shared_ptr<const Generator> generator = nullptr, std::shared_ptr<Swap> swap = nullptr);
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  [[nodiscard]] const Box& bounds() const { return borders_.bounds(); }
  [[nodiscard]] const Borders& borders() const { return borders_; }
  [[nodiscard]] const Materials& materials() const { return materials_; }
  [[nodiscard]] Wind wind() const { return wind_; }
  void set_wind(Wind wind) { wind_ = wind; }
  /// Null if nothing here moves.
  [[nodiscard]] const Currents* currents() const { return currents_; }
  void set_currents(const Currents* currents) { currents_ = currents; }
  [[nodiscard]] const Focus& focus() const { return focus_; }
  Focus& focus() { return focus_; }
  /// Null unless the world is made on demand.
  [[nodiscard]] const Generator* generator() const { return store_.generator(); }

  /// Null where there is only air.
  [[nodiscard]] const Column* find_column(ColumnPos pos) const {
    assert_within_reach(pos);
    return store_.find(pos);
  }
  [[nodiscard]] const Chunk& chunk(ChunkPos pos) const;
  /// Beyond the bounds, the material is `outside`.
  [[nodiscard]] Cell at(CellPos pos) const;
  /// It generates nothing, so it may say false of a blank chunk that is out of memory.
  [[nodiscard]] bool is_known_blank(ChunkPos pos) const;
  /// The chunks that may differ from what was generated, or else from air. In order.
  [[nodiscard]] std::vector<ChunkPos> filled_chunks() const;
  /// Their columns.
  [[nodiscard]] std::vector<const Column*> columns() const;
  /// Those that reach into a region and are not blank, in order. A generated world makes them all.
  [[nodiscard]] std::vector<ChunkPos> chunks_within(const Box& region) const;

  /// Makes a column ready to be written to until changes are next collected.
  Column& open_column(ColumnPos pos);
  void set(CellPos pos, Cell cell) { open_cell(pos).set(spot_of(pos.x, pos.z), pos.y, cell); }
  void shift(CellPos pos, Cell cell) { open_cell(pos).shift(spot_of(pos.x, pos.z), pos.y, cell); }
  /// Enters matter that is made or lost outside the cells, at or near a place.
  void tally(CellPos near, MaterialId material, std::int64_t amount) {
    open_cell(bounds().clamp(near)).tally().add(material, amount);
  }
  /// Trades whole chunks, which must overlap the bounds, for those in their places.
  void exchange(std::span<const ChunkCopy> chunks, Workers& workers);
  Changes collect_changes(Workers& workers);
  /// Has the writes from now on listed, until `take_rewrites`.
  void log_rewrites(Logging logging) { logging_ = logging; }
  /// Column by column, and in each in the order in which they were made.
  std::vector<Rewrite> take_rewrites();
  /// What was made and destroyed since changes were last collected.
  [[nodiscard]] Tally tallied() const;
  /// Each material that it has must keep its id and kind.
  void set_materials(Materials materials) { materials_ = std::move(materials); }
  /// For assertions: only these columns may be read or written, until it is called with none.
  void limit_reach(std::optional<ColumnMap<char>> columns) { reach_ = std::move(columns); }

  /// Of all cells as of the last collection. Costs only the chunks that changed since the last call. Those whose
  /// share of it differs from then are added to `differing`, in no order.
  std::uint64_t hash(Workers& workers, std::vector<ChunkHash>* differing = nullptr);
  /// That of Chunk, as of the last collection. It is kept, so two threads must not ask for the same chunk at once.
  [[nodiscard]] std::uint64_t checksum(ChunkPos pos) const;
  /// The chunks must be in order.
  std::vector<ChunkDiff> diffs(std::span<const ChunkPos> chunks, Workers& workers) const;
  /// Takes in chunks that were saved, and collects the changes. Throws std::invalid_argument if they do not belong.
  Changes load(std::vector<ChunkDiff> diffs, Workers& workers);
  /// The chunks that changed since the last call, in order.
  std::vector<ChunkPos> take_unsaved();
  /// There can be one at a time, good until `end_snapshot`. The chunks must be in order.
  const Snapshot& snapshot(std::vector<ChunkPos> chunks);
  [[nodiscard]] bool has_snapshot() const { return snapshot_ != nullptr; }
  /// Returns what is left of the snapshot. It is only good for freeing, which any thread may do.
  std::unique_ptr<Snapshot> end_snapshot();

  /// Which columns are in memory is no part of the state, so those who only read may load them too.
  [[nodiscard]] ColumnStore& store() const { return store_; }
  /// Readies a column for ColumnStore::drop, and returns false if it must stay.
  bool release(ColumnPos column);
  /// The memory that its cells take beyond what is generated, or would if none were evicted.
  [[nodiscard]] std::size_t built_bytes() const { return std::max<std::ptrdiff_t>(0, built_bytes_); }

 private:
  void assert_within_reach(ColumnPos pos) const {
    CAIRN_ASSERT(!reach_ || reach_->find(pos) != nullptr || !bounds().reaches(pos),
                 "a system keeps within its reach of the columns that it lists as pending");
  }
  Column& open_cell(CellPos pos) {
    CAIRN_ASSERT(bounds().contains(pos), "no cell is written beyond the world");
    return open_column(column_of(pos));
  }
  /// Null if its column is not in memory.
  [[nodiscard]] Column::Slot* find_slot(ChunkPos chunk) const;

  Borders borders_;
  Materials materials_;
  Wind wind_;
  const Currents* currents_ = nullptr;
  Focus focus_;
  mutable ColumnStore store_;
  ColumnMap<Column*> opened_;  ///< A flag in each column would cost the serial part of a tick a cache miss.
  Logging logging_ = Logging::none;
  std::vector<Column*> logged_;
  std::optional<ColumnMap<char>> reach_;
  std::vector<ChunkPos> stale_hashes_, unsaved_;
  std::unique_ptr<Snapshot> snapshot_;
  std::ptrdiff_t built_bytes_ = 0;
  std::uint64_t hash_ = 0;
};

}  // namespace cairn::sim
