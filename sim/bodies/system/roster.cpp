#include "sim/bodies/system/roster.hpp"

#include "sim/bodies/cells/settling.hpp"

namespace cairn::sim::rigid {
namespace {

/// For a body that is about to go, since what rests on it must fall.
void rouse_around(Rows& rows, ObjectId id) {
  const Box near = rows.at(id).object.box(1);
  for (auto& [other, row] : rows) {
    if (row.object.calm.is_resting && row.object.box().overlaps(near)) rouse(row);
  }
}

void erase_body(Rows& rows, ObjectId id) {
  rouse_around(rows, id);
  rows.erase(id);
}

/// Crumbles the smallest, and of equals the latest. The new ones among those are left with no shape.
void make_room(const Tick& tick, std::vector<Body>& bodies) {
  Rows& rows = tick.objects.rows<Body>();
  const std::size_t room = tick.objects.room_for<Body>();
  if (bodies.size() <= room) return;
  std::vector<std::pair<Body*, ObjectId>> all;
  for (auto body = bodies.rbegin(); body != bodies.rend(); ++body) all.emplace_back(&*body, 0);
  // An old one makes no room once the ids have run out.
  for (auto row = rows.rbegin(); row != rows.rend() && bodies.size() <= UINT32_MAX - tick.objects.last_id(); ++row)
    all.emplace_back(&row->second.object, row->first);
  std::ranges::stable_sort(all, {}, [](const auto& entry) { return entry.first->size(); });
  all.resize(bodies.size() - room);
  for (const auto& [body, id] : all) {
    crumble(tick.world, *body);
    id != 0 ? erase_body(rows, id) : body->shape.reset();
  }
}

}  // namespace

std::vector<ObjectId> bodies_near(ObjectTable& objects, const Box& box) {
  const Vec low = as_vec(box.low), high = as_vec(box.high) + 1.0;
  std::vector<ObjectId> ids;
  for (const auto& [id, row] : objects.rows<Body>()) {
    const Body& body = row.object;
    const double lag = 2 + body.imprint.slack;
    const Vec apart = glm::clamp(body.position, low, high) - body.position;
    if (glm::length(apart) <= body.shape->radius + lag && body.box(lag).overlaps(box)) ids.push_back(id);
  }
  return ids;
}

void rouse(ObjectRow<Body>& row) {
  row.asleep_in.reset();
  row.object.calm = {row.object.frame()};
}

std::vector<ObjectId> add_bodies(const Tick& tick, std::vector<Body> bodies) {
  make_room(tick, bodies);
  std::vector<ObjectId> ids;
  ids.reserve(bodies.size());
  for (Body& body : bodies) {
    // At once, or liquid and powder would run into the cells that it has left.
    if (body.shape && (touches_liquid(tick.world, body) || carries_powder(tick.world, body)))
      put_stand_ins(tick.world, body, true);
    ids.push_back(body.shape ? tick.objects.add(std::move(body)) : 0);
  }
  return ids;
}

ObjectId set_loose(const Tick& tick, std::vector<Body> bodies, Event::Kind kind) {
  std::vector<Event> events;
  events.reserve(bodies.size());
  for (const Body& body : bodies) events.push_back({kind, body.box(-0.25), body.size()});
  for (std::size_t i = 0; const ObjectId id : add_bodies(tick, std::move(bodies))) {
    events[i].object = id;
    tick.report(events[i++]);
  }
  return events.empty() ? 0 : std::ranges::max(events, {}, &Event::blocks).object;
}

void destroy_body(const Tick& tick, ObjectId id) {
  Rows& rows = tick.objects.rows<Body>();
  Body& body = rows.at(id).object;
  remove_stand_ins(tick.world, body);
  for (const BodyBlock& block : body.shape->blocks) tick.world.tally(cell_holding(body.position), block.material, -1);
  erase_body(rows, id);
}

void carry_body(const Tick& tick, ObjectId id, const Vec& position) {
  Rows& rows = tick.objects.rows<Body>();
  rouse_around(rows, id);
  Body& body = rows.at(id).object;
  remove_stand_ins(tick.world, body);
  body.imprint = {};
  body.position = position;
  body.highest = position.y;
  if (touches_liquid(tick.world, body)) put_stand_ins(tick.world, body);
}

void replace_body(const Tick& tick, ObjectId id, std::vector<Body> pieces, std::vector<Body>& born) {
  Rows& rows = tick.objects.rows<Body>();
  ObjectRow<Body>& row = rows.at(id);
  if (pieces.empty()) {
    remove_stand_ins(tick.world, row.object);
    return erase_body(rows, id);
  }
  Body& heir = pieces.front();
  heir.imprint = std::move(row.object.imprint);
  heir.imprint.frame = heir.imprint.frame * row.object.frame().inverse() * heir.frame();
  heir.calm.age = row.object.calm.age;
  if (heir.imprint.is_put) put_stand_ins(tick.world, heir, true);
  row = {std::move(heir)};
  std::move(pieces.begin() + 1, pieces.end(), std::back_inserter(born));
}

void mend_bodies(const Tick& tick, const std::map<ObjectId, Damage>& damages) {
  std::vector<Body> born;
  for (const auto& [id, damage] : damages) {
    Body& body = tick.objects.rows<Body>().at(id).object;
    if (damage.lost.empty()) {
      if (damage.is_stale) put_stand_ins(tick.world, body, true);
      continue;
    }
    std::vector<Body> pieces;
    for (Piece& blocks : connected_pieces(without(body.shape->blocks, damage.lost)))
      pieces.push_back(body.piece(std::move(blocks), tick.world.materials()));
    replace_body(tick, id, std::move(pieces), born);
  }
  add_bodies(tick, std::move(born));
}

}  // namespace cairn::sim::rigid
