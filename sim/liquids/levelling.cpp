// Each surface of a body may rise or sink by a limited amount in a step. For any mark, that gives the units which the
// lower surfaces would take to rise to it, and those which the higher would give to sink to it. Bisection finds where
// the two meet, and so the most that can move downhill. A second bisection finds each side's own mark for exactly that
// amount, and the odd units go to the surfaces nearest the disturbance. So volume is exact.
//
// A body that touches an endless supply goes toward the level of that instead.
#include "sim/liquids/levelling.hpp"

#include <tuple>

namespace cairn::sim {
namespace {

/// The last mark in [low, high) at which something holds. It must hold at `low`, and change only once.
template <class Holds>
std::int32_t last_mark_where(std::int32_t low, std::int32_t high, Holds holds) {
  while (high - low > 1) {
    const std::int32_t middle = low + (high - low) / 2;
    (holds(middle) ? low : high) = middle;
  }
  return low;
}

std::int32_t first_start(const LiquidBody& body, Move move) {
  std::int32_t first = INT32_MAX;
  for (const auto& part : body) first = std::min(first, part.pool->summary[move].first_start);
  return first;
}

/// Seen from above: the middle of a body's highest surfaces, or of its lowest.
CellPos middle_of_leaders(const LiquidBody& body, Move move) {
  constexpr std::int64_t bias = 2 * farthest_origin;  // Keeps the sums positive, so that division rounds one way.
  const std::int32_t first = first_start(body, move);
  std::int64_t count = 0;
  std::int64_t x = 0;
  std::int64_t z = 0;
  for (const auto& part : body) {
    const Pool::Summary& all = part.pool->summary[move];
    if (all.first_start != first) continue;
    const CellPos corner = cell_at(part.column, 0, 0);
    count += all.leaders;
    x += all.leaders_x + (corner.x + bias) * all.leaders;
    z += all.leaders_z + (corner.z + bias) * all.leaders;
  }
  return {static_cast<int>(x / count - bias), 0, static_cast<int>(z / count - bias)};
}

std::int64_t squared_length(CellPos step) { return std::int64_t{step.x} * step.x + std::int64_t{step.z} * step.z; }

std::int64_t least_squared_distance(ColumnPos column, CellPos to) {
  return squared_length(Box::of({column.x, 0, column.z}).clamp(to) - to);
}

/// The top cells of a body's lowest surfaces, or of its highest.
std::vector<CellPos> leaders(const LiquidBody& body, Move move, int floor) {
  std::vector<CellPos> found;
  const std::int32_t first = first_start(body, move);
  for (const auto& part : body) {
    if (part.pool->summary[move].first_start != first) continue;
    for (const Surface& surface : part.pool->surfaces) {
      if (surface.reach[move] == 0 || surface.start(move) != first) continue;
      found.push_back(cell_at(part.column, surface.spot, floor + (surface.head - 1) / full_level));
      if (found.size() == Transfer::most_ends) return found;
    }
  }
  return found;
}

/// Empties a cell, by moving it and what is above it up as far as the first air.
void lift(Column& column, int spot, int y) {
  int open = y;
  while (column.material(spot, open) != air) ++open;
  for (; open > y; --open) column.shift(spot, open, column.at(spot, open - 1));
}

/// In a column that `is_plain`, a cell is known without reading it.
void move_surface(Column& column, int floor, const Surface& surface, int gain, MaterialId id, bool is_plain) {
  const int top = (surface.head - 1) / full_level, y = floor + top;
  const int before = surface.head - top * full_level, after = before + gain;
  const Cell liquid = is_plain ? Cell{id, static_cast<std::uint8_t>(before)} : column.at(surface.spot, y);
  const auto refill = [&](int height, int from, int to) {
    if (is_plain) return column.shift_plain(surface.spot, height, id, from, to);
    column.shift(surface.spot, height, (from == full_level ? column.at(surface.spot, height) : liquid).holding(to));
  };
  refill(y, before, std::clamp<int>(after, 0, full_level));
  if (after < 0) refill(y - 1, full_level, after + full_level);
  if (after <= full_level) return;
  if (column.material(surface.spot, y + 1) == air) return refill(y + 1, 0, after - full_level);
  lift(column, surface.spot, y + 1);
  column.shift(surface.spot, y + 1, liquid.holding(after - full_level));
}

void share_out(const LiquidBody& body, Move move, std::int32_t mark, std::int64_t left, Workers& workers,
               std::vector<SurfaceOrder>& orders) {
  // The odd units go to the surfaces nearest to what disturbed the body, so that the rest of a lake stays asleep.
  struct Candidate {
    std::int64_t distance;
    ColumnPos cell;  ///< Seen from above.
    std::uint32_t part;

    bool operator<(const Candidate& other) const {
      return std::tie(distance, cell) < std::tie(other.distance, other.cell);
    }
  };
  const CellPos cause = middle_of_leaders(body, move == rise ? sink : rise);
  std::vector<std::size_t> order_of(body.size(), SIZE_MAX);
  const auto order_for = [&](std::size_t part) -> SurfaceOrder& {
    if (order_of[part] == SIZE_MAX) {
      order_of[part] = orders.size();
      orders.push_back({body[part], move, mark});
    }
    return orders[order_of[part]];
  };
  std::vector<std::pair<std::int64_t, std::uint32_t>> unsearched;
  for (std::uint32_t part = 0; part < body.size(); ++part) {
    const Pool::Summary& all = body[part].pool->summary[move];
    if (mark > all.first_start) order_for(part);
    if (mark >= all.first_start && mark < all.last_end)
      unsearched.emplace_back(least_squared_distance(body[part].column, cause), part);
  }
  std::ranges::make_heap(unsearched, std::greater{});

  std::vector<Candidate> candidates;
  std::int64_t furthest_needed = INT64_MAX;
  const auto is_worth_going_on = [&] { return !unsearched.empty() && unsearched.front().first <= furthest_needed; };
  for (std::size_t width = 1; is_worth_going_on(); width *= 2) {
    std::vector<std::uint32_t> nearest;
    for (; nearest.size() < width && is_worth_going_on(); unsearched.pop_back()) {
      std::ranges::pop_heap(unsearched, std::greater{});
      nearest.push_back(unsearched.back().second);
    }
    append(candidates, workers.gather<Candidate>(nearest, 4, [&](std::uint32_t part, std::vector<Candidate>& found) {
      for (const Surface& surface : body[part].pool->surfaces) {
        if (!surface.can_pass(mark, move)) continue;
        const CellPos pos = cell_at(body[part].column, surface.spot, 0);
        const std::int64_t distance = squared_length(pos - cause);
        if (distance <= furthest_needed) found.push_back({distance, {pos.x, pos.z}, part});
      }
    }));
    if (std::ssize(candidates) < left) continue;
    std::nth_element(candidates.begin(), candidates.begin() + left - 1, candidates.end());
    candidates.resize(left);
    furthest_needed = candidates.back().distance;
  }
  for (const Candidate& chosen : candidates) order_for(chosen.part).beyond.add(spot_of(chosen.cell.x, chosen.cell.z));
}

void level_with_sea(const LiquidBody& body, int floor, Workers& workers, Levelling& plan) {
  for (const Move move : moves) {
    std::int32_t mark = Pool::no_sea;
    for (const ListedPool& part : body) mark = std::min(mark, part.pool->sea[move]);
    if (mark == Pool::no_sea) continue;
    const std::int32_t first = first_start(body, move);
    if (first >= mark) continue;
    for (const ListedPool& part : body) {
      if (mark > part.pool->summary[move].first_start) plan.orders.push_back({part, move, mark, true});
    }
    plan.transfer.units += UnitsByMark(body, move, first, mark, workers).at(mark);
    plan.transfer.ends[move] = leaders(body, move, floor);
  }
}

void level(const LiquidBody& body, int floor, Workers& workers, Levelling& plan) {
  const std::int32_t lowest = first_start(body, rise);
  const std::int32_t highest = -first_start(body, sink);
  if (lowest == INT32_MAX || highest < lowest + 2) return;
  const std::array<std::int32_t, 2> first{lowest, -highest}, last{highest, -lowest};
  const std::array units{UnitsByMark(body, rise, first[rise], last[rise], workers),
                         UnitsByMark(body, sink, first[sink], last[sink], workers)};
  // The most that can move from above some level to below it. That is where room below overtakes liquid above.
  const std::int32_t below = last_mark_where(
      lowest, highest, [&](std::int32_t level) { return units[rise].at(level) < units[sink].at(-level); });
  const std::int64_t moved = std::max(units[rise].at(below), units[sink].at(-(below + 1)));
  for (const Move move : moves) {
    const std::int32_t short_of_it =
        last_mark_where(first[move], last[move], [&](std::int32_t mark) { return units[move].at(mark) < moved; });
    share_out(body, move, short_of_it, moved - units[move].at(short_of_it), workers, plan.orders);
    plan.transfer.ends[move] = leaders(body, move, floor);
  }
  plan.transfer.units = moved;
}

}  // namespace

Levelling plan_levelling(const LiquidBody& body, int floor, Workers& workers) {
  Levelling plan{{body.front().pool->liquid}};
  level_with_sea(body, floor, workers, plan);
  if (plan.transfer.units == 0) level(body, floor, workers, plan);
  if (plan.transfer.units == 0) return plan;
  for (const ListedPool& part : body) plan.transfer.columns.push_back(part.column);
  plan.transfer.columns = distinct(plan.transfer.columns);
  return plan;
}

void carry_out(const SurfaceOrder& order, Column& column, int floor) {
  const auto& [part, move, mark, by_sea, beyond] = order;
  constexpr std::size_t surfaces_worth_a_look = 64;
  const bool is_plain = part.pool->surfaces.size() >= surfaces_worth_a_look && column.is_plain();
  for (const Surface& surface : part.pool->surfaces) {
    const int units =
        surface.units_to(beyond.has(surface.spot) && surface.can_pass(mark, move) ? mark + 1 : mark, move);
    if (units == 0) continue;
    move_surface(column, floor, surface, move == rise ? units : -units, part.pool->liquid, is_plain);
    if (by_sea) column.tally().add(part.pool->liquid, move == rise ? units : -units);
  }
}

}  // namespace cairn::sim
