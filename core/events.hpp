#pragma once

#include <cstdint>

#include "core/objects.hpp"

namespace cairn::sim {

/// Something that a game may want a sound or an effect for. Events are output only: no system reads them.
struct Event {
  enum class Kind : std::uint8_t {
    broke,
    came_loose,
    toppled,
    landed,
    field_failed,
    exploded,
    ooze_died,
    straining,
    slid,
    hit,
    splashed,
    burned,
    scorched,
    drowning,
    fell,
    struck
  };

  Kind kind = Kind::broke;
  Box place;
  std::uint64_t blocks = 0;
  int drop = 0;         ///< For `landed`: the cells it fell.
  ObjectId object = 0;  ///< The ooze that died, or else a body.
  int speed = 0;        ///< For `landed`, `hit`, `splashed`, `fell` and `struck`, in cells a second.
  Author author = 0;    ///< Whose edit or weight set it off.
  ObjectId avatar = 0;  ///< That came to harm.
  int degrees = 0;      ///< For `scorched`.

  bool operator==(const Event&) const = default;
};

/// A change of a cell that is some player's doing.
struct Deed {
  enum class Kind : std::uint8_t {
    edit,
    damage,  ///< It followed from an edit.
    undoing  ///< The player's latest deeds at this cell were taken back.
  };

  CellPos pos;
  Author author = 0;
  Kind kind = Kind::edit;
  MaterialId material = air;  ///< With the next two, what was there before.
  std::uint8_t level = 0, variant = 0;
  MaterialId made = air;
  std::uint8_t made_level = 0;

  bool operator==(const Deed&) const = default;
};

}  // namespace cairn::sim
