#include "sim/bodies/system/body_edits.hpp"

#include "sim/bodies/cells/lifting.hpp"
#include "sim/bodies/cells/placer.hpp"
#include "sim/bodies/system/building.hpp"
#include "sim/heat/fire.hpp"

namespace cairn::sim {
namespace rigid {
namespace {

/// A blast throws a block at this many cells a second, for each root of its force over its weight.
constexpr double blast_speed = 3;

EditFault fault_of_throw(const Box& box, Vector3 velocity, Vector3 spin, const Box& bounds) {
  if (!bounds.contains(box)) return EditFault::outside_world;
  const bool in_range =
      !box.empty() && velocity.length() <= BodyReport::top_speed && spin.length() <= BodyReport::top_spin;
  return in_range ? EditFault::none : EditFault::out_of_range;
}

Motion motion_of(const Box& box, Vector3 velocity, Vector3 spin) {
  return {.position = as_vec(box.low) + as_vec(box.size()) * 0.5, .velocity = as_vec(velocity), .spin = as_vec(spin)};
}

/// Calls `visit(index, cell that holds its centre)` for the blocks of a body that are in a box.
template <class Visit>
void for_each_block_in(const Body& body, const Box& box, Visit visit) {
  const Frame frame = body.frame();
  const Shape& shape = *body.shape;
  shape.filled.for_each(frame.inverse().box_of(box.clipped(body.box()), 0), [&](CellPos own) {
    if (const CellPos pos = frame.cell_of(own); box.contains(pos)) visit(shape.find(own) - shape.blocks.data(), pos);
  });
}

bool has_room_at(const World& world, const Body& body, const Vec& position) {
  Frame frame = body.frame();
  frame.origin += position - body.position;
  WorldReader cells(world);
  return std::ranges::all_of(body.shape->blocks, [&](const BodyBlock& block) {
    const Cell there = cells.matter(frame.cell_of(block.pos()));
    return world.materials().is_fluid(there.material) || there.stands_in();
  });
}

/// Calls `change(row, damage, whether a block has a stand-in or has lost it)` for each body near a box, and then acts
/// on the damage.
template <class Change>
void change_bodies(const Tick& tick, const Box& box, Change change) {
  std::map<ObjectId, Damage> damages;
  for (const ObjectId id : bodies_near(tick.objects, box)) {
    ObjectRow<Body>& row = tick.objects.rows<Body>().at(id);
    const std::vector<bool> is_in_cells = row.object.stood_in_for();
    damages[id] = read_stand_ins(tick.world, row.object);
    change(row, damages[id], is_in_cells);
  }
  mend_bodies(tick, damages);
}

/// For an edit that has only overwritten stand-ins.
void mend_bodies_near(const Tick& tick, const Box& box) {
  change_bodies(tick, box, [](const auto&...) {});
}

template <class Digs>
void dig(const Tick& tick, const Box& box, Digs digs) {
  change_bodies(tick, box, [&](ObjectRow<Body>& row, Damage& damage, const std::vector<bool>& is_in_cells) {
    for_each_block_in(row.object, box, [&](std::size_t index, CellPos pos) {
      if (is_in_cells[index] || !digs(pos)) return;
      damage.lost.push_back(index);
      tick.world.tally(pos, row.object.shape->blocks[index].material, -1);
    });
  });
}

void extend(const Tick& tick, const Ignite& edit) {
  change_bodies(tick, edit.box, [&](ObjectRow<Body>& row, Damage&, const std::vector<bool>& is_in_cells) {
    for_each_block_in(row.object, edit.box, [&](std::size_t index, CellPos) {
      const Cell block = row.object.shape->blocks[index].cell(), lit = ignited(tick.world.materials(), block);
      if (is_in_cells[index] || lit == block) return;
      row.object.shape->set_fire(index, lit.burn, lit.heat);
      rouse(row);
    });
  });
}

void extend(const Tick& tick, const Fill& edit) {
  if (edit.material == air) return dig(tick, edit.box, [](CellPos) { return true; });
  if (!is_solid(edit.material)) return mend_bodies_near(tick, edit.box);
  build_on_bodies(tick, edit.box, [&](CellPos pos) { return edit.box.contains(pos); });
}

void extend(const Tick& tick, const Explode& edit) { mend_bodies_near(tick, Box::around(edit.centre, edit.radius)); }

std::map<CellPos, MaterialId> last_placed(const Place& edit) {
  std::map<CellPos, MaterialId> placed;
  for (const Placement& cell : edit.cells) placed[cell.pos] = cell.material;
  return placed;
}

void extend(const Tick& tick, const Place& edit) {
  Box box = no_cells;
  for (const Placement& cell : edit.cells) box = box.joined({cell.pos, cell.pos});
  if (box.empty() || bodies_near(tick.objects, box).empty()) return;
  std::map<CellPos, MaterialId> placed = last_placed(edit);
  dig(tick, box, [&](CellPos pos) { return placed.contains(pos) && placed[pos] == air; });
  build_on_bodies(tick, box, [&](CellPos pos) { return placed.contains(pos); });
}

void extend(const Tick& tick, const Restore& edit) {
  if (!edit.place.cells.empty()) mend_bodies_near(tick, hull_of(edit.reach()));
}

void extend(const Tick&, const auto&) {}

}  // namespace
}  // namespace rigid

EditFault fault_of(const Loosen& edit, const Box& bounds, const Materials&) {
  return rigid::fault_of_throw(edit.box, edit.velocity, edit.spin, bounds);
}

EditFault fault_of(const Launch& edit, const Box& bounds, const Materials& materials) {
  if (!materials.has(edit.material) || materials.is_fluid(edit.material) || materials[edit.material].anchor)
    return EditFault::unknown_material;
  const EditFault fault = rigid::fault_of_throw(edit.box, edit.velocity, edit.spin, bounds);
  if (fault != EditFault::none) return fault;
  return Box::around({}, BodyShape::widest).contains(edit.box.size()) ? EditFault::none : EditFault::out_of_range;
}

EditFault fault_of(const Push& edit, const Box&, const Materials&) {
  const bool in_range =
      edit.impulse.length() <= Push::greatest_impulse && edit.at.value_or(Vector3{}).length() <= 4.0 * farthest_origin;
  return in_range ? EditFault::none : EditFault::out_of_range;
}

EditFault fault_of(const MoveBody& edit, const Box& bounds, const Materials&) {
  if (edit.to && !(edit.to->length() <= 4.0 * farthest_origin)) return EditFault::outside_world;
  return rigid::fault_of_throw(edit.to ? edit.reach().front() : bounds, edit.velocity, edit.spin, bounds);
}

ObjectId perform(const Loosen& edit, const Tick& tick) {
  CellSet cells;
  add_box(cells, edit.box);
  std::vector<rigid::Body> bodies = lift(tick, std::move(cells), rigid::motion_of(edit.box, edit.velocity, edit.spin));
  for (rigid::Body& body : bodies) body.was_thrown = true;
  return set_loose(tick, std::move(bodies), Event::Kind::came_loose);
}

ObjectId perform(const Launch& edit, const Tick& tick) {
  using namespace rigid;
  const Materials& materials = tick.world.materials();
  WorldReader cells(tick.world);
  Blocks blocks;
  edit.box.for_each_cell([&](CellPos pos) {
    if (materials.is_fluid(cells.material(pos)))
      blocks.push_back(BodyBlock::of(pos - edit.box.low, materials.cell(edit.material, edit.variant)));
  });
  if (blocks.empty()) return 0;
  tick.world.tally(edit.box.low, edit.material, std::ssize(blocks));
  std::vector<Body> bodies;
  for (Piece& piece : connected_pieces(std::move(blocks)))
    bodies.emplace_back(std::move(piece), Frame{.origin = as_vec(edit.box.low)},
                        motion_of(edit.box, edit.velocity, edit.spin), materials);
  for (Body& body : bodies) body.was_thrown = true;
  return add_bodies(tick, std::move(bodies)).front();
}

void perform(const Push& edit, const Tick& tick) {
  using namespace rigid;
  const auto row = tick.objects.rows<Body>().find(edit.body);
  if (row == tick.objects.rows<Body>().end()) return;
  Body& body = row->second.object;
  const Frame frame = body.frame();
  const Vec at =
      edit.at ? frame(glm::clamp(frame.inverse()(as_vec(*edit.at)), Vec(0), as_vec(body.shape->size))) : body.position;
  body.push(as_vec(edit.impulse), glm::cross(at - body.position, as_vec(edit.impulse)));
  rouse(row->second);
}

ObjectId perform(const MoveBody& edit, const Tick& tick) {
  using namespace rigid;
  rigid::Rows& rows = tick.objects.rows<Body>();
  if (rows.contains(edit.body)) mend_bodies_near(tick, rows.at(edit.body).object.box());
  const auto row = rows.find(edit.body);
  if (row == rows.end()) return 0;
  if (edit.to && !has_room_at(tick.world, row->second.object, as_vec(*edit.to))) return 0;
  if (edit.to) carry_body(tick, edit.body, as_vec(*edit.to));
  row->second.object.velocity = as_vec(edit.velocity);
  row->second.object.spin = as_vec(edit.spin);
  rouse(row->second);
  return edit.body;
}

void extend_to_bodies(const Tick& tick, const Edit& edit) {
  std::visit([&](const auto& kind) { rigid::extend(tick, kind); }, edit);
}

std::vector<MaterialId> blocks_dug_from_bodies(ObjectTable& objects, const Edit& edit) {
  using namespace rigid;
  const auto* fill = std::get_if<Fill>(&edit);
  const auto* place = std::get_if<Place>(&edit);
  if (fill != nullptr ? fill->material != air : place == nullptr || place->cells.empty()) return {};
  const Box box = hull_of(reach_of(edit));
  std::map<CellPos, MaterialId> placed;
  std::vector<MaterialId> dug;
  for (const ObjectId id : bodies_near(objects, box)) {
    if (place != nullptr && placed.empty()) placed = last_placed(*place);
    const Body& body = objects.rows<Body>().at(id).object;
    const std::vector<bool> is_in_cells = body.stood_in_for();
    for_each_block_in(body, box, [&](std::size_t index, CellPos pos) {
      if (!is_in_cells[index] && (fill != nullptr || (placed.contains(pos) && placed[pos] == air)))
        dug.push_back(body.shape->blocks[index].material);
    });
  }
  return dug;
}

void blast_bodies(const Tick& tick, const Explode& blast, const std::function<double(CellPos)>& force_at) {
  using namespace rigid;
  const Materials& materials = tick.world.materials();
  const Box box = Box::around(blast.centre, blast.radius);
  std::vector<Debris> debris;
  change_bodies(tick, box, [&](ObjectRow<Body>& row, Damage& damage, const std::vector<bool>& is_in_cells) {
    Body& body = row.object;
    Vec impulse{0}, moment{0};
    for_each_block_in(body, box, [&](std::size_t index, CellPos pos) {
      const BodyBlock& block = body.shape->blocks[index];
      const double force = force_at(pos), weight = to_double(materials[block.material].weight);
      if (force <= 0) return;
      const double speed = std::min(blast_speed * std::sqrt(force / weight), BodyReport::top_speed);
      const Vec own = glm::normalize(as_vec(pos - blast.centre) + Vec(0, 0.5, 0)) * (weight * speed);
      impulse += own;
      moment += glm::cross(centre_of(pos) - body.position, own);
      if (is_in_cells[index] || !is_solid(block.material) || force <= to_double(materials[block.material].resistance))
        return;
      damage.lost.push_back(index);
      debris.push_back({centre_of(pos), block.cell()});
    });
    if (impulse == Vec(0)) return;
    body.push(impulse, moment);
    rouse(row);
  });
  Placer placer(tick.world);
  for (const Debris& each : debris) placer.crumble(each);
  placer.finish();
}

}  // namespace cairn::sim
