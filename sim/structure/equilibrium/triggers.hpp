#pragma once

#include "sim/structure/liquid/wet_screen.hpp"
#include "sim/structure/structure.hpp"
#include "sim/world/saved_state.hpp"

namespace cairn::sim {

using ColumnChanges = std::vector<std::pair<ColumnPos, WeightChange>>;

/// Around all that changed in a column.
Box box_of(ColumnPos column, const WeightChange& change);

/// Works out, from what has changed, which structures need a solve.
class Triggers {
 public:
  explicit Triggers(const Materials& materials);

  void notice(const Changes& changes);
  /// A block that is struck counts as changed.
  void notice(const Impacts& impacts);
  /// So does one whose burden has changed.
  void notice(CellPos block) { changed_[column_of(block)].add_block(block); }
  /// Has columns screened as if all of them had changed, a few in each tick. One that just has is left out.
  void add_to_backlog(std::span<const ColumnPos> columns);
  /// Takes on what the other has still to screen.
  void add_work_of(const Triggers& other);
  /// For a trial, which does not hear how its world was filled.
  void learn_materials_of(const Triggers& other);
  [[nodiscard]] bool may_be_wet() const { return !liquids_.placed().empty(); }

  /// What was noticed since the last time, and up to so many columns of the backlog, which it has examined.
  ColumnChanges take_changes(Structure& structure, Workers& workers, std::size_t from_backlog);
  /// A block of each structure that those changes call for. Given a tick, it looks at moving liquid only where that is
  /// due.
  std::vector<CellPos> find_seeds(const ColumnChanges& changes, Structure& structure, Workers& workers,
                                  const Kernels& kernels, std::optional<std::uint64_t> tick);
  void forget_changes() { changed_ = {}; }

  [[nodiscard]] bool is_idle() const { return heads_.empty() && backlog_.empty(); }
  /// The chunks that keep it from being idle.
  void list_awake(const Box& bounds, std::vector<ChunkPos>& chunks) const;
  /// Between ticks, when all changes are taken.
  void save(StateWriter& writer) const;
  void restore(StateReader& reader, const Box& bounds);

 private:
  std::vector<CellPos> screen_liquid(const ColumnChanges& changes, const World& world, Workers& workers,
                                     const Kernels& kernels, std::optional<std::uint64_t> tick);

  SoughtMaterials liquids_, breakables_;
  ColumnMap<WeightChange> changed_;
  std::map<ColumnPos, WetPatch> heads_;  ///< Where full cells of liquid came or went since they were last screened.
  std::vector<ColumnPos> backlog_;
};

}  // namespace cairn::sim
