#include "sim/liquids/liquid_body.hpp"

namespace cairn::sim {
namespace {

/// A mark, and how many more surfaces move beyond it than before it.
using Turn = std::pair<std::int32_t, std::int64_t>;

std::vector<Turn> sorted_turns(const LiquidBody& body, Move move) {
  std::vector<Turn> turns;
  for (const ListedPool& part : body) {
    part.pool->for_each_bend(move, [&](std::int32_t mark, std::int64_t more) { turns.emplace_back(mark, more); });
  }
  std::ranges::sort(turns, {}, &Turn::first);
  return turns;
}

/// A counting sort, which threads can share.
std::vector<Turn> counted_turns(const LiquidBody& body, Move move, std::int32_t first, std::int32_t last,
                                Workers& workers) {
  using Share = std::vector<std::int32_t>;
  const std::size_t batch = std::max<std::size_t>(32, body.size() / 32);
  const auto shares = workers.gather_batches<Share>(std::span(body), batch, [&](auto parts, std::vector<Share>& found) {
    Share& share = found.emplace_back(last - first);
    for (const ListedPool& part : parts) {
      part.pool->for_each_bend(move, [&](std::int32_t mark, std::int64_t more) {
        if (mark < last) share[mark - first] += static_cast<std::int32_t>(more);
      });
    }
  });
  std::vector<Turn> turns(last - first);
  workers.visit_all(turns, 2048, [&](Turn& turn) {
    const auto index = static_cast<std::int32_t>(&turn - turns.data());
    turn.first = first + index;
    for (const Share& share : shares) turn.second += share[index];
  });
  return turns;
}

}  // namespace

UnitsByMark::UnitsByMark(const LiquidBody& body, Move move, std::int32_t first, std::int32_t last, Workers& workers) {
  constexpr std::int64_t marks_counted_per_surface_sorted = 16;
  std::int64_t surfaces = 0;
  for (const ListedPool& part : body) surfaces += part.pool->summary[move].count;
  const std::vector<Turn> turns = surfaces * marks_counted_per_surface_sorted < last - first
                                      ? sorted_turns(body, move)
                                      : counted_turns(body, move, first, last, workers);
  Bend bend{first};
  bends_.reserve(turns.size() + 1);
  bends_.push_back(bend);
  for (const auto& [mark, more] : turns) {
    if (more == 0) continue;
    bend = {mark, bend.moving + more, bend.units + bend.moving * (mark - bend.mark)};
    bends_.push_back(bend);
  }
}

std::int64_t UnitsByMark::at(std::int32_t mark) const {
  const Bend& before = *std::prev(std::ranges::upper_bound(bends_, mark, {}, &Bend::mark));
  return before.units + before.moving * (mark - before.mark);
}

}  // namespace cairn::sim
