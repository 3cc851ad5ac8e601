#include "sim/oozes/oozes.hpp"

#include <stdexcept>

#include "sim/oozes/crawl.hpp"

namespace cairn::sim {
namespace {

Event death_of(const Ooze& ooze) {
  return {.kind = Event::Kind::ooze_died, .place = {ooze.head, ooze.head}, .ooze = ooze.id};
}

void dissolve(const Tick& tick, const Ooze& ooze) {
  for (const CellPos pos : ooze.cells) {
    const Cell cell = tick.world.at(pos);
    if (cell.living() && cell.material == ooze.material) tick.world.set(pos, tick.world.materials().broken(cell));
  }
  tick.events.push_back(death_of(ooze));
}

int cost_of(const Ooze& ooze) { return ooze.particles() + Oozes::cost_of_head; }

/// The most that each may take of a tick's budget. What the small ones leave goes to the large.
int fair_share(std::vector<int> costs) {
  std::ranges::sort(costs);
  int left = Oozes::budget;
  for (auto cost = costs.begin(); cost != costs.end(); left -= *cost++) {
    if (const int each = left / static_cast<int>(costs.end() - cost); *cost > each) return each;
  }
  return Oozes::budget;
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
  auto [entry, last] = edit.all ? std::pair(entries_.begin(), entries_.end()) : entries_.equal_range(edit.id);
  while (entry != last) {
    entry->second.ooze.heading = edit.heading;
    entry->second.asleep_in.reset();
    if (edit.dissolve) dissolve(tick, entry->second.ooze);
    entry = edit.dissolve ? entries_.erase(entry) : std::next(entry);
  }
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

std::vector<Oozes::Turn> Oozes::deal_turns(std::uint64_t tick) {
  // By what they are and not by which are awake, since sleep must change nothing. Those with no heading mostly sleep,
  // so they have a budget of their own, and do not slow the others.
  const auto kind_of = [](const Ooze& ooze) { return ooze.heading == CellPos{} ? 0 : 1; };
  std::array<std::vector<int>, 2> costs;
  for (const auto& [id, entry] : entries_) costs[kind_of(entry.ooze)].push_back(cost_of(entry.ooze));
  const std::array shares{fair_share(costs[0]), fair_share(costs[1])};
  std::array<std::uint64_t, 2> slowed{};
  std::vector<Turn> turns;
  for (auto& [id, entry] : entries_) {
    const int kind = kind_of(entry.ooze);
    const std::uint64_t period = (cost_of(entry.ooze) + shares[kind] - 1) / shares[kind];
    const std::uint64_t time = tick + (period > 1 ? slowed[kind]++ : 0);
    if (!entry.asleep_in && time % period == 0) turns.push_back({&entry, time / period});
  }
  return turns;
}

void Oozes::step(const Tick& tick) {
  if (at_rest()) return;
  const std::vector<Turn> awake = deal_turns(tick.number);
  const auto crawls = tick.workers.gather<Crawl>(awake, 1, [&](const Turn& turn, std::vector<Crawl>& planned) {
    planned.push_back(plan_crawl(tick, turn.entry->ooze, turn.number));
  });
  for (std::size_t i = 0; i < awake.size(); ++i) {
    Ooze& ooze = awake[i].entry->ooze;
    carry_out_crawl(tick.world, crawls[i], ooze);
    if (!crawls[i].restless) awake[i].entry->asleep_in = watched_for(crawls[i].seen, tick.world.borders());
    if (ooze.particles() > 0) continue;
    tick.events.push_back(death_of(ooze));
    entries_.erase(std::uint32_t{ooze.id});
  }
}

}  // namespace cairn::sim
