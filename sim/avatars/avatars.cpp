#include "sim/avatars/avatars.hpp"

#include "sim/avatars/burial.hpp"
#include "sim/avatars/stepping.hpp"
#include "sim/bodies/system/roster.hpp"

namespace cairn::sim {
namespace {

/// Its weight leaves what it stood on.
void step_off(const Tick& tick, Avatar& avatar) {
  rigid::Rows& bodies = tick.objects.rows<rigid::Body>();
  if (const auto row = bodies.find(avatar.support.body); row != bodies.end()) rigid::rouse(row->second);
  avatar.support = {};
}

}  // namespace

Avatars::Avatars(ObjectTable& objects, const Scene& scene, Blame& blame)
    : ObjectSystem(objects),
      rules_(scene.players.avatars),
      gait_(rules_.gait(scene.materials.climate().gravity)),
      blame_(blame) {
  if (!rules_.fit(scene.bounds)) throw std::invalid_argument("a rule for avatars is out of range");
}

Point Avatars::spawn_point(const Tick& tick, ObjectId id) const {
  constexpr int default_radius = 4;
  const Box& bounds = tick.world.bounds();
  const CellPos middle = bounds.low + CellPos{bounds.size().x / 2, 0, bounds.size().z / 2};
  const Box near_middle = Box::around(middle, default_radius);
  const Box area = rules_.spawn.value_or(
      Box{near_middle.low, {near_middle.high.x, bounds.high.y, near_middle.high.z}}.clipped(bounds));
  const std::uint64_t roll = combine(tick.seed, id);
  CellPos pos{area.low.x + static_cast<int>((roll >> 32) % area.size().x), area.high.y,
              area.low.z + static_cast<int>((roll & UINT32_MAX) % area.size().z)};
  WorldFootings ground(tick.world);
  const auto is_empty = [&](CellPos cell) { return !ground.at(cell).solid && ground.at(cell).liquid == 0; };
  while (pos.y > area.low.y && is_empty(pos - up)) --pos.y;
  while (ground.at(pos).solid || ground.at(pos + up).solid) ++pos.y;
  return Point::corner(pos) + Point{Point::cell / 2, 0, Point::cell / 2};
}

ObjectId Avatars::spawn(const Tick& tick, const SpawnAvatar& edit) {
  const auto own = std::ranges::find(rows(), edit.player, [](const auto& entry) { return entry.second.object.player; });
  const bool is_there = edit.player != 0 && own != rows().end();
  const ObjectId id = is_there ? own->first : tick.objects.add(Avatar{});
  if (id == 0) return 0;
  rows().at(id).asleep_in.reset();
  Avatar& avatar = rows().at(id).object;
  avatar.player = edit.player;
  avatar.label = edit.name;
  avatar.team = edit.team;
  avatar.intent = {};
  const auto absent = absent_.extract(edit.player);
  WorldFootings ground(tick.world);
  if (edit.at) {
    step_off(tick, avatar);
    avatar.has_home = true;
    avatar.walker = {surface_above(avatar.home = Point::of(*edit.at), ground)};
  } else if (!is_there) {
    const bool has_place = absent && !is_walled_in(absent.mapped().walker.position, ground);
    avatar.walker = has_place ? absent.mapped().walker : Walker{spawn_point(tick, id)};
    // What it stood on may have gone.
    avatar.walker.stance = Stance::airborne;
  }
  return id;
}

void Avatars::remove(const Tick& tick, const RemoveAvatar& edit) {
  auto row = rows().extract(edit.avatar);
  if (!row) return;
  Avatar& avatar = row.mapped().object;
  step_off(tick, avatar);
  is_weighed_ = false;
  if (edit.forget || avatar.player == 0) return;
  if (absent_.size() == most_absent)
    absent_.erase(std::ranges::min_element(absent_, {}, [](const auto& entry) { return entry.second.since; }));
  absent_[avatar.player] = {avatar.walker, tick.number};
}

void Avatars::make_way_for(const Tick& tick, const Edit& edit, Author author) {
  if (rows().empty()) return;
  const Filling filling(edit, tick.world.materials());
  if (filling.empty()) return;
  WorldFootings ground(tick.world);
  for (auto& [id, row] : rows()) {
    Avatar& avatar = row.object;
    if (const std::optional<Point> place = way_out_of(filling, avatar.walker, avatar.player == author, ground)) {
      step_off(tick, avatar);
      avatar.walker = {*place};
      row.asleep_in.reset();
    }
  }
}

ObjectId Avatars::apply(const Tick& tick, const Edit& edit, Author author) {
  const auto woken = [&](ObjectId id) -> Avatar* {
    const auto row = rows().find(id);
    if (row == rows().end()) return nullptr;
    row->second.asleep_in.reset();
    return &row->second.object;
  };
  if (const auto* spawning = std::get_if<SpawnAvatar>(&edit)) return spawn(tick, *spawning);
  if (const auto* removal = std::get_if<RemoveAvatar>(&edit)) remove(tick, *removal);
  if (const auto* steer = std::get_if<SteerAvatar>(&edit)) {
    if (Avatar* avatar = woken(steer->avatar)) avatar->intent = steer->intent;
  }
  if (const auto* move = std::get_if<MoveAvatar>(&edit)) {
    if (Avatar* avatar = woken(move->avatar)) {
      const auto [x, y, z] = move->velocity;
      step_off(tick, *avatar);
      WorldFootings ground(tick.world);
      avatar->walker = {move->to ? surface_above(Point::of(*move->to), ground) : avatar->walker.position,
                        Point::of({x * rigid::tick_seconds, y * rigid::tick_seconds, z * rigid::tick_seconds})};
    }
  }
  if (const auto* blast = std::get_if<Explode>(&edit)) {
    WorldFootings ground(tick.world);
    for (auto& [id, row] : rows()) {
      if (!Box::around(blast->centre, blast->radius + 2).contains(row.object.walker.position.holder())) continue;
      Perils(tick, blame_, ground, id, *woken(id)).withstand(*blast, author);
    }
  }
  return 0;
}

void Avatars::readmit(const Tick& tick, ObjectId id, Avatar avatar) {
  WorldFootings ground(tick.world);
  static_cast<AvatarState&>(avatar) = {
      .walker = {avatar.has_home ? surface_above(avatar.home, ground) : spawn_point(tick, id)}};
  rows()[id] = {std::move(avatar)};
}

void Avatars::weigh() {
  burdens_.clear();
  riders_.clear();
  for (const auto& [id, row] : rows()) {
    const Support& support = row.object.support;
    if (support.is_block) burdens_[support.block] += to_fixed(rules_.weight);
    if (support.body != 0)
      riders_.emplace(support.body, rigid::Rider{rigid::as_vec(row.object.walker.position.in_cells()), rules_.weight});
  }
  is_weighed_ = true;
}

void Avatars::step(const Tick& tick) {
  const bool may_be_disturbed =
      !tick.traffic.stirred.empty() || !riders_.empty() || !tick.objects.rows<rigid::Body>().empty();
  if (!rows().empty() && (may_be_disturbed || !at_rest())) {
    Stepping stepping(tick, gait_, rules_.weight, blame_);
    for (auto& [id, row] : rows()) {
      if (row.asleep_in && !stepping.disturbs(row.object)) continue;
      row.asleep_in = stepping.step(id, row.object);
      is_weighed_ = false;
    }
  }
  if (!is_weighed_) weigh();
}

void Avatars::save(StateWriter& writer) const {
  if (!absent_.empty()) writer(absent_);
}

void Avatars::restore(StateReader& reader, const World& world) {
  reader(absent_);
  if (absent_.size() > most_absent ||
      !std::ranges::all_of(absent_, [&](const auto& entry) { return fits(entry.second.walker, world.bounds()); }))
    throw std::invalid_argument("the place of a player who has left is outside the world or out of range");
}

std::uint64_t Avatars::hash(std::uint64_t so_far, Workers& /*workers*/) const {
  // Where each of them is was hashed while it was there.
  return absent_.empty() ? so_far : combine(so_far, absent_.size());
}

}  // namespace cairn::sim
