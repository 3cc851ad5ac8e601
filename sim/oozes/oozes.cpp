#include "sim/oozes/oozes.hpp"

#include <stdexcept>

#include "sim/oozes/crawl.hpp"

namespace cairn::sim {
namespace {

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

std::vector<Oozes::Turn> Oozes::deal_turns(std::uint64_t tick) {
  // By what they are and not by which are awake, since sleep must change nothing. Those with no heading mostly sleep,
  // so they have a budget of their own, and do not slow the others.
  const auto kind_of = [](const Ooze& ooze) { return ooze.heading == CellPos{} ? 0 : 1; };
  std::array<std::vector<int>, 2> costs;
  for (const auto& [id, row] : rows()) costs[kind_of(row.object)].push_back(cost_of(row.object));
  const std::array shares{fair_share(costs[0]), fair_share(costs[1])};
  std::array<std::uint64_t, 2> slowed{};
  std::vector<Turn> turns;
  for (auto& [id, row] : rows()) {
    const int kind = kind_of(row.object);
    const std::uint64_t period = (cost_of(row.object) + shares[kind] - 1) / shares[kind];
    const std::uint64_t time = tick + (period > 1 ? slowed[kind]++ : 0);
    if (!row.asleep_in && time % period == 0) turns.push_back({id, &row, time / period});
  }
  return turns;
}

void Oozes::step(const Tick& tick) {
  if (at_rest()) return;
  const std::vector<Turn> awake = deal_turns(tick.number);
  const auto crawls = tick.workers.gather<Crawl>(awake, 1, [&](const Turn& turn, std::vector<Crawl>& planned) {
    planned.push_back(plan_crawl(tick, turn.row->object, turn.number));
  });
  for (std::size_t i = 0; i < awake.size(); ++i) {
    Ooze& ooze = awake[i].row->object;
    carry_out_crawl(tick.world, crawls[i], ooze);
    if (!crawls[i].restless) awake[i].row->asleep_in = watched_for(crawls[i].seen, tick.world.borders());
    if (ooze.particles() > 0) continue;
    tick.report(ooze.death(awake[i].id));
    rows().erase(awake[i].id);
  }
}

}  // namespace cairn::sim
