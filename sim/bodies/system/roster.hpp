#pragma once

#include "sim/bodies/cells/stand_ins.hpp"

// The ways in which bodies come and go.
namespace cairn::sim::rigid {

/// Returns their ids. If the world would have too many, the smallest of all become debris, and have the id 0.
std::vector<ObjectId> add_bodies(const Tick& tick, std::vector<Body> bodies);
/// As that, and reports each by an event of this kind. Returns the id of the largest.
ObjectId set_loose(const Tick& tick, std::vector<Body> bodies, Event::Kind kind);

/// Takes it out of the world, with its matter.
void destroy_body(const Tick& tick, ObjectId id);
/// Puts its centre somewhere else at once.
void carry_body(const Tick& tick, ObjectId id, const Vec& position);
/// The first of the pieces takes a body's id, and the others are added to `born`. With none, it is gone.
void replace_body(const Tick& tick, ObjectId id, std::vector<Body> pieces, std::vector<Body>& born);
/// Acts on what `read_stand_ins` found, and may replace the bodies. All that may have lost a stand-in must have been
/// read first: one that is mended may take that cell, and a stand-in does not say whose it is.
void mend_bodies(const Tick& tick, const std::map<ObjectId, Damage>& damages);

/// Those that may have a block or a stand-in in a box, or beside it.
std::vector<ObjectId> bodies_near(ObjectTable& objects, const Box& box);

/// Has it moved again, however still it was.
void rouse(ObjectRow<Body>& row);

}  // namespace cairn::sim::rigid
