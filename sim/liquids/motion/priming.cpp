#include "sim/liquids/motion/priming.hpp"

#include "sim/liquids/motion/pushes.hpp"

namespace cairn::sim::hydro {
namespace {

bool lets_air_through(RunRef run, const LinkRef& link) {
  if (link.is_hatch) return link.sign > 0 ? run[Node::held] == 0 && !link.other.is_full() : link.other[Node::held] == 0;
  return std::max(run.level(), link.other.level()) < top_of(run, link.other);
}

}  // namespace

std::vector<Pocket> find_pockets(const Tick& tick, Sheet& sheet, std::span<const Conduit> conduits) {
  std::vector<RunRef> poured_into;
  for (const Conduit& conduit : conduits) {
    for (const auto& [link, member, none] : conduit.ports) {
      const bool is_fast = -link.sign * link[Link::speed] > sheet.liquid().jet_speed;
      if (is_fast && !is_beyond(link.other.index) && !link.other.is_full()) poured_into.push_back(link.other);
    }
  }
  std::vector<Pocket> pockets;
  const std::uint64_t first_mark = sheet.next_mark();
  for (const RunRef first : poured_into) {
    if (Sheet::mark_of(first) >= first_mark) continue;
    const std::uint64_t mark = Sheet::mark_of(first) = sheet.next_mark();
    std::vector<RunRef> runs{first};
    bool is_closed = true;
    for (std::size_t next = 0; next < runs.size() && is_closed; ++next) {
      const RunRef run = runs[next];
      sheet.surround(tick, run.tile);
      is_closed = run.run().top < tick.world.bounds().size().y;
      run.tile->for_each_link(run.index, [&](const LinkRef& link) {
        if (!lets_air_through(run, link) || link.other.is_full() || Sheet::mark_of(link.other) == mark) return;
        is_closed &=
            !is_beyond(link.other.index) && Sheet::mark_of(link.other) < first_mark && runs.size() < Pocket::most_runs;
        Sheet::mark_of(runs.emplace_back(link.other)) = mark;
      });
    }
    if (is_closed) pockets.push_back({std::move(runs)});
  }
  return pockets;
}

}  // namespace cairn::sim::hydro
