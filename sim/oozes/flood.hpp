#pragma once

#include "sim/grid/cell_map.hpp"
#include "sim/world/world_reader.hpp"

namespace cairn::sim {

struct Reached {
  CellPos pos;
  CellPos offset{};  ///< From the head, as travelled.
  int cost = 0;
  int along = 0, upward = 0;  ///< The parts of the cost.
};

/// The world as one ooze finds it: its own cells and fluids are open, and all else is wall.
class Passages {
 public:
  explicit Passages(const World& world) : cells_(world) {}

  void add_own(CellPos pos) { notes_[pos].kind = Kind::own; }
  bool is_own(CellPos pos) { return notes_[pos].kind == Kind::own; }
  bool is_open(CellPos pos) { return note_of(pos).kind != Kind::wall; }
  bool is_grounded(CellPos pos) { return !is_open(pos - up); }
  /// Where a step leads, across a wrapping edge too. A diagonal one needs a way round the corner.
  std::optional<CellPos> step(CellPos from, CellPos by);

  /// Cheapest first: the `room` cells that the body wants, and then as many more as it takes to find `to_find` of its
  /// own. The search is bounded, so a part that is walled off is not found. For one call only.
  std::vector<Reached> flood_from(CellPos head, std::size_t room, std::size_t to_find);

 private:
  enum class Kind : std::uint8_t { unknown, wall, fluid, own };
  struct Note {
    int cheapest = INT32_MAX;
    Kind kind = Kind::unknown;
  };

  Note& note_of(CellPos pos) {
    Note& note = notes_[pos];
    if (note.kind == Kind::unknown)
      note.kind = cells_.world().materials().is_fluid(cells_.material(pos)) ? Kind::fluid : Kind::wall;
    return note;
  }
  bool has_way_round(CellPos from, CellPos by);

  WorldReader cells_;
  CellMap<Note> notes_;
};

}  // namespace cairn::sim
