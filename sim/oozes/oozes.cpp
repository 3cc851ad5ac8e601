#include "sim/oozes/oozes.hpp"

#include <stdexcept>

#include "sim/oozes/crawl.hpp"

namespace cairn::sim {
namespace {

Event death_of(const Ooze& ooze) {
  return {.kind = Event::Kind::ooze_died, .place = {ooze.head, ooze.head}, .ooze = ooze.id};
}

/// An ooze at one end of a wrapping world looks at the other.
Box watched_for(Box seen, const Borders& borders) {
  for (std::size_t side = 0; side < sides.size(); ++side) {
    if (borders.edge(side).kind != Edge::Kind::wrap || !seen.overlaps(borders.rim(side))) continue;
    const CellPos far = borders.rim(opposite(side)).clamp(seen.low);
    seen = seen.joined({far, far});
  }
  return seen.clipped(borders.bounds());
}

}  // namespace

void Oozes::restore(State state, const World& world) {
  last_id_ = state.last_id;
  for (Ooze& ooze : state.oozes) {
    const SpawnOoze like{ooze.head, ooze.material, ooze.particles(), ooze.heading};
    const bool sound = ooze.id > 0 && ooze.id <= last_id_ && ooze.unformed >= 0 && entries_.size() < Ooze::most &&
                       check(like, world.bounds(), world.materials()) == EditFault::none &&
                       std::ranges::adjacent_find(ooze.cells, std::greater_equal{}) == ooze.cells.end() &&
                       std::ranges::all_of(ooze.cells, [&](CellPos pos) { return world.bounds().contains(pos); });
    if (!sound) throw std::invalid_argument("an ooze is outside the world or out of range");
    const std::uint32_t id = ooze.id;
    entries_[id] = {std::move(ooze)};
  }
}

Oozes::State Oozes::state() const {
  State state{.last_id = last_id_};
  for (const auto& [id, entry] : entries_) state.oozes.push_back(entry.ooze);
  return state;
}

std::vector<OozeReport> Oozes::report() const {
  std::vector<OozeReport> all;
  all.reserve(entries_.size());
  for (const auto& [id, entry] : entries_) {
    all.push_back({id, entry.ooze.material, entry.ooze.head, entry.ooze.heading, entry.ooze.particles()});
  }
  return all;
}

std::uint64_t Oozes::hash() const {
  std::uint64_t hash = last_id_;
  for (const auto& [id, entry] : entries_) {
    const Ooze& ooze = entry.ooze;
    hash = combine(combine(combine(combine(hash, id), ooze.head), ooze.heading), ooze.unformed);
    for (const CellPos pos : ooze.cells) hash = combine(hash, pos);
  }
  return hash;
}

void Oozes::spawn(const World& world, const SpawnOoze& edit) {
  const bool fits =
      entries_.size() < Ooze::most && last_id_ < UINT32_MAX && world.materials().is_fluid(world.at(edit.head).material);
  spawned_.push_back(fits ? ++last_id_ : 0);
  if (fits) entries_[last_id_] = {{last_id_, edit.material, edit.head, edit.heading, {}, edit.particles * full_level}};
}

void Oozes::steer(const Tick& tick, const SteerOoze& edit) {
  const auto found = entries_.find(edit.id);
  if (found == entries_.end()) return;
  Ooze& ooze = found->second.ooze;
  ooze.heading = edit.heading;
  found->second.asleep_in.reset();
  if (!edit.dissolve) return;
  for (const CellPos pos : ooze.cells) {
    const Cell cell = tick.world.at(pos);
    if (cell.living() && cell.material == ooze.material) tick.world.set(pos, tick.world.materials().broken(cell));
  }
  tick.events.push_back(death_of(ooze));
  entries_.erase(found);
}

void Oozes::notice(const World&, const Changes& changes) {
  for (auto& [id, entry] : entries_) {
    if (!entry.asleep_in) continue;
    const auto is_seen = [box = *entry.asleep_in](const auto& change) { return box.reaches(change.chunk); };
    if (std::ranges::any_of(changes.chunks, is_seen) || std::ranges::any_of(changes.conducted, is_seen))
      entry.asleep_in.reset();
  }
}

bool Oozes::at_rest() const {
  return std::ranges::all_of(entries_, [](const auto& entry) { return entry.second.asleep_in.has_value(); });
}

void Oozes::list_awake(const World&, std::vector<ChunkPos>& chunks) const {
  for (const auto& [id, entry] : entries_) {
    if (!entry.asleep_in) chunks.push_back(chunk_of(entry.ooze.head));
  }
}

void Oozes::step(const Tick& tick) {
  std::vector<Entry*> awake;
  for (auto& [id, entry] : entries_) {
    if (!entry.asleep_in) awake.push_back(&entry);
  }
  const auto crawls = tick.workers.gather<Crawl>(awake, 1, [&](const Entry* entry, std::vector<Crawl>& planned) {
    planned.push_back(plan_crawl(tick, entry->ooze));
  });
  for (std::size_t i = 0; i < awake.size(); ++i) {
    Ooze& ooze = awake[i]->ooze;
    carry_out_crawl(tick.world, crawls[i], ooze);
    if (!crawls[i].restless) awake[i]->asleep_in = watched_for(crawls[i].seen, tick.world.borders());
    if (ooze.particles() > 0) continue;
    tick.events.push_back(death_of(ooze));
    entries_.erase(std::uint32_t{ooze.id});
  }
}

}  // namespace cairn::sim
