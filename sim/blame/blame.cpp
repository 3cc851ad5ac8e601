// Blame is passed on by contact. A change that is some player's doing leaves a mark, and a change that the physics
// makes takes its author from the marks that could have caused it:
//
// - Fire, melting and reactions look at the nearest marks of heat.
// - What breaks or comes loose looks along the structure that it was part of, and takes the latest mark there.
// - What a body breaks, and the cells in which it lands, go to whoever set that body loose.
#include "sim/blame/blame.hpp"

#include <unordered_set>

#include "sim/bodies/shape/body.hpp"
#include "sim/grid/cell_map.hpp"

namespace cairn::sim {
namespace {

/// How long marks last. That ranks them too: a block that was taken away outweighs one that was added up to ten ticks
/// later, and both outweigh a walker for as long as a large solve takes.
constexpr std::uint64_t ticks_of_treading = 160, ticks_of_building = 200, ticks_of_digging = 210, ticks_of_heat = 6000;
constexpr std::size_t most_searched_blocks = 20'000, most_spills = 256;
constexpr int reach_of_flames = 3, reach_of_spills = 32, reach_of_bodies = 4;

/// Rewrites in bricks that touch one another.
struct Cluster {
  Box place;
  std::vector<const Rewrite*> rewrites{};
};

std::vector<Cluster> clusters_of(std::span<const Rewrite> rewrites) {
  std::map<CellPos, std::vector<const Rewrite*>> bricks;
  for (const Rewrite& rewrite : rewrites) bricks[Marks::brick_of(rewrite.pos)].push_back(&rewrite);
  std::vector<Cluster> clusters;
  while (!bricks.empty()) {
    Cluster& cluster = clusters.emplace_back(Cluster{Box::around(bricks.begin()->second.front()->pos, 0)});
    std::vector<CellPos> found;
    const auto take = [&](CellPos brick) {
      const auto node = bricks.extract(brick);
      if (node.empty()) return;
      append(cluster.rewrites, node.mapped());
      found.push_back(brick);
    };
    for (take(bricks.begin()->first); !found.empty();) {
      const CellPos brick = found.back();
      found.pop_back();
      for (const CellPos face : faces) take(brick + face);
    }
    for (const Rewrite* rewrite : cluster.rewrites) cluster.place = cluster.place.joined({rewrite->pos, rewrite->pos});
  }
  return clusters;
}

bool is_block(const Materials& materials, Cell cell) { return !materials.is_fluid(cell.material) && !cell.stands_in(); }

}  // namespace

void Blame::step(const Tick& tick) {
  now_ = tick.number;
  shaken_.set_time(now_);
  kindled_.set_time(now_);
}

void Blame::begin(const Tick& tick, Trail trail) {
  is_tracing_ = trail != Trail::none && !(trail == Trail::heat ? kindled_.empty() : is_idle());
  first_event_ = tick.traffic.events.size();
  last_id_ = tick.objects.last_id();
  if (is_tracing_) tick.world.log_rewrites(Logging::blocks);
}

void Blame::end(const Tick& tick, Trail trail) {
  if (trail == Trail::none || !is_tracing_) return;
  const std::vector<Rewrite> rewrites = tick.world.take_rewrites();
  if (trail == Trail::heat) trace_heat(tick, rewrites);
  if (trail == Trail::structure) trace_structure(tick, rewrites);
  if (trail == Trail::bodies) trace_bodies(tick, rewrites);
}

void Blame::begin(const Tick& tick, Author author) {
  first_event_ = tick.traffic.events.size();
  last_id_ = tick.objects.last_id();
  if (author != 0) tick.world.log_rewrites(Logging::all);
}

void Blame::end(const Tick& tick, Author author, const Edit& edit) {
  if (author == 0) return;
  const Materials& materials = tick.world.materials();
  std::optional<CellPos> spilt;
  for (Rewrite& rewrite : tick.world.take_rewrites()) {
    // What it displaced is still in the world.
    if (materials.is_fluid(rewrite.old.material) && rewrite.cell.material != air &&
        rewrite.cell.material != rewrite.old.material)
      rewrite.old = {};
    note(tick, rewrite, author, Deed::Kind::edit);
    const Cell made = rewrite.cell;
    if (materials.is_liquid(made.material) && made.heat > 0) spilt = rewrite.pos;
  }
  if (spilt && spills_.size() == most_spills) spills_.erase(spills_.begin());
  if (spilt) spills_.push_back({*spilt, {author, now_ + ticks_of_heat}});
  for (Event& event : std::span(tick.traffic.events).subspan(first_event_)) event.author = author;
  adopt_bodies(tick, [&](const Box&) { return Missile{author, author, date_}; });
  const auto* push = std::get_if<Push>(&edit);
  if (push != nullptr && tick.objects.rows<rigid::Body>().contains(push->body)) {
    missiles_[push->body].mover = author;
    missiles_[push->body].place = tick.objects.rows<rigid::Body>().at(push->body).object.box();
  }
}

void Blame::note(const Tick& tick, const Rewrite& rewrite, Author author, Deed::Kind kind) {
  if (author == 0) return;
  const Materials& materials = tick.world.materials();
  const auto plain = [](Cell cell) { return cell.stands_in() || cell.living() ? Cell{} : cell; };
  const Cell old = plain(rewrite.old), made = plain(rewrite.cell);
  const CellPos brick = Marks::brick_of(rewrite.pos);
  if (rewrite.cell.burn != 0 || (kind == Deed::Kind::edit && made.heat > std::max<Heat>(0, old.heat)))
    kindled_.put(brick, {author, now_ + ticks_of_heat});
  if (is_block(materials, old) || is_block(materials, made) || materials.is_liquid(made.material))
    shaken_.put(brick, {author, now_ + (is_block(materials, old) ? ticks_of_digging : ticks_of_building)});
  if (old.material == air && made.material == air) return;
  tick.traffic.deeds.push_back(
      {rewrite.pos, author, kind, old.material, old.level, old.variant, made.material, made.level});
}

void Blame::adopt_bodies(const Tick& tick, const std::function<Missile(const Box&)>& missile_of) {
  const rigid::Rows& rows = tick.objects.rows<rigid::Body>();
  for (auto row = rows.upper_bound(last_id_); row != rows.end(); ++row) {
    const Box place = row->second.object.box();
    Missile missile = missile_of(place);
    missile.place = place;
    if (missile.mover != 0) missiles_[row->first] = missile;
  }
}

Author Blame::of_fire(const Box& cells) const {
  if (kindled_.empty()) return 0;
  for (const int reach : {1, reach_of_flames}) {
    if (const Author author = kindled_.within(cells.grown(reach)).author; author != 0) return author;
  }
  const auto spill = std::find_if(spills_.rbegin(), spills_.rend(), [&](const Spill& each) {
    return each.mark.until > now_ && Box::around(each.place, reach_of_spills).overlaps(cells);
  });
  return spill != spills_.rend() ? spill->mark.author : 0;
}

void Blame::trace_heat(const Tick& tick, std::span<const Rewrite> rewrites) {
  for (const Rewrite& rewrite : rewrites) {
    if (rewrite.old.burn == 0 && rewrite.cell.burn == 0 && rewrite.old.heat <= 0) continue;
    const Author own = kindled_.at(Marks::brick_of(rewrite.pos)).author;
    note(tick, rewrite, own != 0 ? own : of_fire({rewrite.pos, rewrite.pos}), Deed::Kind::damage);
  }
}

Marks::Mark Blame::search(const World& world, std::vector<CellPos> cells) const {
  WorldReader reader(world);
  const auto is_open = [&](CellPos pos) { return world.materials().is_fluid(reader.material(pos)); };
  CellMap<bool> seen;
  std::unordered_set<CellPos, PosHash> bricks;
  Marks::Mark latest;
  for (std::size_t next = 0; next < cells.size() && next < most_searched_blocks; ++next) {
    for (const CellPos face : faces) {
      const CellPos pos = cells[next] + face, brick = Marks::brick_of(pos);
      if (std::exchange(seen[pos], true)) continue;
      if (bricks.insert(brick).second) latest = latest.or_later(shaken_.at(brick));
      const Cell cell = reader.at(pos);
      if (!is_solid(cell.material) || cell.material == outside) continue;
      // Charring weakens a block, and leaves no mark.
      if (const Author author = cell.burn != 0 ? kindled_.at(brick).author : 0; author != 0)
        latest = latest.or_later({author, now_ + ticks_of_building});
      // The ground has no open side or underside, so the search keeps to what stands on it.
      const auto opens = [&](CellPos way) { return way != up && is_open(pos + way); };
      if (std::ranges::any_of(faces, opens)) cells.push_back(pos);
    }
  }
  return latest;
}

void Blame::trace_structure(const Tick& tick, std::span<const Rewrite> rewrites) {
  // All look before any marks, so that two falls in one tick do not take each other's authors.
  const std::vector<Cluster> clusters = clusters_of(rewrites);
  std::vector<Author> authors;
  authors.reserve(clusters.size());
  for (const Cluster& cluster : clusters) {
    std::vector<CellPos> cells;
    Marks::Mark latest;
    std::optional<CellPos> last_brick;
    for (const Rewrite* rewrite : cluster.rewrites) {
      if (cells.size() < most_searched_blocks) cells.push_back(rewrite->pos);
      const CellPos brick = Marks::brick_of(rewrite->pos);
      if (std::exchange(last_brick, brick) == brick) continue;
      Box::around(brick, 1).for_each_cell([&](CellPos near) { latest = latest.or_later(shaken_.at(near)); });
    }
    // Nothing can be later than a mark of the last tick.
    if (latest.until + 1 < now_ + ticks_of_digging) latest = latest.or_later(search(tick.world, std::move(cells)));
    authors.push_back(latest.author);
  }
  for (std::size_t i = 0; i < clusters.size(); ++i) {
    for (const Rewrite* rewrite : clusters[i].rewrites) note(tick, *rewrite, authors[i], Deed::Kind::damage);
  }
  for (Event& event : std::span(tick.traffic.events).subspan(first_event_))
    event.author = shaken_.within(event.place.grown(1)).author;
  adopt_bodies(tick, [&](const Box& place) {
    const Author author = shaken_.within(place).author;
    return Missile{author, author, date_};
  });
}

void Blame::trace_bodies(const Tick& tick, std::span<const Rewrite> rewrites) {
  const rigid::Rows& rows = tick.objects.rows<rigid::Body>();
  // Until the end, each has the place of all its pieces too, if it broke in this tick.
  std::vector<std::pair<Missile*, Box>> moved;
  for (auto& [id, missile] : missiles_) {
    const auto row = rows.find(id);
    if (row == rows.end()) continue;
    missile.place = missile.place.joined(moved.emplace_back(&missile, row->second.object.box()).second);
  }
  const auto missile_near = [&](const Box& place) {
    for (const int reach : {0, reach_of_bodies}) {
      for (const auto& [id, missile] : missiles_) {
        if (missile.place.grown(reach).overlaps(place)) return missile;
      }
    }
    return Missile{};
  };
  for (const Cluster& cluster : clusters_of(rewrites)) {
    Missile missile = missile_near(cluster.place);
    // A large body is set slab by slab, once it is gone.
    if (missile.mover == 0) missile.maker = missile.mover = of_blocks(cluster.place.grown(1));
    for (const Rewrite* rewrite : cluster.rewrites) {
      const bool breaks = is_block(tick.world.materials(), rewrite->old);
      note(tick, *rewrite, breaks ? missile.mover : missile.maker, Deed::Kind::damage);
    }
  }
  adopt_bodies(tick, missile_near);
  for (Event& event : std::span(tick.traffic.events).subspan(first_event_)) {
    event.author = of_body(event.object);
    if (event.author == 0 || event.kind != Event::Kind::hit) continue;
    for (const CellPos corner : {event.place.low, event.place.high})
      shaken_.put(Marks::brick_of(corner), {event.author, now_ + ticks_of_digging});
  }
  for (const auto& [missile, place] : moved) missile->place = place;
  std::erase_if(missiles_, [&](const auto& entry) { return !rows.contains(entry.first); });
}

void Blame::tread(CellPos block, Author author) {
  if (author != 0) shaken_.put(Marks::brick_of(block), {author, now_ + ticks_of_treading});
}

Author Blame::of_blocks(const Box& cells) const {
  const Marks::Mark mark = shaken_.within(cells);
  return mark.until + 2 >= now_ + ticks_of_building ? mark.author : 0;
}

Author Blame::of_body(ObjectId id) const {
  const auto found = missiles_.find(id);
  return found != missiles_.end() ? found->second.mover : 0;
}

std::vector<ObjectId> Blame::pardon(Author author, std::uint64_t since) {
  shaken_.erase(author);
  kindled_.erase(author);
  std::erase_if(spills_, [&](const Spill& spill) { return spill.mark.author == author; });
  std::vector<ObjectId> bodies;
  for (const auto& [id, missile] : missiles_) {
    if (missile.maker == author && missile.made_at >= since) bodies.push_back(id);
  }
  for (const ObjectId id : bodies) missiles_.erase(id);
  return bodies;
}

void Blame::save(StateWriter& writer) const {
  if (is_idle()) return;
  shaken_.save(writer);
  kindled_.save(writer);
  writer(missiles_, spills_);
}

void Blame::restore(StateReader& reader, const World&) {
  shaken_.restore(reader);
  kindled_.restore(reader);
  reader(missiles_, spills_);
  const Box anywhere = Box::around({}, 2 * farthest_origin);
  const auto strays = [&](const auto& entry) { return !anywhere.contains(entry.second.place); };
  if (spills_.size() > most_spills || std::ranges::any_of(missiles_, strays) ||
      !std::ranges::all_of(spills_, [&](const Spill& spill) { return anywhere.contains(spill.place); }))
    throw std::invalid_argument("a mark of blame is out of range");
}

}  // namespace cairn::sim
