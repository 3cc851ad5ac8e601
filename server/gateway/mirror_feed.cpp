// A column is opened when a client first lacks one of its chunks. The world then says which of them are not blank, and
// lists each that changes. A change is checked against the mirror, and passed on in the very bytes that the world made.
// One that was listed and has not come makes the chunk unknown, so that those who watch it wait for a snapshot.
//
// The copies are only a cache, from which newcomers get their snapshots and some clients plain deltas. A chunk is kept
// as its snapshot until it first changes, since most never do.
#include "server/gateway/mirror_feed.hpp"

#include "proto/chunk_codec.hpp"
#include "proto/geometry.hpp"

namespace cairn::server {
namespace {

constexpr std::size_t columns_opened_per_tick = 512, most_snapshots_asked = 16 * limits::new_snapshots_per_tick;
/// So that a player who paces to and fro does not fetch the same columns again and again.
constexpr int sweeps_to_linger = 2;

/// Applies a compact delta, and returns the plain one that does the same.
std::string apply_and_translate(std::string_view compact, sim::Chunk& chunk) {
  sim::Chunk before;
  chunk.lend_to(before);
  const auto take_back = [&](sim::Chunk* borrower) { chunk.take_back(*borrower); };
  const std::unique_ptr<sim::Chunk, decltype(take_back)> loan(&before, take_back);
  const sim::LayerMask layers = proto::apply_delta(compact, chunk);
  return proto::encode_delta(before, chunk, layers);
}

}  // namespace

MirrorFeed::~MirrorFeed() {
  for (const auto& [pos, column] : columns_) bus_.unsubscribe(subjects_.column(channel(), pos));
}

MirrorFeed::Column* MirrorFeed::column_in(const wire::Pass& pass, sim::ColumnPos pos) {
  const auto found = columns_.find(pos);
  return found != columns_.end() && found->second.asked_in <= pass.interests() ? &found->second : nullptr;
}

bool MirrorFeed::is_blank(sim::ChunkPos pos) const {
  const auto found = columns_.find(pos.column());
  return found != columns_.end() && found->second.is_open && !std::ranges::binary_search(found->second.filled, pos.y);
}

void MirrorFeed::set_filled(Column& column, int y, bool is_filled) {
  const auto place = std::ranges::lower_bound(column.filled, y);
  if ((place != column.filled.end() && *place == y) == is_filled) return;
  is_filled ? column.filled.insert(place, y) : column.filled.erase(place);
}

void MirrorFeed::replace(Column& column, sim::ChunkPos pos, const Snapshot* snapshot) {
  entries_.drop(pos);
  set_filled(column, pos.y, snapshot == nullptr || snapshot->checksum != 0);
  if (snapshot != nullptr && snapshot->checksum != 0)
    entries_.recount(entries_.find_or_add(pos) = {.snapshot = *snapshot});
}

void MirrorFeed::renew(Column& column, const wire::Pass::Column& told, std::vector<Change>& changes) {
  // What was filled, or is now, may have changed.
  for (const int y : told.filled()) set_filled(column, y, true);
  for (const int y : column.filled) {
    const sim::ChunkPos chunk{told.place().x(), y, told.place().z()};
    entries_.drop(chunk);
    if (column.is_open) changes.push_back({chunk});
  }
  column.filled.assign(told.filled().begin(), told.filled().end());
  column.is_open = true;
}

sim::Chunk* MirrorFeed::copy_of(sim::ChunkPos pos, bool is_blank) {
  if (!is_blank && entries_.find(pos) == nullptr) return nullptr;
  CachedChunk& entry = entries_.find_or_add(pos);
  if (!entry.copy) {
    entry.copy = std::make_shared<sim::Chunk>();
    if (!is_blank) proto::apply_delta(read_frame(*entry.snapshot.frame).snapshot().data(), *entry.copy);
  }
  entry.snapshot = {};
  return entry.copy.get();
}

Feed::Change MirrorFeed::apply_delta(const v1::ChunkData& delta, const Frame& frame, bool was_blank,
                                     const Poll& has_plain_follower) {
  const sim::ChunkPos pos = proto::read_chunk(delta.chunk());
  Change change{.chunk = pos, .is_whole = false, .is_blank = delta.checksum() == 0};
  (proto::is_plain(delta.data()) ? change.frame : change.compact) = frame;
  sim::Chunk* copy = copy_of(pos, was_blank);
  if (copy == nullptr) return change;
  if (change.compact && has_plain_follower(pos)) {
    change.frame = chunk_frame(channel(), pos, false, apply_and_translate(delta.data(), *copy), delta.checksum());
  } else {
    proto::apply_delta(delta.data(), *copy);
  }
  entries_.recount(entries_.at(pos));
  return copy->checksum() == delta.checksum() ? change : Change{pos};
}

std::vector<Feed::Change> MirrorFeed::advance(const wire::Pass& pass, const Arrived& arrived,
                                              const Poll& has_plain_follower) {
  entries_.begin_tick();
  opened_ = encoded_ = 0;
  std::vector<Change> changes;
  const auto column_of = [&](const wire::Place& place) {
    return place.channel() == channel() ? column_in(pass, chunk_at(place).column()) : nullptr;
  };
  for (const wire::Place& place : pass.changed()) {
    Column* column = column_of(place);
    if (column == nullptr) continue;
    const sim::ChunkPos pos = chunk_at(place);
    Change& change = changes.emplace_back(Change{pos});
    if (const auto found = arrived.find(pos); found != arrived.end()) {
      const auto& [frame, message] = found->second;
      if (message.has_snapshot()) {
        const Snapshot whole{frame, message.snapshot().checksum()};
        change = {pos, frame, true, whole.checksum == 0};
        replace(*column, pos, &whole);
        continue;
      }
      change = apply_delta(message.delta(), frame, is_blank(pos), has_plain_follower);
    }
    if (!change.frame && !change.compact) {
      metrics_.gaps.Increment();
      replace(*column, pos, nullptr);
    } else {
      if (change.is_blank) entries_.drop(pos);
      set_filled(*column, pos.y, !change.is_blank);
    }
  }
  for (const wire::Place& place : pass.withheld()) {
    if (Column* column = column_of(place))
      replace(*column, changes.emplace_back(Change{chunk_at(place)}).chunk, nullptr);
  }
  for (const wire::Pass::Column& told : pass.columns()) {
    if (Column* column = column_of(told.place())) renew(*column, told, changes);
  }
  for (const wire::Place& place : pass.declined()) {
    if (column_of(place) != nullptr) asked_.erase(chunk_at(place));
  }
  for (const wire::Place& place : pass.blanks()) {
    const Snapshot blank;
    if (Column* column = column_of(place); column != nullptr && asked_.erase(chunk_at(place)) > 0)
      replace(*column, chunk_at(place), &blank);
  }
  return changes;
}

void MirrorFeed::take_snapshot(const wire::Pass& pass, const v1::ChunkData& snapshot, Frame frame) {
  const sim::ChunkPos pos = proto::read_chunk(snapshot.chunk());
  const Snapshot whole{std::move(frame), snapshot.checksum()};
  if (Column* column = column_in(pass, pos.column()); column != nullptr && asked_.erase(pos) > 0)
    replace(*column, pos, &whole);
}

void MirrorFeed::order_snapshot(sim::ChunkPos pos) {
  if (CachedChunk* entry = entries_.find(pos)) {
    if (entry->snapshot.frame || ++encoded_ > limits::new_snapshots_per_tick) return;
    entry->snapshot = snapshot_of(channel(), pos, *entry->copy);
    return entries_.recount(*entry);
  }
  if (!columns_.contains(pos.column())) {
    if (++opened_ > columns_opened_per_tick || columns_.size() >= limits::columns_per_gateway) return;
    columns_[pos.column()].asked_in = asking_.number;
    bus_.subscribe(subjects_.column(channel(), pos.column()));
    write_place(channel(), pos.column(), asking_.interest.add_opened());
  }
  if (asked_.size() < most_snapshots_asked && !is_blank(pos) && asked_.insert(pos).second)
    write_place(channel(), pos, asking_.interest.add_snapshots());
}

const Feed::Snapshot* MirrorFeed::snapshot(sim::ChunkPos pos) {
  CachedChunk* entry = entries_.find(pos);
  if (entry == nullptr) return is_blank(pos) ? &(blank_ = {chunk_frame(channel(), pos, true, {}, 0), 0}) : nullptr;
  entry->used_at = entries_.now();
  return entry->snapshot.frame ? &entry->snapshot : nullptr;
}

void MirrorFeed::sweep(std::span<const sim::Box> regions) {
  for (auto& [pos, column] : columns_) ++column.sweeps_unwatched;
  for (const sim::Box& region : regions) {
    const sim::ColumnPos first = sim::column_of(region.low), last = sim::column_of(region.high);
    for (int x = first.x; x <= last.x; ++x) {
      const auto end = columns_.upper_bound({x, last.z});
      for (auto entry = columns_.lower_bound({x, first.z}); entry != end; ++entry) entry->second.sweeps_unwatched = 0;
    }
  }
  const int patience = columns_.size() < limits::columns_per_gateway ? sweeps_to_linger : 0;
  std::erase_if(columns_, [&](const auto& entry) {
    const auto& [pos, column] = entry;
    if (column.sweeps_unwatched <= patience) return false;
    for (const int y : column.filled) entries_.drop({pos.x, y, pos.z});
    bus_.unsubscribe(subjects_.column(channel(), pos));
    write_place(channel(), pos, asking_.interest.add_closed());
    return true;
  });
  std::erase_if(asked_, [&](sim::ChunkPos pos) { return !columns_.contains(pos.column()); });
}

}  // namespace cairn::server
