#pragma once

#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "sim/grid/borders.hpp"
#include "sim/grid/column_map.hpp"
#include "sim/materials/chance.hpp"
#include "sim/paging/snapshot.hpp"
#include "sim/parallel/workers.hpp"
#include "sim/world/focus.hpp"

namespace cairn::sim {

inline constexpr int widest_world = 1 << 20;
inline constexpr int tallest_world = 2048;
inline constexpr int farthest_origin = 1 << 24;

/// A write that a rule decided on while only reading. It is dropped if an earlier one changed the cell first.
struct CellWrite {
  CellPos pos;
  Cell before, after;
};

struct ColumnWrites {
  ColumnPos column;
  std::vector<CellWrite> writes{};
};

/// Adds groups that keep the order of each column's writes. A column may get several.
void group_by_column(std::span<const CellWrite> writes, std::vector<ColumnWrites>& groups);

/// Where the wind blows to, in hundredths of a gale along each axis.
struct Wind {
  static constexpr int gale = 100;

  int x = 0, z = 0;

  /// From shares of a gale, each from -1 to 1.
  static Wind of(double x, double z) {
    return {static_cast<int>(std::lround(x * gale)), static_cast<int>(std::lround(z * gale))};
  }
  bool operator==(const Wind&) const = default;
};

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
  [[nodiscard]] const Focus& focus() const { return focus_; }
  Focus& focus() { return focus_; }

  /// Null unless the world is made on demand.
  [[nodiscard]] const Generator* generator() const { return cache_ ? cache_->generator() : nullptr; }
  /// Null unless the world is paged: it is made on demand, or `start_paging` was called.
  [[nodiscard]] ColumnStore* cache() const { return cache_.get(); }
  /// Lets columns leave memory from now on. Between ticks.
  void start_paging(std::shared_ptr<Swap> swap, Workers& workers);
  /// Brings columns into memory in parallel, which is quicker than leaving each to its first reader.
  void preload(std::span<const ColumnPos> columns, Workers& workers) const;
  /// Readies a column for ColumnStore::drop, and returns false if it must stay. The hash must be fresh.
  bool release(ColumnPos column);

  [[nodiscard]] const Column* find_column(ColumnPos pos) const {
    if (cache_) return bounds().reaches(pos) ? &cache_->load(pos) : nullptr;
    const auto* found = columns_.find(pos);
    return found != nullptr ? found->get() : nullptr;
  }
  /// In order of position. Of a paged world, those that have been changed.
  [[nodiscard]] std::vector<const Column*> columns() const;
  /// The memory of the columns that it holds now.
  [[nodiscard]] std::size_t bytes() const { return cache_ ? cache_->bytes() : bytes_; }
  /// The memory that its cells take beyond what is generated, or would if none were evicted.
  [[nodiscard]] std::size_t built_bytes() const { return std::max<std::ptrdiff_t>(0, built_bytes_); }
  [[nodiscard]] const Chunk& chunk(ChunkPos pos) const;
  /// It generates nothing, so it may say false of a blank chunk that is out of memory.
  [[nodiscard]] bool is_known_blank(ChunkPos pos) const;
  /// Beyond the bounds, the material is `outside`.
  [[nodiscard]] Cell at(CellPos pos) const;

  /// Makes a column ready to be written to until changes are next collected. Not for use in a parallel loop.
  Column& open_column(ColumnPos pos);
  void set(CellPos pos, Cell cell) { open_column(column_of(pos)).set(spot_of(pos.x, pos.z), pos.y, cell); }
  void shift(CellPos pos, Cell cell) { open_column(column_of(pos)).shift(spot_of(pos.x, pos.z), pos.y, cell); }
  /// Has the effect of applying the writes in order.
  void apply(std::span<const CellWrite> writes, Workers& workers);
  void apply(std::span<const ColumnWrites> groups, Workers& workers);

  /// Trades whole chunks, which must overlap the bounds, for those in their places. A generated world takes
  /// differences, in order.
  void exchange(std::span<const LooseChunk> chunks, Workers& workers);

  Changes collect_changes(Workers& workers);

  /// Of all cells as of the last collection. Costs only the chunks that changed since the last call. Those whose
  /// share of it differs from then are added to `differing`, in no order.
  std::uint64_t hash(Workers& workers, std::vector<ChunkHash>* differing = nullptr);

  /// The chunks that are not blank, in order. Of a paged world, those whose differences may not be.
  [[nodiscard]] std::vector<ChunkPos> filled_chunks() const;
  /// Those that reach into a region and are not blank, in order. A generated world makes them all.
  [[nodiscard]] std::vector<ChunkPos> chunks_within(const Box& region) const;
  /// Copies of some chunks, which must be in order, in the form that `exchange` takes.
  std::vector<LooseChunk> copy(std::span<const ChunkPos> chunks, Workers& workers) const;
  /// The chunks that changed since the last call, in order.
  std::vector<ChunkPos> take_unsaved();
  /// No cell is copied until it is written to. There can be one snapshot at a time, good until `end_snapshot`. The
  /// chunks must be in order.
  const Snapshot& snapshot(std::vector<ChunkPos> chunks);
  /// Returns what is left of the snapshot. It is only good for freeing, which any thread may do.
  std::unique_ptr<Snapshot> end_snapshot();

  /// With `drop_made_since`, for a trial that is undone. A paged world makes none: it evicts them in time.
  [[nodiscard]] std::size_t columns_made() const { return columns_.entries().size(); }
  [[nodiscard]] std::vector<ColumnPos> made_since(std::size_t count) const;
  /// They must be blank, and no one may know of them.
  void drop_made_since(std::size_t count);

 private:
  /// Null if its column is not in memory.
  Column::Slot* find_slot(ChunkPos chunk);

  Borders borders_;
  Materials materials_;
  Wind wind_;
  Focus focus_;
  std::unique_ptr<ColumnStore> cache_;  ///< If there is one, `columns_` stays empty.
  ColumnMap<std::unique_ptr<Column>> columns_;
  ColumnMap<Column*> opened_;  ///< A flag in each column would cost the serial part of a tick a cache miss.
  std::vector<ChunkPos> stale_hashes_, unsaved_;
  std::unique_ptr<Snapshot> snapshot_;
  std::size_t bytes_ = 0;
  std::ptrdiff_t built_bytes_ = 0;
  std::uint64_t hash_ = 0;
};

/// Reads cells near one another faster than World::at does. After a column is created, it must `forget`.
class WorldReader {
 public:
  explicit WorldReader(const World& world) : world_(world) {}

  Cell at(CellPos pos) {
    if (!world_.bounds().contains(pos)) return {.material = outside};
    const Column* found = column(column_of(pos));
    return found != nullptr ? found->at(spot_of(pos.x, pos.z), pos.y) : Cell{};
  }
  /// As a rule sees its neighbour: through the world's edges.
  Cell across(CellPos pos) {
    const MaterialId id = material_across(pos);
    pos = world_.borders().fold(pos);
    return world_.bounds().contains(pos) || id == outside ? at(pos) : world_.materials().cell(id);
  }
  MaterialId material_across(CellPos pos) {
    pos = world_.borders().fold(pos);
    return world_.bounds().contains(pos) ? material(pos) : world_.borders().beyond(pos);
  }
  [[nodiscard]] const World& world() const { return world_; }
  void forget() { recent_ = {}; }
  MaterialId material(CellPos pos) {
    if (!world_.bounds().contains(pos)) return outside;
    const Column* found = column(column_of(pos));
    return found != nullptr ? found->material(spot_of(pos.x, pos.z), pos.y) : air;
  }
  const Column* column(ColumnPos pos) {
    Recent& recent = recent_[(pos.x & 1) + 2 * (pos.z & 1)];
    if (recent.pos != pos) recent = {pos, world_.find_column(pos)};
    return recent.column;
  }

 private:
  struct Recent {
    ColumnPos pos{INT32_MAX, INT32_MAX};
    const Column* column = nullptr;
  };

  const World& world_;
  std::array<Recent, 4> recent_{};
};

/// Opens the columns that the items lie in and calls `write(column, item)` for each, in parallel between columns and
/// in order within one.
template <class Item, class PosOf, class Write>
void write_by_column(World& world, Workers& workers, std::span<const Item> items, PosOf pos_of, Write write,
                     std::size_t worth_sharing = 256) {
  struct Stretch {
    ColumnPos pos;
    std::span<const Item> items;
    Column* column = nullptr;
  };
  constexpr std::size_t items_per_search = 8192;
  auto stretches = workers.gather_batches<Stretch>(items, items_per_search, [&](auto batch, auto& found) {
    for (auto first = batch.begin(); first != batch.end();) {
      const ColumnPos pos = column_of(pos_of(*first));
      const auto last =
          std::find_if(first, batch.end(), [&](const Item& item) { return column_of(pos_of(item)) != pos; });
      found.push_back({pos, {first, last}});
      first = last;
    }
  });
  if (!std::ranges::is_sorted(stretches, {}, &Stretch::pos)) std::ranges::stable_sort(stretches, {}, &Stretch::pos);
  std::vector<std::size_t> firsts;
  for (std::size_t i = 0; i < stretches.size(); ++i) {
    if (i > 0 && stretches[i - 1].pos == stretches[i].pos) continue;
    stretches[i].column = &world.open_column(stretches[i].pos);
    firsts.push_back(i);
  }
  const auto write_column = [&](std::size_t number) {
    const Stretch& first = stretches[firsts[number]];
    for (std::size_t i = firsts[number]; i < stretches.size() && stretches[i].pos == first.pos; ++i) {
      for (const Item& item : stretches[i].items) write(*first.column, item);
    }
  };
  workers.for_each(firsts.size(), write_column, items.size() >= worth_sharing);
}

}  // namespace cairn::sim
