#pragma once

#include "proto/enums.hpp"
#include "proto/geometry.hpp"
#include "sim/events.hpp"

namespace cairn::proto {

static_assert(on_wire<v1::Event::Kind>(sim::Event::Kind::exploded) == v1::Event::KIND_EXPLODED);

inline void write(const sim::Event& from, v1::Event* to) {
  to->set_kind(on_wire<v1::Event::Kind>(from.kind));
  write(from.place, to->mutable_place());
  to->set_blocks(from.blocks);
  to->set_drop(from.drop);
}

/// Throws Malformed.
inline sim::Event read_event(const v1::Event& from) {
  return {off_wire(from.kind(), sim::Event::Kind::exploded), read_box(from.place()), from.blocks(),
          static_cast<int>(from.drop())};
}

}  // namespace cairn::proto
