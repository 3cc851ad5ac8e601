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
    splashed
  };

  Kind kind = Kind::broke;
  Box place;
  std::uint64_t blocks = 0;
  int drop = 0;         ///< For `landed`: the cells it fell.
  ObjectId object = 0;  ///< The ooze that died, or else a body.
  int speed = 0;        ///< For `landed`, `hit` and `splashed`, in cells a second.

  bool operator==(const Event&) const = default;
};

}  // namespace cairn::sim
