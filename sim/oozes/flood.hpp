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
  /// It is quickest within the reach of so many particles from a head. A thread may have one at a time.
  Passages(const World& world, CellPos head, int particles);

  void add_own(CellPos pos) { note_at(pos).kind = Kind::own; }
  bool is_own(CellPos pos) { return note_at(pos).kind == Kind::own; }
  bool is_open(CellPos pos) { return note_of(pos).kind != Kind::wall; }
  bool is_grounded(CellPos pos) { return !is_open(pos - up); }
  /// Where a step leads, across a wrapping edge too. A diagonal one needs a way round the corner.
  std::optional<CellPos> step(CellPos from, CellPos by);

  /// Cheapest first: the `room` cells that the body wants, and then as many more as it takes to find `to_find` of its
  /// own. The search is bounded, so a part that is walled off is not found. For one call only.
  std::vector<Reached> flood_from(CellPos head, std::size_t room, std::size_t to_find);

 private:
  enum class Kind : std::uint8_t { unknown, wall, fluid, own };
  /// All zeros at first, so that many are soon cleared.
  struct Note {
    static constexpr int dearest = (1 << 29) - 1;

    Kind kind : 2;
    int saving : 30;

    [[nodiscard]] int cheapest() const { return dearest - saving; }
    void offer(int cost) { saving = dearest - cost; }
  };

  [[nodiscard]] int index_of(CellPos offset) const { return (offset.y * size_.z + offset.z) * size_.x + offset.x; }
  Note& note_at(CellPos pos) { return near_.contains(pos) ? near_notes_[index_of(pos - near_.low)] : far_notes_[pos]; }
  Note& note_of(CellPos pos) { return filled_in(note_at(pos), pos); }
  [[gnu::always_inline]] Note& filled_in(Note& note, CellPos pos) {
    if (note.kind == Kind::unknown)
      note.kind = cells_.world().materials().is_fluid(cells_.material(pos)) ? Kind::fluid : Kind::wall;
    return note;
  }
  bool has_way_round(CellPos from, CellPos by);

  WorldReader cells_;
  Box near_;
  CellPos size_;
  std::span<Note> near_notes_;
  CellMap<Note> far_notes_;
};

}  // namespace cairn::sim
