// A feed has an entry for each chunk that someone follows: a copy as it was last sent, and perhaps a snapshot of that.
// After a tick, each changed chunk is compared with its copy in parallel, which gives one delta for all watchers. A
// snapshot is encoded from the copy in the background, unless the chunk has just changed: it is then encoded at once.
#include "server/stream/world_feed.hpp"

#include "proto/chunk_codec.hpp"
#include "proto/surface_delta.hpp"
#include "server/limits.hpp"
#include "sim/queries/figures.hpp"

namespace cairn::server {
namespace {

/// Stress is worked out for each chunk that is sent, on the tick's threads. This much may be, for changes and for
/// snapshots. The other channels cost about as much as a copy.
constexpr Work stress_per_tick = 12 * work_per_ms;
constexpr int stacks_per_work = 4;

void catch_up(sim::Chunk& copy, const sim::Chunk& source, sim::LayerMask layers) {
  for (const sim::Plane plane : sim::planes) {
    sim::for_each_bit(layers, [&](int y) { copy.copy_layer(plane, y, source, plane); });
  }
  copy.pack();
}

std::shared_ptr<sim::Chunk> copy_of(const sim::Chunk& source) {
  auto copy = std::make_shared<sim::Chunk>();
  catch_up(*copy, source, sim::all_layers);
  return copy;
}

}  // namespace

const sim::Chunk& WorldFeed::source_of(sim::ChunkPos pos, std::optional<sim::Chunk>& scratch) const {
  if (channel() == v1::CHANNEL_CELLS) return source_.world().chunk(pos);
  sim::Chunk& made = scratch.emplace();
  if (channel() == v1::CHANNEL_STRESS) {
    if (source_.simulation() != nullptr) made.swap(*map_stress(source_.simulation()->structure(), pos).encode());
    return made;
  }
  if (channel() == v1::CHANNEL_FLOW) {
    if (source_.simulation() != nullptr) source_.simulation()->map_flow(pos, made);
    return made;
  }
  const sim::Chunk& cells = source_.world().chunk(pos);
  const sim::PlanePair pair = channel() == v1::CHANNEL_HEAT ? sim::heat_planes : sim::quantity_planes;
  for (int y = 0; y < sim::chunk_edge; ++y) {
    for (std::size_t i = 0; i < pair.size(); ++i) made.copy_layer(sim::planes[i], y, cells, pair[i]);
  }
  return made;
}

bool WorldFeed::afford(sim::ChunkPos pos, Work& budget) {
  if (channel() != v1::CHANNEL_STRESS || source_.simulation() == nullptr) return loader_.load(pos.column());
  if (budget <= 0 || !loader_.examine(pos.column())) return false;
  if (const sim::StackField* field = source_.simulation()->structure().find_field(pos.column()))
    budget -= static_cast<Work>(field->places()) / stacks_per_work;
  return true;
}

void WorldFeed::copy_afresh(sim::ChunkPos pos, Entry& entry) const {
  std::optional<sim::Chunk> scratch;
  entry.copy = copy_of(source_of(pos, scratch));
}

std::optional<Feed::Change> WorldFeed::refresh(const sim::ChunkLayers& change, Entry& entry,
                                               const Followers& followers) const {
  if (!entry.copy) {
    copy_afresh(change.chunk, entry);
    entry.snapshot = snapshot_of(channel(), change.chunk, *entry.copy);
    return Change{change.chunk, entry.snapshot.frame, true, entry.snapshot.checksum == 0};
  }
  std::optional<sim::Chunk> scratch;
  const sim::Chunk& source = source_of(change.chunk, scratch);
  // A change from air is a snapshot, which suits those who have never been sent the chunk too.
  const bool is_whole = entry.copy->is_blank();
  sim::LayerMask layers = change.layers;
  std::optional<std::string> compact, plain;
  std::optional<proto::Tide> tide;
  if (channel() == v1::CHANNEL_CELLS && !is_whole && followers.compact(change.chunk)) {
    compact = proto::encode_compact_delta(*entry.copy, source, layers, followers.most_compact_cells);
    if (!compact && !tide.emplace(*entry.copy, source, layers).is_worth_sending()) tide.reset();
  }
  if ((!compact && !tide) || followers.plain(change.chunk)) plain = proto::encode_delta(*entry.copy, source, layers);
  if ((compact && compact->empty()) || (plain && plain->empty())) return std::nullopt;
  if (std::exchange(entry.encoding, {}).valid()) entry.copy = copy_of(*entry.copy);  // The other is still being read.
  if (tide) compact = tide->encode(*entry.copy, source, layers);
  catch_up(*entry.copy, source, layers);
  entry.changed_at = entries_.now();
  entry.snapshot = {};
  // Of the source, so that clients would notice a copy that had drifted.
  const std::uint64_t checksum = scratch ? source.checksum() : source_.world().checksum(change.chunk);
  Change made{.chunk = change.chunk, .is_whole = is_whole, .is_blank = checksum == 0};
  if (compact) made.compact = chunk_frame(channel(), change.chunk, false, std::move(*compact), checksum);
  if (plain) made.frame = chunk_frame(channel(), change.chunk, is_whole, std::move(*plain), checksum);
  return made;
}

std::vector<Feed::Change> WorldFeed::advance(const std::vector<sim::ChunkLayers>& changed, double load,
                                             const Followers& followers) {
  struct Task {
    sim::ChunkLayers change;
    bool is_wanted = false;
    Entry* entry = nullptr;
  };
  entries_.begin_tick();
  snapshot_budget_ = static_cast<Work>(ease_at(load, 0.15) * stress_per_tick);
  std::vector<Task> tasks;
  tasks.reserve(changed.size());
  for (const sim::ChunkLayers& change : changed) tasks.push_back({change});
  source_.workers().visit_all(tasks, 64, [&](Task& task) {
    task.entry = entries_.find(task.change.chunk);
    task.is_wanted = (task.entry != nullptr && task.entry->encoding.valid()) || followers.compact(task.change.chunk) ||
                     followers.plain(task.change.chunk);
  });
  Work budget = snapshot_budget_;
  for (Task& task : tasks) {
    if (!task.is_wanted || !afford(task.change.chunk, budget)) {
      if (std::exchange(task.entry, nullptr) != nullptr) entries_.drop(task.change.chunk);
    } else if (task.entry == nullptr) {
      task.entry = &entries_.find_or_add(task.change.chunk);
    }
  }
  constexpr std::size_t chunks_per_task = 8;
  auto changes = source_.workers().gather<Change>(tasks, chunks_per_task, [&](const Task& task, auto& found) {
    if (task.entry == nullptr) return found.push_back({task.change.chunk});
    if (std::optional<Change> change = refresh(task.change, *task.entry, followers))
      found.push_back(std::move(*change));
  });
  for (const Task& task : tasks) {
    if (task.entry != nullptr) entries_.recount(*task.entry);
  }
  return changes;
}

void WorldFeed::order_snapshot(sim::ChunkPos pos) {
  if (ordered_.size() + urgent_.size() + encoding_.size() >= limits::new_snapshots_per_tick) return;
  Entry* found = entries_.find(pos);
  if (found == nullptr) {
    if (!afford(pos, snapshot_budget_)) return;
    entries_.find_or_add(pos);
    return ordered_.push_back(pos);
  }
  Entry& entry = *found;
  if (!entry.copy || entry.snapshot.frame || entry.encoding.valid()) return;
  // One that changes in every tick would never be sent if its snapshot had to be a tick old.
  if (entry.changed_at == entries_.now()) {
    if (std::ranges::find(urgent_, pos) == urgent_.end()) urgent_.push_back(pos);
    return;
  }
  encoding_.push_back(pos);
  entry.encoding =
      background_.start([channel = channel(), pos, copy = entry.copy] { return snapshot_of(channel, pos, *copy); });
}

void WorldFeed::fill_orders() {
  constexpr std::size_t chunks_per_task = 4;
  source_.workers().visit_all(ordered_, chunks_per_task,
                              [&](sim::ChunkPos pos) { copy_afresh(pos, entries_.at(pos)); });
  for (const sim::ChunkPos pos : std::exchange(ordered_, {})) {
    order_snapshot(pos);
    entries_.recount(entries_.at(pos));
  }
  source_.workers().visit_all(urgent_, 1, [&](sim::ChunkPos pos) {
    Entry& entry = entries_.at(pos);
    entry.snapshot = snapshot_of(channel(), pos, *entry.copy);
  });
  for (const sim::ChunkPos pos : std::exchange(urgent_, {})) entries_.recount(entries_.at(pos));
  std::erase_if(encoding_, [&](sim::ChunkPos pos) {
    Entry* entry = entries_.find(pos);
    if (entry == nullptr || !entry->encoding.valid()) return true;
    if (!is_done(entry->encoding)) return false;
    entry->snapshot = entry->encoding.get();
    entries_.recount(*entry);
    return true;
  });
}

const Feed::Snapshot* WorldFeed::snapshot(sim::ChunkPos pos) {
  Entry* entry = entries_.find(pos);
  if (entry == nullptr || !entry->snapshot.frame) return nullptr;
  entry->used_at = entries_.now();
  return &entry->snapshot;
}

void WorldFeed::release(sim::ChunkPos pos) {
  if (entries_.find(pos) != nullptr) released_.push_back(pos);
}

void WorldFeed::tidy(const Poll& is_watched) {
  const auto unwatched =
      source_.workers().gather<sim::ChunkPos>(std::exchange(released_, {}), 256, [&](sim::ChunkPos pos, auto& found) {
        if (!is_watched(pos)) found.push_back(pos);
      });
  for (const sim::ChunkPos pos : unwatched) entries_.drop(pos);

  const std::size_t cap = sim::working_memory(source_.memory_cap()) / (channel() == v1::CHANNEL_CELLS ? 5 : 16);
  entries_.keep_within(cap, [](const Entry& entry) { return entry.encoding.valid(); });
}

}  // namespace cairn::server
