#include "sim/grid/column.hpp"

#include <cstring>
#include <utility>

namespace cairn::sim {

Column::Column(ColumnPos pos, const Box& world_bounds, const Materials& materials)
    : pos_(pos),
      lowest_chunk_(chunk_index(world_bounds.low.y)),
      materials_(materials),
      slots_(chunk_index(world_bounds.high.y) - lowest_chunk_ + 1) {}

void Column::Slot::make_writable() { hold(std::make_unique<Chunk>()); }

void Column::tally_change(Cell old, Cell cell, int times) {
  const int lost = materials_.amount(old) * times;
  const int made = materials_.amount(cell) * times;
  if (old.material == cell.material) return tally_.add(cell.material, made - lost);
  tally_.add(old.material, -lost);
  tally_.add(cell.material, made);
}

[[gnu::always_inline]] inline Column::Effect Column::effect_of(Cell old, Cell cell) const {
  const auto block = [&](Cell c) { return materials_.is_fluid(c.material) || c.is_unanalysed() ? air : c.material; };
  const auto liquid = [&](Cell c) {
    return materials_.is_liquid(c.material) && c.level == full_level ? c.material : air;
  };
  const bool on_blocks = block(old) != block(cell) || old.living() != cell.living() ||
                         (is_solid(block(cell)) && is_charred(old.burn) != is_charred(cell.burn));
  return {.on_solids = old.material != cell.material && (is_solid(old.material) || is_solid(cell.material)),
          .on_blocks = on_blocks,
          .on_liquid = !on_blocks && liquid(old) != liquid(cell)};
}

bool Column::is_logged(Cell old, Cell cell) const {
  if (old.burn == 0 && cell.burn != 0) return true;
  const auto block = [&](Cell c) { return materials_.is_fluid(c.material) || c.stands_in() ? air : c.material; };
  if (logging_ == Logging::blocks) return block(old) != block(cell);
  return old.material != cell.material || old.variant != cell.variant || old.level_or_state() != cell.level_or_state();
}

[[gnu::always_inline]] inline void Column::replace(int spot, int y, Cell old, Cell cell) {
  if (old == cell) return;
  CAIRN_ASSERT(is_solid(cell.material) ? cell.level == 0 : cell.state == BlockState::fixed,
               "a solid has no level, and nothing else has a state");
  writable_chunk(chunk_index(y)).replace(spot, within_chunk(y), old, cell);
  note_layer(y, part_of(spot), {bit(chunk_index(spot))});
  if (logging_ != Logging::none && is_logged(old, cell)) rewrites_.push_back({cell_at(pos_, spot, y), old, cell});
  ++changed_cells_;
  placed_[cell.material] = true;
  warm_ |= cell.heat != 0;

  const Effect effect = effect_of(old, cell);
  if (effect.on_solids) note_solids(y, bit(within_chunk(spot)));
  if (!effect.on_blocks && !effect.on_liquid) return;
  (effect.on_blocks ? weights_.blocks : weights_.liquid).add(spot);
  weights_.add_heights(y, y);
}

void Column::set(int spot, int y, Cell cell) {
  const Cell old = at(spot, y);
  tally_change(old, cell, 1);
  replace(spot, y, old, cell);
}

void Column::set_if(int spot, int y, Cell expected, Cell cell) {
  if (at(spot, y) != expected) return;
  tally_change(expected, cell, 1);
  replace(spot, y, expected, cell);
}

void Column::shift(int spot, int y, Cell cell) { replace(spot, y, at(spot, y), cell); }

void Column::fill(const Box& box, Cell cell) {
  CAIRN_ASSERT(chunk_of(box.low) == chunk_of(box.high) && column_of(box.low) == pos_,
               "a fill lies within one chunk of its column");
  const Footprint cells = Footprint::of(box);
  for (int y = box.low.y; y <= box.high.y; ++y) fill(y, cells, cell);
  pack();
}

void Column::overwrite(int y, Footprint cells, Cell cell, bool is_tallied) {
  // Most fills meet few kinds of cell, and each of those is replaced at once.
  constexpr int most_kinds = 4, least_cells = 16;
  for (int kind = 0; kind < most_kinds && cells.count() >= least_cells; ++kind) {
    const Chunk& before = chunk(chunk_index(y));
    const Cell old = before.at(cells.first(), within_chunk(y));
    const Footprint alike = before.find(within_chunk(y), old) &= cells;
    if (is_tallied) tally_change(old, cell, alike.count());
    shift(y, alike, old, cell);
    cells -= alike;
  }
  cells.for_each_spot([&](int spot) { is_tallied ? set(spot, y, cell) : shift(spot, y, cell); });
}

void Column::shift(int y, const Footprint& cells, Cell old, Cell cell) {
  if (old == cell) return;
  Chunk& chunk = writable_chunk(chunk_index(y));
  for (const Plane plane : cell_planes) {
    if (old.field(plane) != cell.field(plane)) chunk.fill_cells(plane, within_chunk(y), cells, cell.field(plane));
  }
  note_changed(y, cells, cell.heat != 0);
  if (logging_ != Logging::none && is_logged(old, cell))
    cells.for_each_spot([&](int spot) { rewrites_.push_back({cell_at(pos_, spot, y), old, cell}); });
  placed_[cell.material] = true;

  const Effect effect = effect_of(old, cell);
  if (effect.on_solids) note_solids(y, cells.any_row());
  if (!effect.on_blocks && !effect.on_liquid) return;
  (effect.on_blocks ? weights_.blocks : weights_.liquid) |= cells;
  weights_.add_heights(y, y);
}

void Column::note_remade(int y, const Footprint& blocks) {
  for (const Part part : parts) note_layer(y, part, RowMask::all());
  note_solids(y, RowMask::all().bits);
  weights_.blocks |= blocks;
  weights_.add_heights(y, y);
}

void Column::note_changed(int y, const Footprint& cells, bool warm) {
  const auto touched = parts_of(cells);
  const RowMask rows = cells.used_rows();
  for (const Part part : parts) {
    if (touched[part]) note_layer(y, part, rows);
  }
  changed_cells_ += cells.count();
  warm_ |= warm;
}

void Column::note_conversion(int y, const Footprint& cells, MaterialId from, MaterialId to) {
  const int count = cells.count();
  note_remade(y, cells);
  changed_cells_ += count;
  if (from != air) tally_.add(from, -count);
  if (to != air) tally_.add(to, count);
  placed_[to] = true;
}

std::ptrdiff_t Column::recount() {
  std::size_t total = 0;
  for (const Slot& slot : slots_) total += slot.owned ? slot.owned->bytes() : 0;
  return static_cast<std::ptrdiff_t>(total - std::exchange(chunk_bytes_, total));
}

void Column::exchange(int chunk_y, Chunk& cells) {
  Chunk& own = writable_chunk(chunk_y);
  own.swap(cells);
  std::array<bool, 256> present{};
  for (int y = 0; y < chunk_edge; ++y) {
    const auto is_zero = [&](Plane plane) { return own.is_zero(plane, y) && cells.is_zero(plane, y); };
    if (std::ranges::all_of(stored_planes, is_zero)) continue;
    note_remade(chunk_y * chunk_edge + y, Footprint::whole());
    warm_ |= !own.is_ambient(y);
    const bool mixed = (own.mixed_layers(material_plane) & bit(y)) != 0;
    for (const MaterialId id : std::span(own.layer(material_plane, y), mixed ? layer_cells : 1)) present[id] = true;
  }
  for (std::size_t id = 0; id < present.size(); ++id) placed_[id] = placed_[id] || present[id];
}

void Column::check_writer(int chunk_y) {
  CAIRN_ASSERT(chunk_y >= lowest_chunk() && chunk_y <= highest_chunk(), "nothing is written above or below the world");
  CAIRN_ASSERT(is_open_, "a column is written only between being opened and having its changes collected");
  const Workers::TaskId task = Workers::current_task(), last = writer_.exchange(task, std::memory_order_relaxed);
  CAIRN_ASSERT(last.loop != task.loop || last.index == task.index,
               "within a parallel loop, one task at most writes to a column");
}

void Column::pack() {
  assert_writable(lowest_chunk_);
  for (Slot& slot : slots_) {
    if (slot.owned) slot.owned->pack(slot.change.rows);
  }
}

void Column::collect_changes(Changes& changes, std::vector<ChunkPos>& stale_hashes, std::vector<ChunkPos>& unsaved) {
  is_open_ = false;
  for (int y = lowest_chunk_; Slot & slot : slots_) {
    slot.change.chunk = {pos_.x, y++, pos_.z};
    if (!std::exchange(slot.judged, false) && (slot.change.layers() | slot.conducted) == 0) continue;
    changed_in_memory_ = true;
    slot.checksum.reset();
    slot.owned->pack(slot.change.rows);
    if (!std::exchange(slot.hash_is_stale, true)) stale_hashes.push_back(slot.change.chunk);
    if (!std::exchange(slot.unsaved, true)) unsaved.push_back(slot.change.chunk);
    if (slot.conducted != 0) changes.conducted.push_back({slot.change.chunk, std::exchange(slot.conducted, 0)});
    slot.change.burning = slot.owned->nonzero_layers(burn_plane);
    if (slot.change.layers() != 0) changes.chunks.push_back(std::exchange(slot.change, {}));
    if (slot.owned->is_blank()) {
      slot.owned.reset();
      slot.readable = &Chunk::blank();
    }
  }
  if (weights_.any()) changes.columns.push_back({pos_, std::exchange(weights_, {})});
  changes.placed |= std::exchange(placed_, {});
  changes.tally.take_from(tally_);
  changes.warm |= std::exchange(warm_, false);
  changes.cells += std::exchange(changed_cells_, 0);
}

}  // namespace cairn::sim
