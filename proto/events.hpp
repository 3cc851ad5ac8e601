#pragma once

#include "core/events.hpp"
#include "proto/enums.hpp"
#include "proto/geometry.hpp"

namespace cairn::proto {

static_assert(on_wire<v1::Event::Kind>(sim::Event::Kind::struck) == v1::Event::KIND_STRUCK);

inline void write(const sim::Event& from, v1::Event* to) {
  to->set_kind(on_wire<v1::Event::Kind>(from.kind));
  write(from.place, to->mutable_place());
  to->set_blocks(from.blocks);
  to->set_drop(from.drop);
  from.kind == sim::Event::Kind::ooze_died ? to->set_ooze(from.object) : to->set_body(from.object);
  to->set_speed(from.speed);
  to->set_player(from.author);
  to->set_avatar(from.avatar);
  to->set_degrees(from.degrees);
}

/// Throws Malformed.
inline sim::Event read_event(const v1::Event& from) {
  return {off_wire(from.kind(), sim::Event::Kind::struck),
          read_box(from.place()),
          from.blocks(),
          static_cast<int>(from.drop()),
          from.ooze() | from.body(),
          static_cast<int>(from.speed()),
          from.player(),
          from.avatar(),
          from.degrees()};
}

}  // namespace cairn::proto
