#pragma once

#include <map>

#include "sim/liquids/graph/tile.hpp"

namespace cairn::sim::hydro {

/// The tiles of one liquid: those that have state or work, and for a while those near them.
class Sheet {
 public:
  Sheet(const Materials& materials, MaterialId liquid) : liquid_(materials, liquid) {}

  [[nodiscard]] const Hydraulics& liquid() const { return liquid_; }
  [[nodiscard]] const std::map<ColumnPos, Tile>& tiles() const { return tiles_; }
  [[nodiscard]] const Tile* find(ColumnPos pos) const;
  /// Its cells may not have been read.
  Tile& open(ColumnPos pos);
  /// In order.
  std::vector<Tile*> pending();

  /// Its cells have been changed by something other than this liquid's tiles.
  void outdate(ColumnPos pos, const Staleness& change);
  /// Only its heat has.
  void note_warmth(ColumnPos pos) {
    if (const auto found = tiles_.find(pos); found != tiles_.end()) found->second.extents.is_laden = true;
  }
  /// Brings tiles up to date with the cells, and joins them to those beside them, which it opens. Beyond the focus
  /// there are none, so liquid meets a wall there.
  void surround(const Tick& tick, std::span<Tile* const> tiles);
  void surround(const Tick& tick, Tile* tile) {
    if (tile->surrounded_in != round_) surround(tick, {&tile, 1});
  }

  /// Drops the tiles that have long been unused, and those beyond the focus, whose liquid then stands still.
  void begin_step(const Tick& tick);
  void drop_if_idle(const Borders& borders, ColumnPos pos);

  /// No run's mark is as high as this, or the others of the `count` that start with it.
  std::uint64_t next_mark(std::uint64_t count = 1) { return std::exchange(marks_, marks_ + count); }
  static std::uint64_t& mark_of(RunRef run) {
    if (run.tile->marks.empty()) run.tile->marks.resize(run.tile->size());
    return run.tile->marks[run.index];
  }

 private:
  /// Of a tile's seams.
  [[nodiscard]] static bool has_state(const Tile& tile);
  void drop(const Borders& borders, ColumnPos pos);

  Hydraulics liquid_;
  std::map<ColumnPos, Tile> tiles_;
  std::uint64_t steps_ = 0, layouts_ = 0;
  std::uint64_t round_ = 1;  ///< Rises whenever a tile that was surrounded may no longer be.
  std::uint64_t marks_ = UINT32_MAX;
};

}  // namespace cairn::sim::hydro
