#include "sim/avatars/stepping.hpp"

#include "sim/avatars/burial.hpp"
#include "sim/bodies/system/roster.hpp"

namespace cairn::sim {
namespace {

/// A weight is left off a block if the stack beneath, within so many cells, weighs so many times more, or stands on an
/// anchor and can bear that. This spares the analysis nearly every step that is taken on the ground.
constexpr double negligible_ratio = 50;
constexpr int deepest_look = 16;
/// In a crush, it heeds no more of the others than this.
constexpr std::size_t most_neighbours = 32;

Point within_top_speed(Point v) {
  const auto limited = [](std::int64_t part) { return std::clamp(part, -Walker::top_speed, Walker::top_speed); };
  return {limited(v.x), limited(v.y), limited(v.z)};
}

Point velocity_at(const rigid::Body& body, Point point) {
  const rigid::Vec v = body.velocity_at(rigid::as_vec(point.in_cells())) * rigid::tick_seconds;
  return within_top_speed(Point::of({v.x, v.y, v.z}));
}

Cuboid under_soles(const Walker& walker) {
  const Cuboid extent = walker.extent();
  return {extent.low - Point{0, 1, 0}, {extent.high.x, extent.low.y, extent.high.z}};
}

}  // namespace

Stepping::Stepping(const Tick& tick, const Gait& gait, double weight, Blame& blame)
    : tick_(tick), gait_(gait), weight_(weight), blame_(blame), ground_(tick.world) {
  for (auto& [id, row] : tick.objects.rows<rigid::Body>()) {
    const NearBody body{row.object.box(1 + row.object.top_speed() * rigid::tick_seconds), row.object.box(), id, &row};
    body.place.for_each_column([&](ColumnPos column) { bodies_[column].push_back(body); });
  }
  for (const auto& [id, row] : tick.objects.rows<Avatar>())
    by_x_.push_back({row.object.walker.position.x, row.object.walker.position, &row.object});
  std::ranges::stable_sort(by_x_, {}, &Other::first_x);
}

std::vector<Stepping::NearBody> Stepping::bodies_near(const Box& cells) const {
  std::vector<NearBody> found;
  cells.for_each_column([&](ColumnPos column) {
    if (const std::vector<NearBody>* there = bodies_.find(column))
      std::ranges::copy_if(*there, std::back_inserter(found),
                           [&](const NearBody& body) { return body.place.overlaps(cells); });
  });
  std::ranges::sort(found, {}, &NearBody::id);
  const auto is_same = [](const NearBody& one, const NearBody& other) { return one.id == other.id; };
  found.erase(std::unique(found.begin(), found.end(), is_same), found.end());
  return found;
}

bool Stepping::disturbs(const Avatar& avatar) const {
  const Box place = avatar.walker.extent().cells().grown(1);
  if (avatar.support.body != 0 && !tick_.objects.rows<rigid::Body>().contains(avatar.support.body)) return true;
  return !bodies_near(place).empty() ||
         std::ranges::any_of(tick_.traffic.stirred, [&](const ChunkLayers& each) { return place.reaches(each.chunk); });
}

Point Stepping::carry_of(const Avatar& avatar) const {
  const rigid::Rows& rows = tick_.objects.rows<rigid::Body>();
  const auto row = rows.find(avatar.support.body);
  if (row == rows.end()) return {};
  const rigid::Body& body = row->second.object;
  const Point soles = avatar.walker.position;
  if (body.size() != avatar.support.blocks) return velocity_at(body, soles);
  return within_top_speed(Point::of(body.report(row->first).to_world(avatar.support.anchor)) - soles);
}

Point Stepping::current_at(const Walker& walker) {
  for (const std::int64_t height : {Walker::height / 2, Walker::height / 16}) {
    const CellPos pos = (walker.position + Point{0, height, 0}).holder();
    if (ground_.at(pos).liquid == 0) continue;
    const Velocity velocity = tick_.world.currents()->at(pos);
    return Point::of({velocity.x, velocity.y, velocity.z});
  }
  return {};
}

void Stepping::find_neighbours(const Avatar& avatar, const Cuboid& range) {
  neighbours_.clear();
  const Point v = avatar.walker.velocity, carry = avatar.carry;
  const Cuboid own = avatar.walker.extent();
  const Cuboid near =
      own.grown(std::abs(v.x) + std::abs(v.z) + std::abs(carry.x) + std::abs(carry.z) + Point::cell / 2);
  const auto end = std::ranges::upper_bound(by_x_, range.high.x, {}, &Other::first_x);
  const Cuboid way{{near.low.x, range.low.y, near.low.z}, {near.high.x, range.high.y, near.high.z}};
  for (auto other = std::ranges::lower_bound(by_x_, range.low.x, {}, &Other::first_x); other != end; ++other) {
    const Cuboid extent = Walker{other->position}.extent();
    if (other->avatar != &avatar && way.overlaps(extent)) neighbours_.push_back(extent);
    if (neighbours_.size() == most_neighbours) break;
  }
}

Support Stepping::block_under(const Walker& walker) {
  std::optional<CellPos> block;
  const CellPos middle = walker.position.holder() - up;
  under_soles(walker).cells().for_each_cell([&](CellPos pos) {
    if (ground_.at(pos).solid && (!block || pos == middle)) block = pos;
  });
  if (!block || weight_ == 0) return {};
  const Materials& materials = tick_.world.materials();
  double beneath = 0, bearing = INFINITY;
  for (CellPos pos = *block; pos.y > block->y - deepest_look && ground_.at(pos).solid; --pos.y) {
    const MaterialId id = ground_.cells.material(pos);
    if (id == outside || materials[id].anchor) {
      if (bearing >= negligible_ratio * weight_) return {};
      break;
    }
    beneath += to_double(materials[id].weight);
    if (is_solid(id)) bearing = std::min(bearing, to_double(materials[id].bearing));
    if (beneath >= negligible_ratio * weight_) return {};
  }
  return {.is_block = true, .block = *block};
}

void Stepping::find_support(Avatar& avatar, bool has_walked) {
  const Support before = std::exchange(avatar.support, {});
  rigid::Rows& rows = tick_.objects.rows<rigid::Body>();
  if (avatar.walker.stance == Stance::standing) {
    const Cuboid soles = under_soles(avatar.walker);
    const auto block = std::ranges::find_if(blocks_, [&](const Cuboid& each) { return each.overlaps(soles); });
    if (block == blocks_.end()) {
      avatar.support = block_under(avatar.walker);
    } else {
      const ObjectId id = owners_[block - blocks_.begin()];
      const rigid::Body& body = rows.at(id).object;
      // Taking it afresh in each tick would let rounding walk it off.
      const bool keeps =
          id == before.body && body.size() == before.blocks && !has_walked &&
          std::abs(Point::of(body.report(id).to_world(before.anchor)).y - avatar.walker.position.y) < Point::cell / 16;
      avatar.support =
          keeps ? before : Support{id, body.report(id).to_shape(avatar.walker.position.in_cells()), body.size()};
    }
  }
  if (avatar.support == before) return;
  if (avatar.support.is_block) blame_.tread(avatar.support.block, avatar.player);
  for (const ObjectId id : {before.body, avatar.support.body}) {
    if (const auto row = rows.find(id); row != rows.end() && weight_ > 0) rigid::rouse(row->second);
  }
}

std::optional<Box> Stepping::step(ObjectId id, Avatar& avatar) {
  const AvatarState before = avatar;
  Perils perils(tick_, blame_, ground_, id, avatar);
  avatar.carry = carry_of(avatar);
  avatar.current = current_at(avatar.walker);
  for (const NearBody& body : bodies_near(avatar.walker.extent().cells())) {
    if (body.id == avatar.support.body) continue;
    perils.meet(body.row->object.report(body.id), velocity_at(body.row->object, avatar.walker.position), weight_);
  }

  const Cuboid range = range_of(avatar.walker, gait_, avatar.carry);
  const Box cells = range.cells(), in_touch = range.grown(Point::cell / 8).cells();
  blocks_.clear();
  owners_.clear();
  for (const NearBody& body : bodies_near(cells)) {
    if (!body.blocks.overlaps(in_touch)) continue;
    add_blocks(body.row->object.report(body.id), range, blocks_);
    owners_.resize(blocks_.size(), body.id);
  }
  find_neighbours(avatar, range);
  const Stride stride =
      walk(avatar.walker, avatar.intent, gait_, ground_, {blocks_, neighbours_, avatar.carry, avatar.current});
  if (stride.is_buried) avatar.walker.position = dig_out(avatar.walker, ground_);
  const Point own = avatar.walker.position - before.walker.position - avatar.carry;
  find_support(avatar, own.x != 0 || own.z != 0);
  const rigid::Rows& rows = tick_.objects.rows<rigid::Body>();
  const auto ridden = rows.find(avatar.support.body);
  perils.suffer(stride, before.walker.stance,
                ridden != rows.end() ? -velocity_at(ridden->second.object, avatar.walker.position).y : 0);
  const auto first = std::ranges::lower_bound(by_x_, before.walker.position.x, {}, &Other::first_x);
  std::ranges::find(first, by_x_.end(), &avatar, &Other::avatar)->position = avatar.walker.position;

  // One that pushes at another avatar must see that go.
  const bool is_held =
      (avatar.intent.x != 0 || avatar.intent.z != 0 || avatar.current != Point{}) && !neighbours_.empty();
  if (before != avatar || is_held) return std::nullopt;
  return Box{cells.low - CellPos{0, deepest_look, 0}, cells.high};
}

}  // namespace cairn::sim
