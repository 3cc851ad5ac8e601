#include "sim/tick/conflicts.hpp"

#include <set>

namespace cairn::sim {

std::vector<CellWrite> resolve_conflicts(const Tick& tick, std::span<const WritePair> pairs) {
  std::vector<std::pair<std::uint64_t, const WritePair*>> tickets;
  tickets.reserve(pairs.size());
  for (const WritePair& pair : pairs) {
    tickets.emplace_back(combine(combine(combine(tick.seed, tick.number), pair[0].pos), pair[1].pos), &pair);
  }
  std::ranges::stable_sort(tickets, {}, [](const auto& ticket) { return ticket.first; });
  std::set<CellPos> used;
  std::vector<CellWrite> writes;
  for (const auto& [number, pair] : tickets) {
    if (used.contains((*pair)[0].pos) || used.contains((*pair)[1].pos)) continue;
    for (const CellWrite& write : *pair) {
      if (tick.world.bounds().contains(write.pos)) used.insert(writes.emplace_back(write).pos);
    }
  }
  return writes;
}

}  // namespace cairn::sim
