#include "sim/world/world.hpp"

#include <stdexcept>
#include <tuple>
#include <utility>

namespace cairn::sim {
namespace {

/// Splits items that are in order into one stretch for each column.
template <class Item, class PosOf>
std::vector<std::span<const Item>> split_by_column(std::span<const Item> items, PosOf pos_of) {
  std::vector<std::span<const Item>> stretches;
  for (auto first = items.begin(); first != items.end();) {
    const auto is_elsewhere = [&](const Item& item) { return pos_of(item).column() != pos_of(*first).column(); };
    first = stretches.emplace_back(first, std::find_if(first, items.end(), is_elsewhere)).end();
  }
  return stretches;
}

void sort_and_merge(std::vector<ChunkPos>& chunks) {
  std::ranges::sort(chunks);
  chunks.erase(std::unique(chunks.begin(), chunks.end()), chunks.end());
}

}  // namespace

void group_by_column(std::span<const CellWrite> writes, std::vector<ColumnWrites>& groups) {
  constexpr std::ptrdiff_t looked_back = 9;  // A chunk's writes go to its own column and those around it.
  const std::ptrdiff_t first = std::ssize(groups);
  for (const CellWrite& write : writes) {
    const ColumnPos column = column_of(write.pos);
    const auto stop = groups.rbegin() + std::min(std::ssize(groups) - first, looked_back);
    const auto found = std::find_if(groups.rbegin(), stop, [&](const auto& group) { return group.column == column; });
    (found != stop ? *found : groups.emplace_back(ColumnWrites{column})).writes.push_back(write);
  }
}

World::World(const Box& bounds, Materials materials, const Edges& edges, std::shared_ptr<const Generator> generator,
             std::shared_ptr<Swap> swap)
    : borders_(bounds, edges), materials_(std::move(materials)) {
  const bool near = Box::around({}, farthest_origin).contains(bounds.low) &&
                    Box::around({}, farthest_origin + widest_world).contains(bounds.high);
  if (!near || bounds.empty() || !Box{{}, {widest_world, tallest_world, widest_world}}.contains(bounds.size())) {
    throw std::invalid_argument("the world's bounds are empty, too large or too far out");
  }
  if (!std::ranges::all_of(edges, [&](const Edge& edge) { return materials_.has(edge.material); })) {
    throw std::invalid_argument("an edge is of an unknown material");
  }
  if (generator) cache_ = std::make_unique<ColumnStore>(bounds, materials_, std::move(generator), std::move(swap));
}

void World::preload(std::span<const ColumnPos> columns, Workers& workers) const {
  if (cache_) workers.for_each(columns.size(), [&](std::size_t i) { std::ignore = find_column(columns[i]); });
}

void World::start_paging(std::shared_ptr<Swap> swap, Workers& workers) {
  hash(workers);
  cache_ = std::make_unique<ColumnStore>(bounds(), materials_, nullptr, std::move(swap));
  for (auto& entry : columns_.take()) cache_->take_over(std::move(entry.second));
}

bool World::release(ColumnPos column) {
  if (!cache_->needs_swapping(column)) return true;
  return !(snapshot_ && snapshot_->swapped_.contains(column)) && cache_->swap_out(column);
}

Column::Slot* World::find_slot(ChunkPos chunk) {
  Column* column = cache_ ? cache_->find(chunk.column()) : columns_.find(chunk.column())->get();
  return column != nullptr ? &column->slot_of(corner_of(chunk).y) : nullptr;
}

std::vector<const Column*> World::columns() const {
  std::vector<const Column*> all;
  if (cache_) {
    for (const ChunkPos chunk : filled_chunks()) {
      if (all.empty() || all.back()->pos() != chunk.column()) all.push_back(find_column(chunk.column()));
    }
    return all;
  }
  all.reserve(columns_.entries().size());
  for (const auto& entry : columns_.entries()) all.push_back(entry.second.get());
  std::ranges::sort(all, {}, &Column::pos);
  return all;
}

const Chunk& World::chunk(ChunkPos pos) const {
  const Column* column = find_column(pos.column());
  if (column == nullptr || pos.y < column->lowest_chunk() || pos.y > column->highest_chunk()) return Chunk::blank();
  return column->chunk(pos.y);
}

bool World::is_known_blank(ChunkPos pos) const {
  if (!cache_) return chunk(pos).is_blank();
  if (!bounds().reaches(pos)) return true;
  if (const Column* column = cache_->find(pos.column())) return column->chunk(pos.y).is_blank();
  return (generator() == nullptr || corner_of(pos).y > generator()->highest()) && !cache_->altered().contains(pos);
}

Cell World::at(CellPos pos) const { return WorldReader(*this).at(pos); }

Column& World::open_column(ColumnPos pos) {
  if (Column* const* open = opened_.find(pos)) return **open;
  const auto own = [&]() -> Column& {
    std::unique_ptr<Column>& held = columns_[pos];
    if (held) return *held;
    held = std::make_unique<Column>(pos, bounds(), materials_);
    bytes_ += held->bytes();
    return *held;
  };
  Column& column = cache_ ? cache_->load(pos) : own();
  opened_[pos] = &column;
  return column;
}

void World::apply(std::span<const CellWrite> writes, Workers& workers) {
  std::vector<ColumnWrites> groups;
  group_by_column(writes, groups);
  apply(groups, workers);
}

void World::apply(std::span<const ColumnWrites> groups, Workers& workers) {
  constexpr std::size_t writes_worth_sharing = 256;
  std::size_t count = 0;
  for (const ColumnWrites& group : groups) count += group.writes.size();
  const auto pos_of = [](const ColumnWrites& group) { return cell_at(group.column, 0, 0); };
  const auto write_all = [](Column& column, const ColumnWrites& group) {
    for (const CellWrite& write : group.writes)
      column.set_if(spot_of(write.pos.x, write.pos.z), write.pos.y, write.before, write.after);
  };
  write_by_column(*this, workers, groups, pos_of, write_all, count >= writes_worth_sharing ? 0 : SIZE_MAX);
}

void World::exchange(std::span<const LooseChunk> chunks, Workers& workers) {
  if (snapshot_) throw std::logic_error("chunks cannot leave a world during a snapshot");
  if (cache_) {
    const auto stretches = split_by_column(chunks, [](const LooseChunk& chunk) { return chunk.pos; });
    workers.for_each(stretches.size(), [&](std::size_t i) {
      cache_->load(stretches[i].front().pos.column());
      cache_->toggle_generated(stretches[i]);
    });
  }
  const auto pos_of = [](const LooseChunk& chunk) { return corner_of(chunk.pos); };
  const auto trade = [](Column& column, const LooseChunk& chunk) { column.exchange(chunk.pos.y, *chunk.cells); };
  write_by_column(*this, workers, chunks, pos_of, trade, 16);
}

Changes World::collect_changes(Workers& workers) {
  if (opened_.empty()) return {};
  struct Collected {
    Changes changes;
    std::vector<ChunkPos> stale_hashes, unsaved;
    std::ptrdiff_t growth = 0;
  };
  const auto opened = opened_.take();
  constexpr std::size_t batch = 64;
  auto batches = workers.gather_batches<Collected>(std::span(opened), batch, [](auto columns, auto& collected) {
    auto& [changes, stale_hashes, unsaved, growth] = collected.emplace_back();
    changes.chunks.reserve(columns.size());
    for (const auto& entry : columns) {
      entry.second->collect_changes(changes, stale_hashes, unsaved);
      growth += entry.second->recount();
    }
  });
  Changes all = std::exchange(batches.front().changes, {});
  if (batches.size() > 1 && !all.columns.empty()) all.columns.reserve(opened.size());
  for (auto& [changes, stale_hashes, unsaved, growth] : batches) {
    built_bytes_ += growth;
    bytes_ += growth;
    if (cache_) cache_->note_growth(growth);
    all.take_from(changes);
    append(stale_hashes_, stale_hashes);
    // A column that is evicted forgets that it is listed, and without saves nothing empties the list.
    if (cache_ && unsaved_.size() + unsaved.size() > unsaved_.capacity()) {
      sort_and_merge(unsaved_);
      unsaved_.reserve(2 * (unsaved_.size() + unsaved.size()));
    }
    append(unsaved_, unsaved);
  }
  return all;
}

std::uint64_t World::hash(Workers& workers, std::vector<ChunkHash>* differing) {
  std::vector<std::uint64_t> differences(stale_hashes_.size());
  workers.for_each(stale_hashes_.size(), [&](std::size_t i) {
    Column::Slot& slot = *find_slot(stale_hashes_[i]);
    const std::uint64_t fresh =
        share_of_hash(stale_hashes_[i], slot.readable->checksum(stored_planes) ^ slot.generated_checksum);
    differences[i] = std::exchange(slot.hash, fresh) ^ fresh;
    slot.hash_is_stale = false;
  });
  for (std::size_t i = 0; i < differences.size(); ++i) {
    hash_ ^= differences[i];
    if (cache_) cache_->note_altered(stale_hashes_[i], find_slot(stale_hashes_[i])->hash != 0);
    if (differing != nullptr && differences[i] != 0)
      differing->push_back({stale_hashes_[i], find_slot(stale_hashes_[i])->hash});
  }
  stale_hashes_.clear();
  return hash_;
}

std::vector<ChunkPos> World::filled_chunks() const {
  std::vector<ChunkPos> filled;
  if (cache_) {
    filled.assign(cache_->altered().begin(), cache_->altered().end());
    filled.insert(filled.end(), stale_hashes_.begin(), stale_hashes_.end());
    sort_and_merge(filled);
    return filled;
  }
  for (const Column* column : columns()) {
    for (int y = column->lowest_chunk(); y <= column->highest_chunk(); ++y) {
      if (!column->chunk(y).is_blank()) filled.push_back({column->pos().x, y, column->pos().z});
    }
  }
  return filled;
}

std::vector<ChunkPos> World::chunks_within(const Box& region) const {
  std::vector<ChunkPos> chunks;
  if (generator() != nullptr) {
    region.clipped(bounds()).for_each_chunk([&](ChunkPos pos) { chunks.push_back(pos); });
  } else {
    chunks = filled_chunks();
  }
  std::erase_if(chunks, [&](ChunkPos pos) { return !region.reaches(pos) || chunk(pos).is_blank(); });
  return chunks;
}

std::vector<LooseChunk> World::copy(std::span<const ChunkPos> chunks, Workers& workers) const {
  return workers.gather<LooseChunk>(split_by_column(chunks, std::identity{}), 1, [&](auto stretch, auto& copies) {
    if (cache_) {
      std::ranges::move(cache_->differences(stretch), std::back_inserter(copies));
    } else {
      for (const ChunkPos pos : stretch) copies.emplace_back(LooseChunk{pos}).cells->toggle(chunk(pos));
    }
  });
}

std::vector<ChunkPos> World::take_unsaved() {
  for (const ChunkPos chunk : unsaved_) {
    if (Column::Slot* slot = find_slot(chunk)) slot->unsaved = false;
  }
  sort_and_merge(unsaved_);
  return std::exchange(unsaved_, {});
}

const Snapshot& World::snapshot(std::vector<ChunkPos> chunks) {
  if (snapshot_) throw std::logic_error("a world can make one snapshot at a time");
  snapshot_ = std::make_unique<Snapshot>();
  snapshot_->cache_ = cache_.get();
  snapshot_->chunks_ = std::move(chunks);
  for (const auto stretch : split_by_column(std::span<const ChunkPos>(snapshot_->chunks_), std::identity{})) {
    Snapshot::Part& part = snapshot_->parts_.emplace_back(Snapshot::Part{stretch});
    for (const ChunkPos chunk : stretch) {
      if (const Column::Slot* slot = find_slot(chunk)) {
        Chunk& borrower = *part.borrowed.emplace_back(LooseChunk{chunk}).cells;
        if (slot->owned) slot->owned->lend_to(borrower);
      } else if (cache_->altered().contains(chunk)) {
        snapshot_->swapped_.insert(chunk.column());
      }
    }
  }
  return *snapshot_;
}

std::unique_ptr<Snapshot> World::end_snapshot() {
  for (const Snapshot::Part& part : snapshot_->parts_) {
    for (const LooseChunk& chunk : part.borrowed) {
      // One that has been evicted and loaded again has lent nothing, and takes nothing back.
      if (const Column::Slot* slot = find_slot(chunk.pos); slot != nullptr && slot->owned)
        slot->owned->take_back(*chunk.cells);
    }
  }
  return std::move(snapshot_);
}

std::vector<ColumnPos> World::made_since(std::size_t count) const {
  std::vector<ColumnPos> made;
  for (const auto& entry : std::span(columns_.entries()).subspan(count)) made.push_back(entry.first);
  return made;
}

void World::drop_made_since(std::size_t count) {
  if (count == columns_made()) return;
  for (; columns_made() > count; columns_.pop_back()) bytes_ -= columns_.entries().back().second->bytes();
  for (std::vector<ChunkPos>* list : {&stale_hashes_, &unsaved_})
    std::erase_if(*list, [&](ChunkPos chunk) { return columns_.find(chunk.column()) == nullptr; });
}

}  // namespace cairn::sim
