// How a world's cells are hashed, taken out and put back. All three go by what differs from the generated terrain, so
// they cost nothing for the parts of an endless world that no one has changed.
#include <stdexcept>
#include <utility>

#include "sim/world/writes.hpp"

namespace cairn::sim {
namespace {

bool lies_within(const ChunkDiff& diff, const Box& bounds) {
  if (!bounds.reaches(diff.pos)) return false;
  if (bounds.contains(Box::of(diff.pos))) return true;
  bool clean = true;
  Box::of(diff.pos).for_each_cell([&](CellPos pos) {
    clean &=
        bounds.contains(pos) || diff.bits->layer(material_plane, within_chunk(pos.y))[spot_of(pos.x, pos.z)] == air;
  });
  return clean;
}

}  // namespace

std::uint64_t World::checksum(ChunkPos pos) const {
  const Chunk& cells = chunk(pos);
  if (&cells == &Chunk::blank()) return 0;
  std::optional<std::uint64_t>& kept = find_slot(pos)->checksum;
  if (!kept) kept = cells.checksum();
  return *kept;
}

std::uint64_t World::hash(Workers& workers, std::vector<ChunkHash>* differing) {
  std::vector<std::uint64_t> before(stale_hashes_.size()), after(stale_hashes_.size());
  workers.for_each(stale_hashes_.size(), [&](std::size_t i) {
    Column::Slot& slot = *find_slot(stale_hashes_[i]);
    if (!slot.checksum) slot.checksum = slot.readable->checksum();
    const std::uint64_t others = slot.readable->checksum(std::span(stored_planes).subspan(planes.size()));
    after[i] = share_of_hash(stale_hashes_[i], *slot.checksum ^ others ^ slot.generated_checksum);
    before[i] = std::exchange(slot.hash, after[i]);
    slot.hash_is_stale = false;
  });
  for (std::size_t i = 0; i < stale_hashes_.size(); ++i) {
    if (before[i] == after[i]) continue;
    hash_ ^= before[i] ^ after[i];
    if (before[i] == 0 || after[i] == 0) store_.note_altered(stale_hashes_[i], after[i] != 0);
    if (differing != nullptr) differing->push_back({stale_hashes_[i], after[i]});
  }
  stale_hashes_.clear();
  return hash_;
}

std::vector<ChunkDiff> World::diffs(std::span<const ChunkPos> chunks, Workers& workers) const {
  return workers.gather<ChunkDiff>(split_by_column(chunks, std::identity{}), 1, [&](auto stretch, auto& made) {
    std::ranges::move(store_.diffs(stretch), std::back_inserter(made));
  });
}

Changes World::load(std::vector<ChunkDiff> diffs, Workers& workers) {
  const auto strays = workers.gather<ChunkPos>(diffs, 16, [&](const ChunkDiff& diff, std::vector<ChunkPos>& found) {
    if (!lies_within(diff, bounds())) found.push_back(diff.pos);
  });
  if (!strays.empty()) throw std::invalid_argument("a chunk reaches outside the world");
  const auto stretches = split_by_column(std::span(diffs), [](const ChunkDiff& diff) { return diff.pos; });
  const auto apply = [&](std::span<ChunkDiff> stretch, std::vector<ChunkCopy>& made) {
    store_.find(stretch.front().pos.column());  // Here, where it is done in parallel.
    std::ranges::move(store_.apply_diffs(stretch), std::back_inserter(made));
  };
  exchange(workers.gather<ChunkCopy>(stretches, 1, apply), workers);
  Changes changes = collect_changes(workers);
  for (std::uint32_t id = 0; id < changes.placed.size(); ++id) {
    if (changes.placed[id] && !materials_.has(id)) throw std::invalid_argument("a chunk holds an unknown material");
  }
  return changes;
}

std::vector<ChunkPos> World::take_unsaved() {
  for (const ChunkPos chunk : unsaved_) {
    if (Column::Slot* slot = find_slot(chunk)) slot->unsaved = false;
  }
  sort_and_merge(unsaved_);
  return std::exchange(unsaved_, {});
}

const Snapshot& World::snapshot(std::vector<ChunkPos> chunks) {
  CAIRN_ASSERT(!snapshot_, "a world has one snapshot at a time");
  CAIRN_ASSERT(std::ranges::is_sorted(chunks), "a snapshot's chunks are in order");
  snapshot_ = std::make_unique<Snapshot>();
  snapshot_->store_ = &store_;
  snapshot_->chunks_ = std::move(chunks);
  for (const auto stretch : split_by_column(std::span<const ChunkPos>(snapshot_->chunks_), std::identity{})) {
    Snapshot::Part& part = snapshot_->parts_.emplace_back(Snapshot::Part{stretch});
    for (const ChunkPos chunk : stretch) {
      if (const Column::Slot* slot = find_slot(chunk)) {
        Chunk& borrower = *part.borrowed.emplace_back(ChunkCopy{chunk}).cells;
        if (slot->owned) slot->owned->lend_to(borrower);
      } else if (store_.altered().contains(chunk)) {
        snapshot_->swapped_.insert(chunk.column());
      }
    }
  }
  return *snapshot_;
}

std::unique_ptr<Snapshot> World::end_snapshot() {
  for (const Snapshot::Part& part : snapshot_->parts_) {
    for (const ChunkCopy& chunk : part.borrowed) {
      // One that has been evicted and loaded again has lent nothing, and takes nothing back.
      if (const Column::Slot* slot = find_slot(chunk.pos); slot != nullptr && slot->owned)
        slot->owned->take_back(*chunk.cells);
    }
  }
  return std::move(snapshot_);
}

}  // namespace cairn::sim
