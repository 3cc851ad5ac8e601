// A step of one liquid:
//
// 1. Jets fly, and all else in the air falls by one cell. Tiles whose cells have changed are read again.
// 2. Links that are pushed wake their runs. A link is live if either end is awake.
// 3. Live links accelerate. Conduits then find the heads of their sealed runs, and correct their links.
// 4. Speeds become whole units, which are cut to what the giver holds and the taker has room for.
// 5. The units move, timers run down, and what leaves an opening fast is thrown.
#include "sim/liquids/motion/moving.hpp"

#include "sim/liquids/cells/falling.hpp"
#include "sim/liquids/motion/overflow.hpp"
#include "sim/liquids/motion/waking.hpp"

namespace cairn::sim::hydro {
namespace {

void wake_falling(Tile& tile) {
  if (!std::exchange(tile.extents.has_falling, false)) return;
  const float* falling = tile.nodes[Node::falling];
  for (const auto [first, beyond] : {lanes_of(tile.timed), tile.lower_lanes({0, layer_cells})}) {
    for (int run = first; run < beyond; ++run) {
      if (falling[run] == 0) continue;
      tile.wake(run, Hydraulics::patience);
      tile.extents.has_falling = true;
    }
  }
}

bool is_sure_to_move(const Tile& tile) { return tile.is_pending() && !tile.rows[0].empty(); }

/// A tile takes the step if one of its links is live, or has state to lose. Any other goes back to sleep.
void list_movers(Tile& tile, std::vector<Tile*>& movers) {
  const float* timers = tile.nodes[Node::timer];
  if (is_sure_to_move(tile) || std::any_of(timers, timers + tile.size(), [](float timer) { return timer > 0; }))
    movers.push_back(&tile);
  tile.for_each_set([&](LinkSet& set, Tile& low, Tile& high) {
    if (&low == &high) return;
    const bool is_low = &low == &tile;
    if (const Tile& other = is_low ? high : low; is_sure_to_move(tile) && is_sure_to_move(other)) return;
    const auto is_at_work = [&](int index) {
      return timers[is_low ? set.entries[index].low : set.entries[index].high] > 0 || has_state(set.links, index);
    };
    const auto [first, beyond] = tile.timed_links(set, low, high);
    for (int index = first; index < beyond; ++index) {
      if (!is_at_work(index)) continue;
      movers.insert(movers.end(), {&low, &high});
      break;
    }
  });
}

std::vector<TileStep> plan_steps(const Tick& tick, Sheet& sheet, Aftermath& after) {
  const std::vector<Tile*> pending = sheet.pending();
  sheet.surround(tick, pending);
  std::vector<Tile*>& movers = after.moving;
  movers = tick.workers.gather<Tile*>(pending, 16, [](Tile* tile, auto& found) { list_movers(*tile, found); });
  std::ranges::sort(movers, {}, &Tile::pos);
  movers.erase(std::unique(movers.begin(), movers.end()), movers.end());
  for (Tile* tile : pending) {
    if (std::ranges::binary_search(movers, tile->pos, {}, &Tile::pos)) continue;
    std::fill_n(tile->nodes[Node::timer], tile->size(), 0.F);
    tile->timed = {};
  }
  sheet.surround(tick, movers);
  std::vector<TileStep> steps;
  steps.reserve(movers.size());
  for (Tile* tile : movers) steps.emplace_back(tick, sheet.liquid(), *tile);
  return steps;
}

void take_steps(const Tick& tick, Sheet& sheet, std::vector<TileStep>& steps, std::vector<Conduit>& conduits) {
  const auto each_step = [&](void (TileStep::*stage)(), std::size_t worth_sharing) {
    tick.workers.for_each(
        steps.size(), [&](std::size_t i) { (steps[i].*stage)(); }, steps.size() >= worth_sharing);
  };
  tick.workers.visit_all(steps, 64, [](const TileStep& step) { step.tile().prepare_seams(); });
  const auto accelerate = [&](std::size_t i) { steps[i].accelerate(i + 1 < steps.size() ? &steps[i + 1] : nullptr); };
  tick.workers.for_each(steps.size(), accelerate, steps.size() >= 4);
  each_step(&TileStep::accelerate_seams, 64);
  tick.workers.visit_all(conduits, std::max<std::size_t>(16, batch_for(conduits.size())),
                         [&](Conduit& conduit) { conduit.solve(sheet.liquid()); });
  each_step(&TileStep::plan_seams, 64);
  tick.workers.for_each_again(
      steps.size(), [&](std::size_t i) { steps[i].limit_outflow(); }, steps.size() >= 8);
  each_step(&TileStep::sum_gains, 24);

  std::vector<RunRef> overfilled;
  for (const TileStep& step : steps) append(overfilled, step.overfilled);
  hand_back(sheet, conduits, find_pockets(tick, sheet, conduits), overfilled);
  for (const Conduit& conduit : conduits) {
    for (const RunRef run : conduit.members) run[Node::gain] = 0;
  }

  std::vector<Column*> columns;
  columns.reserve(steps.size());
  for (const TileStep& step : steps) columns.push_back(&tick.world.open_column(step.tile().pos));
  const std::function<const TileStep*(const Tile*)> step_of = [&](const Tile* tile) {
    const auto found =
        std::ranges::lower_bound(steps, tile->pos, {}, [](const TileStep& step) { return step.tile().pos; });
    return found != steps.end() && &found->tile() == tile ? &*found : nullptr;
  };
  tick.workers.for_each_again(steps.size(), [&](std::size_t i) { steps[i].finish(*columns[i], step_of); });
}

}  // namespace

std::vector<ColumnPos> drop_liquid(const Tick& tick, Sheet& sheet, const Jets& jets) {
  struct Work {
    Tile* tile;
    Column* column = nullptr;
    CellsByHeight jets{};
    RowMask rows{};
  };
  std::vector<Work> work;
  for (Tile* tile : sheet.pending()) {
    if (tile->stale.any() || tile->extents.has_falling) work.push_back({tile});
  }
  tick.workers.for_each(work.size(), [&](std::size_t i) { work[i].tile->refresh_hatches(tick); });
  std::erase_if(work, [&](const Work& each) { return tick.world.find_column(each.tile->pos) == nullptr; });
  for (Work& each : work) each.column = &tick.world.open_column(each.tile->pos);
  for (const Parcel& parcel : jets.parcels()) {
    const auto found =
        std::ranges::lower_bound(work, column_of(parcel.cell), {}, [](const Work& each) { return each.tile->pos; });
    if (found != work.end() && found->tile->pos == column_of(parcel.cell))
      found->jets[parcel.cell.y - tick.world.bounds().low.y].add(spot_of(parcel.cell.x, parcel.cell.z));
  }
  tick.workers.for_each(work.size(), [&](std::size_t i) {
    auto& [tile, column, held_up, rows] = work[i];
    rows = let_fall(tick, sheet.liquid().liquid, *column, tile->hatch_map, held_up);
  });
  std::vector<ColumnPos> written;
  for (const Work& each : work) {
    if (each.rows.bits == 0) continue;
    each.tile->timed |= each.rows;
    each.tile->extents.lowest_liquid = std::max(each.tile->extents.lowest_liquid - 1, 0);
    // What was placed since the tile was read has fallen too.
    const Heights placed = each.tile->stale.heights;
    sheet.outdate(written.emplace_back(each.tile->pos),
                  {each.rows, placed.any() ? Heights{placed.lowest - 1, placed.highest} : placed});
  }
  return written;
}

Aftermath move_liquid(const Tick& tick, Sheet& sheet, Jets& jets) {
  Aftermath after;
  const Hydraulics& liquid = sheet.liquid();
  const std::vector<Tile*> pending = sheet.pending();
  if (pending.empty() && jets.parcels().empty()) return after;
  tick.workers.visit_all(pending, 64, [](Tile* tile) { wake_falling(*tile); });
  auto pushes = tick.workers.gather<Pushes>(pending, batch_for(pending.size()), [&](Tile* tile, auto& found) {
    found.push_back(find_pushes(tick, liquid, *tile));
  });
  for (const Pushes& found : pushes) append(after.films, found.films);
  std::vector<Conduit> conduits = wake_pushed(tick, sheet, pushes);
  std::vector<TileStep> steps = plan_steps(tick, sheet, after);
  take_steps(tick, sheet, steps, conduits);
  for (const TileStep& step : steps) {
    if (step.has_moved || !step.nozzles.empty()) after.poured.push_back(step.tile().pos);
    if (step.calmed.any()) after.calmed.emplace_back(step.tile().pos, step.calmed);
    append(after.displaced, step.displaced);
  }
  jets.launch(tick, sheet, steps, after.displaced);
  return after;
}

}  // namespace cairn::sim::hydro
