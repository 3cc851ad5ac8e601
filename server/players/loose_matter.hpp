#pragma once

#include "core/edits.hpp"
#include "sim/world/world_reader.hpp"

namespace cairn::server {

inline bool is_loose(sim::MaterialId id, const sim::Materials& materials) {
  return materials.is_liquid(id) || materials.is_powder(id);
}

/// With the level as a Placement has it.
inline std::int64_t amount_of(sim::MaterialId id, std::uint8_t level, const sim::Materials& materials) {
  return materials.amount(materials.cell(id, 0, level));
}

/// For an undo. The liquid and powder that a player poured, or broke blocks into, do not stay in the cells where they
/// were made. This takes as much away again from where it could have got to.
class LooseMatter {
 public:
  /// Amounts, by material and column.
  using Amounts = std::map<std::pair<sim::MaterialId, sim::ColumnPos>, std::int64_t>;

  explicit LooseMatter(const sim::World& world);

  /// So much was added at this cell.
  void owe(sim::CellPos pos, sim::MaterialId material, std::int64_t amount);
  /// The undo writes this over that.
  void overwrite(const sim::Placement& back, sim::Cell now);
  /// What others have taken away nearby may have been the player's, and what is left theirs. It uses that up.
  void forgive(Amounts& taken_by_others);
  /// Adds the writes that take away the rest, other than at cells of which `is_spoken_for(pos)`.
  void recover(const std::function<bool(sim::CellPos)>& is_spoken_for, sim::Place& writes);

 private:
  struct Debt {
    std::int64_t amount = 0;
    std::vector<sim::CellPos> sources{};
  };

  void add(sim::CellPos pos, sim::MaterialId material, std::int64_t amount);
  /// Heaps the powder that the undo writes over, and that was not the player's, on top of what it puts back.
  void give_back(sim::Place& writes);
  /// Returns how much it took.
  std::int64_t take_from(sim::Placement& cell, std::int64_t most);
  /// Cells of a material downhill from these, nearest first, until they hold `amount`.
  std::vector<sim::CellPos> find(sim::MaterialId material, const std::vector<sim::CellPos>& sources,
                                 std::int64_t amount, const std::function<bool(sim::CellPos)>& is_taken);

  const sim::Materials& materials_;
  sim::WorldReader cells_;
  std::map<std::pair<sim::MaterialId, sim::ColumnPos>, Debt> debts_;
  std::array<std::int64_t, 256> totals_{};
  std::bitset<256> is_debris_;
  std::vector<sim::Placement> overwritten_;  ///< Of powder.
  std::size_t steps_left_ = 1 << 18;
};

}  // namespace cairn::server
