// A site holds one column's pools, and their links to the pools beside them. A step finds the sites of changed columns
// again, gathers the bodies that run through or next to those, plans each body in parallel, and carries the plans out
// by column.
//
// Sites are only a cache. A column without one has no pools, or has not been searched since it was loaded, so a site is
// not relied on until it is surrounded: each column that its pools reach has been searched.
#include "sim/liquids/pressure.hpp"

#include <set>
#include <tuple>
#include <utility>

namespace cairn::sim {
namespace {

/// With what a step plans for them. A film of liquid has pools that are larger than its cells.
std::size_t bytes_of(const ColumnPools& found) {
  std::size_t total = 0;
  for (const Pool& pool : found.pools)
    total += sizeof pool + 2 * sizeof(SurfaceOrder) + pool.surfaces.capacity() * sizeof(Surface);
  for (const auto& edges : found.edges) total += edges.capacity() * sizeof(ColumnPools::Edge);
  return total;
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
    if (sites_.contains({x, z}) || unsearched_.contains({x, z}) || has_levels(change.chunk, layers | layers << 1) ||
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

void Pressure::list_pending(std::vector<ColumnPos>& columns) const {
  append(columns, changed_);
  for (const Transfer& transfer : transfers_) append(columns, transfer.columns);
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
    work.back()->is_surrounded = false;
    unsearched_.erase(pos);
    for (std::size_t side = 0; side < sides.size(); ++side) {
      around.push_back(tick.world.borders().beside(pos, side).value_or(pos));
    }
  }
  tick.workers.for_each(work.size(), [&](std::size_t i) {
    const Column* column = tick.world.find_column(work[i]->pos);
    work[i]->found = column != nullptr ? find_pools(tick, *column, liquids_.placed()) : ColumnPools{};
  });
  for (Site* site : work) {
    const std::size_t bytes = bytes_of(site->found);
    bytes_ += bytes - std::exchange(site->bytes, bytes);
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
      const bool may_have_joined = site != nullptr ? !site->found.edges[side].empty() : unsearched_.contains(pos);
      if (may_have_joined) found.push_back(world.borders().beside(pos, side).value_or(pos));
    }
  }
  return distinct(found);
}

bool Pressure::find_missing_sites(const Tick& tick, std::vector<ColumnPos> front) {
  const std::size_t known = sites_.size();
  while (!front.empty()) {
    std::vector<ColumnPos> missing;
    std::ranges::copy_if(front, std::back_inserter(missing), [&](ColumnPos pos) {
      return !sites_.contains(pos) && !std::ranges::binary_search(changed_, pos);
    });
    refresh_sites(tick, missing);
    std::vector<ColumnPos> beyond;
    for (const ColumnPos pos : front) {
      Site* site = find_site(pos);
      if (site == nullptr || std::exchange(site->is_surrounded, true)) continue;
      for (std::size_t side = 0; side < sides.size(); ++side) {
        const std::optional<ColumnPos> next = tick.world.borders().beside(pos, side);
        if (!next || site->found.edges[side].empty() || sites_.contains(*next)) continue;
        if (tick.world.focus().admits(*next)) {
          beyond.push_back(*next);
        } else {
          site->is_surrounded = false;
        }
      }
    }
    front = distinct(beyond);
  }
  return sites_.size() > known;
}

std::size_t Pressure::bytes(std::optional<ColumnPos> column) const {
  if (!column) return bytes_;
  const auto site = sites_.find(*column);
  return site != sites_.end() ? site->second.bytes : 0;
}

void Pressure::erase_site(const Borders& borders, ColumnPos column) {
  bytes_ -= bytes(column);
  if (sites_.erase(column) == 0) return;
  for (std::size_t side = 0; side < sides.size(); ++side) {
    Site* site = find_site(borders.beside(column, side).value_or(column));
    if (site == nullptr) continue;
    link(borders, *site);
    site->is_surrounded = false;
  }
}

void Pressure::meet(const World&, std::span<const ColumnPos> columns) {
  if (liquids_.placed().empty()) return;
  for (const ColumnPos column : columns) {
    if (!sites_.contains(column)) unsearched_.insert(column);
  }
}

void Pressure::forget(const World& world, ColumnPos column, bool met_again) {
  if (met_again) {
    unsearched_.erase(column);
  } else if (sites_.contains(column)) {
    unsearched_.insert(column);
  }
  erase_site(world.borders(), column);
}

LiquidBody Pressure::gather_body(PoolRef first, Focus& focus, std::vector<ColumnPos>& unsurrounded) const {
  LiquidBody body;
  std::vector<const PoolState*> states;
  const auto visit = [&](PoolRef part) {
    PoolState& state = part.site->states[part.index];
    if (std::exchange(state.visited_in, gatherings_) == gatherings_ || !focus.admits(part.site->pos)) return;
    body.push_back({part.site->pos, &part.pool(), part.index});
    states.push_back(&state);
    if (!part.site->is_surrounded) unsurrounded.push_back(part.site->pos);
  };
  visit(first);
  for (std::size_t next = 0; next != states.size();) {
    for (const PoolRef other : states[next++]->links) visit(other);
  }
  return body;
}

std::vector<LiquidBody> Pressure::disturbed_bodies(const Tick& tick) {
  changed_ = distinct(changed_);
  std::vector<ColumnPos> starts = seeds(tick.world);
  Focus& focus = tick.world.focus();
  std::erase_if(starts, [&](ColumnPos pos) { return !focus.admits(pos); });
  std::erase_if(changed_, [&](ColumnPos pos) {
    if (!focus.covers(pos)) erase_site(tick.world.borders(), pos);
    return !focus.covers(pos);
  });
  refresh_sites(tick, changed_);
  find_missing_sites(tick, starts);

  std::vector<LiquidBody> bodies;
  std::vector<ColumnPos> unsurrounded;
  do {
    ++gatherings_;
    bodies.clear();
    unsurrounded.clear();
    for (const ColumnPos pos : starts) {
      Site* site = find_site(pos);
      for (std::uint32_t i = 0; site != nullptr && i < site->states.size(); ++i) {
        if (LiquidBody body = gather_body({site, i}, focus, unsurrounded); !body.empty())
          bodies.push_back(std::move(body));
      }
    }
  } while (find_missing_sites(tick, distinct(unsurrounded)));
  changed_.clear();
  return bodies;
}

void Pressure::step(const Tick& tick) {
  if (tick.number % ticks_per_step != 0) return;
  ++steps_taken_;
  // A new focus may cut a moving body into parts that have no change of their own, and yet are not level.
  if (std::exchange(focus_version_, tick.world.focus().version()) != tick.world.focus().version()) {
    for (const Transfer& transfer : transfers_) append(changed_, transfer.columns);
  }
  tick.workers.clear(transfers_);
  if (changed_.empty()) return;
  const int floor = tick.world.bounds().low.y;
  std::vector<LiquidBody> bodies = disturbed_bodies(tick);
  std::vector<Levelling> plans = tick.workers.gather<Levelling>(
      bodies, std::max<std::size_t>(4, batch_for(bodies.size())),
      [&](const LiquidBody& body, std::vector<Levelling>& moving) {
        if (Levelling made = plan_levelling(body, floor, tick.workers); made.transfer.units > 0)
          moving.push_back(std::move(made));
      });
  struct Listed {
    ColumnPos column;
    std::uint32_t turn;
    const SurfaceOrder* order;

    bool operator<(const Listed& other) const { return std::tie(column, turn) < std::tie(other.column, other.turn); }
  };
  std::vector<Listed> orders;
  for (Levelling& each : plans) {
    transfers_.push_back(std::move(each.transfer));
    for (const SurfaceOrder& order : each.orders)
      orders.push_back({order.part.column, 2 * order.part.index + order.move, &order});
  }
  std::sort(orders.begin(), orders.end());
  constexpr std::size_t orders_worth_sharing = 8;
  write_by_column(
      tick.world, tick.workers, std::span<const Listed>(orders),
      [](const Listed& each) { return cell_at(each.column, 0, 0); },
      [&](Column& column, const Listed& each) { carry_out(*each.order, column, floor); }, orders_worth_sharing);
  tick.workers.clear(plans);
  tick.workers.clear(bodies);
}

}  // namespace cairn::sim
