#pragma once

#include <memory>
#include <unordered_map>

#include "core/coordinates.hpp"

namespace cairn::sim {

/// A search's notes on the cells that it visits. They lie in small cubes, so a step to a neighbour seldom needs the
/// hash table. A note starts as `Note{}`, and never moves.
template <class Note>
class CellMap {
 public:
  Note& operator[](CellPos pos) {
    const CellPos cube{pos.x >> bits, pos.y >> bits, pos.z >> bits};
    Recent& recent = recent_[(cube.x & 3) << 4 | (cube.y & 3) << 2 | (cube.z & 3)];
    if (recent.notes == nullptr || recent.cube != cube) recent = {cube, notes_of(cube)};
    return recent.notes[((pos.y & last) << bits | (pos.z & last)) << bits | (pos.x & last)];
  }

 private:
  static constexpr int bits = 3, last = (1 << bits) - 1;

  struct Recent {
    CellPos cube;
    Note* notes = nullptr;
  };

  Note* notes_of(CellPos cube) {
    std::unique_ptr<Note[]>& notes = cubes_[cube];
    if (!notes) notes = std::make_unique<Note[]>(1 << 3 * bits);
    return notes.get();
  }

  std::unordered_map<CellPos, std::unique_ptr<Note[]>, PosHash> cubes_;
  std::array<Recent, 64> recent_{};
};

}  // namespace cairn::sim
