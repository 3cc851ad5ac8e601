#include "sim/rules/pressure.hpp"

#include <numeric>
#include <set>
#include <tuple>
#include <utility>

namespace cairn::sim {
namespace {

/// For each mark from `first` to `last`, the units that a body's surfaces would move to get there.
template <class Body>
std::vector<std::int64_t> units_by_mark(const Body& body, Move move, std::int32_t first, std::int32_t last,
                                        Workers& workers) {
  using Bends = std::vector<std::int32_t>;
  const std::size_t batch = std::max<std::size_t>(32, body.size() / 32);
  const auto shares = workers.gather_batches<Bends>(std::span(body), batch, [&](auto parts, std::vector<Bends>& found) {
    Bends& bends = found.emplace_back(last - first + 1);
    for (const auto& part : parts) {
      part.pool().for_each_bend(move, [&](std::int32_t mark, std::int64_t surfaces) {
        if (mark < last) bends[mark - first + 1] += static_cast<std::int32_t>(surfaces);
      });
    }
  });
  std::vector<std::int64_t> units(last - first + 1);
  workers.visit_all(units, 2048, [&](std::int64_t& sum) {
    for (const Bends& bends : shares) sum += bends[&sum - units.data()];
  });
  std::partial_sum(units.begin(), units.end(), units.begin());  // The surfaces that are moving at each mark.
  std::partial_sum(units.begin(), units.end(), units.begin());
  return units;
}

template <class Body>
std::int32_t first_start(const Body& body, Move move) {
  std::int32_t first = INT32_MAX;
  for (const auto& part : body) first = std::min(first, part.pool().summary[move].first_start);
  return first;
}

/// Seen from above: the middle of a body's highest surfaces, or of its lowest.
template <class Body>
CellPos middle_of_leaders(const Body& body, Move move) {
  constexpr std::int64_t bias = 2 * farthest_origin;  // Keeps the sums positive, so that division rounds one way.
  const std::int32_t first = first_start(body, move);
  std::int64_t count = 0;
  std::int64_t x = 0;
  std::int64_t z = 0;
  for (const auto& part : body) {
    const Pool::Summary& all = part.pool().summary[move];
    if (all.first_start != first) continue;
    const CellPos corner = cell_at(part.site->pos, 0, 0);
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
template <class Body>
std::vector<CellPos> leaders(const Body& body, Move move, int floor) {
  std::vector<CellPos> found;
  const std::int32_t first = first_start(body, move);
  for (const auto& part : body) {
    if (part.pool().summary[move].first_start != first) continue;
    for (const Surface& surface : part.pool().surfaces) {
      if (surface.reach[move] == 0 || surface.start(move) != first) continue;
      found.push_back(cell_at(part.site->pos, surface.spot, floor + (surface.head - 1) / full_level));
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

void move_surface(Column& column, int floor, const Surface& surface, int gain) {
  const int top = (surface.head - 1) / full_level;
  const int head = surface.head + gain;
  const Cell liquid = column.at(surface.spot, floor + top);
  column.refill(surface.spot, floor + top, liquid, std::clamp<int>(head - top * full_level, 0, full_level));
  if (head > (top + 1) * full_level) {
    lift(column, surface.spot, floor + top + 1);
    column.shift(surface.spot, floor + top + 1, liquid.holding(head - (top + 1) * full_level));
  }
  if (head < top * full_level)
    column.refill(surface.spot, floor + top - 1, column.at(surface.spot, floor + top - 1),
                  head - (top - 1) * full_level);
}

}  // namespace

Pressure::Pressure(const Materials& materials) {
  for (const MaterialId id : materials.ids()) {
    if (materials.is_liquid(id) && materials.spec(id).pressure) liquids_.seek(id);
  }
}

void Pressure::notice(const World& world, const Changes& changes) {
  liquids_.notice(changes);
  if (liquids_.placed().empty()) return;
  for (const ChunkChange& change : changes.chunks) {
    const auto has_levels = [&](ChunkPos pos, LayerMask layers) {
      const Chunk& chunk = world.chunk(pos);
      bool found = false;
      for_each_bit(layers, [&](int y) { found |= !chunk.is_zero(level_plane, y); });
      return found;
    };
    // Liquid comes to rest by a change in its own layer or in the one below.
    const auto [x, y, z] = change.chunk;
    const LayerMask layers = change.layers();
    if (world.cache() != nullptr || sites_.contains({x, z}) || has_levels(change.chunk, layers | layers << 1) ||
        has_levels({x, y + 1, z}, layers >> chunk_last)) {
      if (world.bounds().reaches(change.chunk)) changed_.push_back({x, z});
    }
  }
}

void Pressure::list_awake(const World& world, std::vector<ChunkPos>& chunks) const {
  for (const Transfer& transfer : transfers_) {
    for (const auto& ends : transfer.ends) std::ranges::transform(ends, std::back_inserter(chunks), chunk_of);
  }
  if (!transfers_.empty()) return;
  for (const ColumnPos pos : changed_) chunks.push_back({pos.x, chunk_index(world.bounds().low.y), pos.z});
}

Pressure::Site* Pressure::find_site(ColumnPos pos) {
  const auto found = sites_.find(pos);
  return found == sites_.end() ? nullptr : &found->second;
}

void Pressure::link(const Borders& borders, Site& site) {
  site.states.assign(site.found.pools.size(), {});
  for (std::size_t side = 0; side < sides.size(); ++side) {
    const std::optional<ColumnPos> next = borders.beside(site.pos, side);
    Site* other = next ? find_site(*next) : nullptr;
    if (other == nullptr) continue;
    const auto& ours = site.found.edges[side];
    const auto& theirs = other->found.edges[opposite(side)];
    for (auto a = ours.begin(), b = theirs.begin(); a != ours.end() && b != theirs.end();) {
      const PoolRef to{other, b->pool};
      std::vector<PoolRef>& links = site.states[a->pool].links;
      const bool touch = a->along == b->along && a->bottom <= b->top && b->bottom <= a->top;
      if (touch && to.pool().liquid == site.found.pools[a->pool].liquid && (links.empty() || links.back() != to)) {
        links.push_back(to);
      }
      ++(std::pair(a->along, a->top) < std::pair(b->along, b->top) ? a : b);
    }
  }
}

void Pressure::refresh_sites(const Tick& tick, const std::vector<ColumnPos>& columns) {
  std::vector<Site*> work;
  std::vector<ColumnPos> around = columns;
  for (const ColumnPos pos : columns) {
    work.push_back(&sites_[pos]);
    work.back()->pos = pos;
    for (std::size_t side = 0; side < sides.size(); ++side) {
      around.push_back(tick.world.borders().beside(pos, side).value_or(pos));
    }
  }
  tick.workers.for_each(work.size(), [&](std::size_t i) {
    work[i]->found = find_pools(tick, *tick.world.find_column(work[i]->pos), liquids_.placed());
  });
  for (const Site* site : work) {
    if (site->found.pools.empty()) sites_.erase(ColumnPos(site->pos));
  }
  around = distinct(around);
  tick.workers.visit_all(around, 8, [&](ColumnPos pos) {
    if (Site* site = find_site(pos)) link(tick.world.borders(), *site);
  });
}

std::vector<ColumnPos> Pressure::seeds(const World& world) {
  std::vector<ColumnPos> found = changed_;
  for (const ColumnPos pos : changed_) {
    const Site* site = find_site(pos);
    for (std::size_t side = 0; side < sides.size(); ++side) {
      const bool may_have_joined = site != nullptr ? !site->found.edges[side].empty() : world.cache() != nullptr;
      if (may_have_joined) found.push_back(world.borders().beside(pos, side).value_or(pos));
    }
  }
  return distinct(found);
}

void Pressure::find_missing_sites(const Tick& tick, const std::vector<ColumnPos>& seeds) {
  std::set<ColumnPos> seen(seeds.begin(), seeds.end());
  for (std::set<ColumnPos> front = seen; !front.empty();) {
    std::vector<ColumnPos> missing;
    for (const ColumnPos pos : front) {
      if (!sites_.contains(pos) && !std::ranges::binary_search(changed_, pos)) missing.push_back(pos);
    }
    refresh_sites(tick, missing);
    for (const ColumnPos pos : std::exchange(front, {})) {
      const Site* site = find_site(pos);
      for (std::size_t side = 0; site != nullptr && side < sides.size(); ++side) {
        const std::optional<ColumnPos> next = tick.world.borders().beside(pos, side);
        if (next && !site->found.edges[side].empty() && seen.insert(*next).second) front.insert(*next);
      }
    }
  }
}

void Pressure::forget(const World& world, ColumnPos column) {
  if (sites_.erase(column) == 0) return;
  for (std::size_t side = 0; side < sides.size(); ++side) {
    if (Site* site = find_site(world.borders().beside(column, side).value_or(column))) link(world.borders(), *site);
  }
}

Pressure::Body Pressure::gather_body(PoolRef first, std::uint64_t tick) {
  Body body;
  const auto visit = [&](PoolRef part) {
    if (std::exchange(part.site->states[part.index].visited_in, tick) != tick) body.push_back(part);
  };
  visit(first);
  for (std::size_t next = 0; next != body.size();) {
    const PoolRef part = body[next++];
    for (const PoolRef other : part.site->states[part.index].links) visit(other);
  }
  return body;
}

void Pressure::share_out(const Body& body, Move move, std::int32_t mark, std::int64_t left, Workers& workers,
                         std::vector<Order>& orders) {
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
  const auto order_for = [&](std::size_t part) -> Order& {
    if (order_of[part] == SIZE_MAX) {
      order_of[part] = orders.size();
      orders.push_back({body[part], move, mark});
    }
    return orders[order_of[part]];
  };
  std::vector<std::pair<std::int64_t, std::uint32_t>> unsearched;
  for (std::uint32_t part = 0; part < body.size(); ++part) {
    const Pool::Summary& all = body[part].pool().summary[move];
    if (mark > all.first_start) order_for(part);
    if (mark >= all.first_start && mark < all.last_end)
      unsearched.emplace_back(least_squared_distance(body[part].site->pos, cause), part);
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
      for (const Surface& surface : body[part].pool().surfaces) {
        if (!surface.can_pass(mark, move)) continue;
        const CellPos pos = cell_at(body[part].site->pos, surface.spot, 0);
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

Pressure::Plan Pressure::plan(const Body& body, int floor, Workers& workers) {
  Plan plan{{body.front().pool().liquid}};
  level_with_sea(body, floor, workers, plan);
  if (plan.transfer.units == 0) level(body, floor, workers, plan);
  if (plan.transfer.units == 0) return plan;
  for (const PoolRef& part : body) plan.transfer.columns.push_back(part.site->pos);
  plan.transfer.columns = distinct(plan.transfer.columns);
  return plan;
}

void Pressure::level_with_sea(const Body& body, int floor, Workers& workers, Plan& plan) {
  for (const Move move : moves) {
    std::int32_t mark = Pool::no_sea;
    for (const PoolRef& part : body) mark = std::min(mark, part.pool().sea[move]);
    if (mark == Pool::no_sea) continue;
    const std::int32_t first = first_start(body, move);
    if (first >= mark) continue;
    for (const PoolRef& part : body) {
      if (mark > part.pool().summary[move].first_start) plan.orders.push_back({part, move, mark, true});
    }
    plan.transfer.units += units_by_mark(body, move, first, mark, workers).back();
    plan.transfer.ends[move] = leaders(body, move, floor);
  }
}

void Pressure::level(const Body& body, int floor, Workers& workers, Plan& plan) {
  const std::int32_t lowest = first_start(body, rise);
  const std::int32_t highest = -first_start(body, sink);
  if (lowest == INT32_MAX || highest - lowest < 2) return;
  const std::array<std::int32_t, 2> first{lowest, -highest};
  const std::array units{units_by_mark(body, rise, lowest, highest, workers),
                         units_by_mark(body, sink, -highest, -lowest, workers)};
  // The most that can move from above some level to below it.
  std::int64_t moved = 0;
  for (std::int32_t level = lowest; level <= highest; ++level) {
    moved = std::max(moved, std::min(units[rise][level - lowest], units[sink][highest - level]));
  }
  for (const Move move : moves) {
    const auto short_of_it = std::ranges::lower_bound(units[move], moved) - 1;
    share_out(body, move, first[move] + static_cast<std::int32_t>(short_of_it - units[move].begin()),
              moved - *short_of_it, workers, plan.orders);
    plan.transfer.ends[move] = leaders(body, move, floor);
  }
  plan.transfer.units = moved;
}

void Pressure::carry_out(const Order& order, Column& column, int floor) {
  const auto& [part, move, mark, by_sea, beyond] = order;
  for (const Surface& surface : part.pool().surfaces) {
    const int units =
        surface.units_to(beyond.has(surface.spot) && surface.can_pass(mark, move) ? mark + 1 : mark, move);
    if (units == 0) continue;
    move_surface(column, floor, surface, move == rise ? units : -units);
    if (by_sea) column.tally().add(part.pool().liquid, move == rise ? units : -units);
  }
}

std::vector<Pressure::Body> Pressure::disturbed_bodies(const Tick& tick) {
  changed_ = distinct(changed_);
  const std::vector<ColumnPos> starts = seeds(tick.world);
  refresh_sites(tick, changed_);
  if (tick.world.cache() != nullptr) find_missing_sites(tick, starts);
  changed_.clear();
  std::vector<Body> bodies;
  for (const ColumnPos pos : starts) {
    Site* site = find_site(pos);
    for (std::uint32_t i = 0; site != nullptr && i < site->states.size(); ++i) {
      if (Body body = gather_body({site, i}, tick.number); !body.empty()) bodies.push_back(std::move(body));
    }
  }
  Focus& focus = tick.world.focus();
  std::erase_if(bodies, [&](const Body& body) {
    if (std::ranges::any_of(body, [&](const PoolRef& part) { return focus.covers(part.site->pos); })) return false;
    for (const PoolRef& part : body) focus.pause(part.site->pos);
    return true;
  });
  return bodies;
}

void Pressure::step(const Tick& tick) {
  if (tick.number % ticks_per_step != 0) return;
  transfers_.clear();
  if (changed_.empty()) return;
  const int floor = tick.world.bounds().low.y;
  std::vector<Plan> plans =
      tick.workers.gather<Plan>(disturbed_bodies(tick), 4, [&](const Body& body, std::vector<Plan>& moving) {
        if (Plan made = plan(body, floor, tick.workers); made.transfer.units > 0) moving.push_back(std::move(made));
      });
  struct Listed {
    ColumnPos column;
    std::uint32_t turn;
    const Order* order;

    bool operator<(const Listed& other) const { return std::tie(column, turn) < std::tie(other.column, other.turn); }
  };
  std::vector<Listed> orders;
  for (Plan& each : plans) {
    transfers_.push_back(std::move(each.transfer));
    for (const Order& order : each.orders)
      orders.push_back({order.part.site->pos, 2 * order.part.index + order.move, &order});
  }
  std::sort(orders.begin(), orders.end());
  constexpr std::size_t orders_worth_sharing = 8;
  write_by_column(
      tick.world, tick.workers, std::span<const Listed>(orders),
      [](const Listed& each) { return cell_at(each.column, 0, 0); },
      [&](Column& column, const Listed& each) { carry_out(*each.order, column, floor); }, orders_worth_sharing);
}

}  // namespace cairn::sim
