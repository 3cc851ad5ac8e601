#pragma once

#include "cairn/v1/cairn.pb.h"
#include "core/edges.hpp"
#include "proto/framing.hpp"

/// The protocol's enums list the engine's values in order, after an "unspecified".
namespace cairn::proto {

template <class Wire, class Engine>
constexpr Wire on_wire(Engine value) {
  return static_cast<Wire>(static_cast<int>(value) + 1);
}

/// Throws Malformed if the value is unspecified, or beyond `last`.
template <class Engine>
Engine off_wire(int value, Engine last) {
  if (value < 1 || value > on_wire<int>(last)) throw Malformed("a kind is unknown");
  return static_cast<Engine>(value - 1);
}

static_assert(on_wire<v1::Edge::Kind>(sim::Edge::Kind::reflect) == v1::Edge::KIND_REFLECT);

inline void write_edge(const sim::Edge& from, v1::Edge* to) {
  to->set_kind(on_wire<v1::Edge::Kind>(from.kind));
  to->set_material(from.material);
  to->set_top(from.top);
}

}  // namespace cairn::proto
