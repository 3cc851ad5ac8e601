#pragma once

#include <deque>
#include <map>
#include <memory_resource>

#include "sim/world/world_reader.hpp"

namespace cairn::sim {

/// The pressure that it takes to stop a cell of liquid that runs toward one side.
Fixed impact(WorldReader& cells, CellPos pos, CellPos toward);
/// The most that it can be, since no current is faster than a cell a tick.
Fixed hardest_impact(const Materials& materials, MaterialId id);

/// The pressure in liquids: that of their depth, and against a wall that of their speed. It keeps what it works out,
/// and is good until the cells change.
class Heads {
 public:
  /// The most runs that one search for an open surface goes through.
  static constexpr std::size_t most_searched = 4096;

  /// Cells of liquid that lie above one another.
  struct Run {
    CellPos top;
    std::span<Fixed> weights{};  ///< Of none of its cells, of the top one, of the top two, and so on.
    bool is_roofed = false;      ///< It is full up to something, so it takes its pressure from beside it.
    bool is_falling = false;
    std::optional<Fixed> on_top{};
    std::uint32_t search = 0;  ///< The last that came to it.
    Run* next_in_spot = nullptr;

    [[nodiscard]] int bottom() const { return top.y - static_cast<int>(weights.size()) + 2; }
    /// Of what is above the floor of a cell, which may be the one over its top.
    [[nodiscard]] Fixed weight_above(int y) const { return weights[top.y + 1 - y]; }
  };

  explicit Heads(const World& world) : cells_(world), materials_(world.materials()) {}

  WorldReader& cells() { return cells_; }
  /// Those that it has worked out.
  [[nodiscard]] std::size_t runs() const { return runs_.size(); }
  /// The cell must be liquid.
  Run& run_at(CellPos pos);
  /// The force with which a cell of liquid pushes on what is a step `toward` from it.
  Fixed push(CellPos pos, CellPos toward);

  /// Calls `visit(other run, a height that both have)` for each that touches it.
  template <class Visit>
  void for_each_beside(const Run& run, Visit visit) {
    for (const CellPos side : sides) {
      CellPos pos = run.top + side;
      const Column* column = cells_.world().bounds().contains(pos) ? cells_.column(column_of(pos)) : nullptr;
      for (; column != nullptr && pos.y >= run.bottom(); --pos.y) {
        if (!materials_.is_liquid(column->material(spot_of(pos.x, pos.z), pos.y))) continue;
        Run& other = run_at(pos);
        visit(other, pos.y);
        pos.y = other.bottom();
      }
    }
  }

 private:
  void find_pressure(Run& start);

  WorldReader cells_;
  const Materials& materials_;
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::deque<Run> runs_{&memory_};
  using Spots = std::array<Run*, layer_cells>;
  std::map<ColumnPos, Spots> by_column_;
  std::pair<const ColumnPos, Spots>* recent_ = nullptr;
  std::uint32_t searches_ = 0;
};

}  // namespace cairn::sim
