#include "sim/liquids/system/liquids.hpp"

#include "sim/liquids/system/plugs.hpp"
#include "sim/liquids/system/shedding.hpp"

namespace cairn::sim::hydro {
namespace {

/// More columns than this are first looked through in batches, so that a still sea never has all its tiles in memory.
constexpr std::size_t columns_per_batch = 128;

using Entry = Notices::Entry;

/// Columns take turns, so that no tick has them all.
bool is_soaking(ColumnPos column, std::uint64_t tick) {
  return (tick + static_cast<std::uint32_t>(column.x + 5 * column.z)) % Liquids::ticks_per_soaking == 0;
}

/// Leaves out the columns in which nothing would happen.
std::vector<Entry> without_still(const Tick& tick, const Hydraulics& liquid, std::span<const Entry> notices) {
  std::vector<Entry> kept;
  for (std::size_t first = 0; first < notices.size(); first += columns_per_batch) {
    const auto batch = notices.subspan(first, std::min(columns_per_batch, notices.size() - first));
    Sheet probe(tick.world.materials(), liquid.liquid);
    std::vector<Tile*> tiles;
    for (const Entry& entry : batch) tiles.push_back(&probe.open(entry.first));
    probe.surround(tick, tiles);
    for (Tile* tile : tiles) tile->uncheck(RowMask::all());
    append(kept, tick.workers.gather<Entry>(batch, 4, [&](const Entry& entry, std::vector<Entry>& found) {
      Tile& tile = *tiles[&entry - batch.data()];
      const auto [looked_at, pushed, full, films] = find_pushes(tick, liquid, tile);
      if (tile.extents.has_falling || !pushed.empty() || !full.empty() || !films.empty()) found.push_back(entry);
    }));
  }
  return kept;
}

/// Takes the notices that may matter.
std::vector<Entry> sift_notices(const Tick& tick, Liquid& liquid) {
  const Materials& materials = tick.world.materials();
  const Box& bounds = tick.world.bounds();
  const MaterialId id = liquid.sheet.liquid().liquid;
  std::vector<Entry> known, unknown;
  for (const Entry& entry : liquid.notices.take()) {
    if (entry.second.stale.any()) liquid.sheet.outdate(entry.first, entry.second.stale);
    if (!bounds.reaches(entry.first) || !tick.world.focus().admits(entry.first)) continue;
    const Tile* tile = liquid.sheet.find(entry.first);
    (tile != nullptr && tile->is_pending() ? known : unknown).push_back(entry);
  }
  unknown = tick.workers.gather<Entry>(unknown, 16, [&](const Entry& entry, std::vector<Entry>& wet) {
    const auto& [pos, notice] = entry;
    if (is_near_any(tick, pos, notice.heights.lowest - 1, notice.heights.highest + 1, materials.first_liquid(),
                    materials.first_powder() - 1) &&
        is_near_any(tick, pos, bounds.low.y, bounds.high.y, id, id))
      wet.push_back(entry);
  });
  append(known, unknown.size() > columns_per_batch ? without_still(tick, liquid.sheet.liquid(), unknown) : unknown);
  return known;
}

/// That any cell of a column may have changed.
void tell(Liquid& liquid, ColumnPos column, const Box& bounds) {
  const Notice notice = Notice::of_cells(RowMask::all(), {bounds.low.y, bounds.high.y});
  liquid.notices[column] |= notice;
  liquid.sheet.outdate(column, notice.stale);
}

void list_chunks(const Box& bounds, const Tile& tile, std::vector<ChunkPos>& chunks) {
  const auto& extents = tile.extents;
  for (int y = chunk_index(bounds.low.y + extents.lowest_liquid);
       y <= chunk_index(bounds.low.y + extents.highest_liquid); ++y)
    chunks.push_back({tile.pos.x, y, tile.pos.z});
}

}  // namespace

Liquids::Liquids(const World& world) : materials_(world.materials()) {
  for (const MaterialId id : materials_.ids()) {
    if (materials_.is_liquid(id)) placed_.seek(id);
  }
}

void Liquids::notice(const World& world, const Changes& changes) {
  placed_.notice(changes);
  for (const MaterialId id : placed_.placed()) liquid_of(id);
  if (changes.author == static_cast<const System*>(this)) return;
  for (auto& [id, liquid] : liquids_) {
    add_notices(world.borders(), changes, liquid.notices);
    for (const ChunkLayers& change : changes.conducted) liquid.sheet.note_warmth(change.chunk.column());
  }
}

void Liquids::start(const Tick& tick) {
  for (auto& [id, liquid] : liquids_) {
    // State that was restored must meet the cells at the next step, as it would have.
    const bool is_restored = !liquid.sheet.tiles().empty();
    std::vector<Tile*> tiles;
    for (auto [pos, notice] : sift_notices(tick, liquid)) {
      if (!is_restored) tiles.push_back(&liquid.sheet.open(pos));
      if (!is_restored) notice = {notice.rows, notice.heights};
      liquid.notices[pos] = notice;
    }
    liquid.sheet.surround(tick, tiles);
    for (Tile* tile : tiles) tile->uncheck(RowMask::all());
    tick.workers.for_each(tiles.size(), [&](std::size_t i) { tiles[i]->prepare_to_move(); });
    // Nothing else would stir liquids that a scene has set against one another.
    if (tick.number != 0) continue;
    for (const RunRef run : find_contacts(tick.world, tiles, false)) run.tile->wake(run.index, Hydraulics::patience);
  }
}

void Liquids::tell_others(const Liquid& writer, ColumnPos column, const Box& bounds) {
  for (auto& [id, other] : liquids_) {
    if (&other != &writer) tell(other, column, bounds);
  }
}

void Liquids::fly(const Tick& tick, Liquid& liquid) {
  std::vector<CellPos> written;
  liquid.jets.fly(tick, liquid.sheet.liquid(), displaced_, written);
  std::vector<ColumnPos> columns;
  for (const CellPos cell : written) {
    liquid.notices[column_of(cell)] |= Notice::of_cells({bit(within_chunk(cell.z))}, {cell.y, cell.y});
    columns.push_back(column_of(cell));
  }
  for (const ColumnPos column : distinct(columns)) tell_others(liquid, column, tick.world.bounds());
}

void Liquids::step(const Tick& tick, Liquid& liquid) {
  const Box& bounds = tick.world.bounds();
  Sheet& sheet = liquid.sheet;
  sheet.begin_step(tick);
  std::erase_if(liquid.damp, [&](ColumnPos column) {
    if (is_soaking(column, tick.number)) liquid.notices[column] |= Notice::of_all(bounds);
    return is_soaking(column, tick.number);
  });
  fly(tick, liquid);
  const std::vector<Entry> notices = sift_notices(tick, liquid);
  for (const auto& [pos, notice] : notices) sheet.open(pos).timed |= notice.rows;
  for (const ColumnPos column : drop_liquid(tick, sheet, liquid.jets)) tell_others(liquid, column, bounds);
  const std::vector<Tile*> pending = sheet.pending();
  std::vector<std::pair<Tile*, RowMask>> changed;
  changed.reserve(pending.size());
  for (Tile* tile : pending) changed.emplace_back(tile, tile->stale.rows);
  sheet.surround(tick, pending);
  for (const auto& [pos, notice] : notices) {
    const auto tile = std::ranges::lower_bound(pending, pos, {}, &Tile::pos);
    if (tile != pending.end() && (*tile)->pos == pos) changed[tile - pending.begin()].second |= notice.rows;
  }
  tick.workers.visit_all(changed, 64, [](const auto& entry) { entry.first->uncheck(entry.second); });

  Aftermath after = move_liquid(tick, sheet, liquid.jets);
  for (const CellPos film : after.films) {
    liquid.damp.insert(column_of(film));
    if (is_soaking(column_of(film), tick.number)) films_.push_back(film);
  }
  for (const ColumnPos column : distinct(after.poured)) tell_others(liquid, column, bounds);
  if (sheet.liquid().has_pressure) {
    for (const auto& [column, spots] : after.calmed) unlevelled_[column] |= spots;
  }
  append(displaced_, after.displaced);
  liquid.moving = std::move(after.moving);
  std::vector<ChunkPos> stirred;
  for (const Tile* tile : liquid.moving) list_chunks(bounds, *tile, stirred);
  for (const ChunkPos chunk : stirred) tick.traffic.stirred.push_back({chunk, tick.world.borders().layers_of(chunk)});
}

void Liquids::force(const Tick& tick) {
  std::vector<CellPos> floors;
  for (const auto& [id, liquid] : liquids_) {
    for (const RunRef run : find_contacts(tick.world, liquid.moving, true)) floors.push_back(floor_of(tick.world, run));
  }
  force_plugs(
      tick, ticks_per_forcing, std::move(floors),
      {[&](MaterialId id) -> Liquid& { return liquid_of(id); },
       [&](const Liquid& writer, ColumnPos column) { tell_others(writer, column, tick.world.bounds()); }, displaced_});
}

void Liquids::level(const Tick& tick) {
  const Box& bounds = tick.world.bounds();
  const Unlevelled spots = std::exchange(unlevelled_, {});
  for (auto& [id, liquid] : liquids_) {
    Unlevelled own;
    for (const auto& entry : spots) {
      if (tick.world.focus().covers(entry.first) && holds_any(tick, entry.first, bounds.low.y, bounds.high.y, id, id))
        own.insert(entry);
    }
    if (own.empty() || !liquid.sheet.liquid().has_pressure) continue;
    for (const auto& [column, moved] : level_calm_bodies(tick, liquid.sheet, own, displaced_)) {
      unlevelled_[column] |= moved;
      tell_others(liquid, column, bounds);
    }
  }
}

void Liquids::step(const Tick& tick) {
  for (auto& entry : liquids_) step(tick, entry.second);
  if (tick.number % ticks_per_forcing == 0) force(tick);
  if (tick.number % ticks_per_levelling == 0 && !unlevelled_.empty()) level(tick);
  for (auto& [id, liquid] : liquids_) {
    for (const ColumnPos column : shed_from_streams(tick, id, liquid.moving)) {
      tell(liquid, column, tick.world.bounds());
      tell_others(liquid, column, tick.world.bounds());
    }
  }
}

bool Liquids::at_rest() const {
  const auto is_pending = [](const auto& entry) { return entry.second.is_pending(); };
  return unlevelled_.empty() && std::ranges::all_of(liquids_, [&](const auto& entry) {
           const Liquid& liquid = entry.second;
           return liquid.notices.empty() && liquid.damp.empty() && liquid.jets.parcels().empty() &&
                  std::ranges::none_of(liquid.sheet.tiles(), is_pending);
         });
}

void Liquids::list_pending(std::vector<ColumnPos>& columns) const {
  for (const auto& [id, liquid] : liquids_) {
    for (const Entry& entry : liquid.notices.entries()) columns.push_back(entry.first);
    columns.insert(columns.end(), liquid.damp.begin(), liquid.damp.end());
    for (const auto& [pos, tile] : liquid.sheet.tiles()) {
      if (tile.is_pending()) columns.push_back(pos);
    }
  }
}

void Liquids::list_awake(const World& world, std::vector<ChunkPos>& chunks) const {
  for (const auto& [id, liquid] : liquids_) {
    for (const auto& [pos, tile] : liquid.sheet.tiles()) {
      if (tile.is_pending() || liquid.damp.contains(pos) || unlevelled_.contains(pos))
        list_chunks(world.bounds(), tile, chunks);
    }
  }
}

void Liquids::forget(const World& world, ColumnPos column, bool /*met_again*/) {
  for (auto& entry : liquids_) entry.second.sheet.drop_if_idle(world.borders(), column);
}

std::size_t Liquids::bytes(std::optional<ColumnPos> column) const {
  std::size_t total = 0;
  for (const auto& [id, liquid] : liquids_) {
    if (!column) {
      for (const auto& entry : liquid.sheet.tiles()) total += entry.second.bytes();
    } else if (const Tile* tile = liquid.sheet.find(*column)) {
      total += tile->bytes();
    }
  }
  return total;
}

}  // namespace cairn::sim::hydro
