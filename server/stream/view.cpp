#include "server/stream/view.hpp"

#include "proto/geometry.hpp"
#include "server/limits.hpp"

namespace cairn::server {

View::~View() {
  for (const sim::ChunkPos chunk : watched_) feed_.unwatch(chunk);
}

std::int64_t View::distance_to(sim::ChunkPos chunk) const {
  const sim::Box box = sim::Box::of(chunk);
  const sim::CellPos doubled = (box.low + box.high) - (region_.low + region_.high);
  return std::int64_t{doubled.x} * doubled.x + std::int64_t{doubled.y} * doubled.y +
         std::int64_t{doubled.z} * doubled.z;
}

void View::resend(sim::ChunkPos chunk) {
  if (region_.empty() || !region_.reaches(chunk)) return;
  lacking_.insert(chunk);
  claimed_.erase(chunk);
}

void View::move_to(const sim::Box& region, std::span<const sim::ChunkHash> known, Parcel& parcel) {
  if (region == region_ && known.empty()) return;
  for (const auto& [chunk, checksum] : known) {
    if (watched_.contains(chunk)) continue;
    claimed_[chunk] = checksum;
    lacking_.insert(chunk);
  }
  const auto is_outside = [&](sim::ChunkPos chunk) { return !region.reaches(chunk); };
  v1::ServerMessage message;
  message.mutable_unload()->set_channel(feed_.channel());
  const auto unload = [&](sim::ChunkPos chunk) {
    if (is_outside(chunk)) proto::write(chunk, message.mutable_unload()->add_chunks());
    return is_outside(chunk);
  };
  std::erase_if(claimed_, [&](const auto& claim) { return unload(claim.first); });
  std::erase_if(watched_, [&](sim::ChunkPos chunk) {
    if (is_outside(chunk)) feed_.unwatch(chunk);
    return unload(chunk);
  });
  if (message.unload().chunks_size() > 0) parcel.add(make_frame(message));
  std::erase_if(lacking_, is_outside);
  region.for_each_chunk([&](sim::ChunkPos chunk) {
    if (!region_.contains(sim::corner_of(chunk)) && !feed_.is_blank(chunk)) lacking_.insert(chunk);
  });
  region_ = region;
}

void View::follow(const std::vector<Feed::Change>& changes, Parcel& parcel) {
  std::vector<const Feed::Change*> due;
  for (const Feed::Change& change : changes) {
    if (!region_.contains(sim::corner_of(change.chunk)) || lacking_.contains(change.chunk)) continue;
    if (watched_.contains(change.chunk)) {
      due.push_back(&change);
    } else if (!feed_.is_blank(change.chunk)) {
      lacking_.insert(change.chunk);
    }
  }
  std::ranges::sort(due, {}, [&](const Feed::Change* change) { return distance_to(change->chunk); });
  for (const Feed::Change* change : due) {
    if (parcel.room > 0) {
      parcel.add(change->delta);
      parcel.delta_bytes += change->delta->size();
    } else {
      lacking_.insert(change->chunk);
    }
  }
}

void View::choose_snapshots(const Parcel& parcel, std::unordered_set<sim::ChunkPos, sim::PosHash>& to_encode) {
  chosen_.clear();
  if (parcel.room <= 0 || lacking_.empty()) return;
  std::vector<sim::ChunkPos> nearest(std::min(lacking_.size(), limits::snapshots_per_client_and_tick));
  const auto distance = [&](sim::ChunkPos chunk) { return distance_to(chunk); };
  std::ranges::partial_sort_copy(lacking_, nearest, {}, distance, distance);
  for (const sim::ChunkPos chunk : nearest) {
    if (!feed_.has_snapshot(chunk)) {
      if (to_encode.size() >= limits::new_snapshots_per_tick && !to_encode.contains(chunk)) return;
      to_encode.insert(chunk);
    }
    if (watched_.insert(chunk).second) feed_.watch(chunk);
    chosen_.push_back(chunk);
  }
}

void View::send_snapshots(Parcel& parcel) {
  for (const sim::ChunkPos chunk : chosen_) {
    if (parcel.room <= 0) return;
    lacking_.erase(chunk);
    if (const auto claim = claimed_.extract(chunk); claim && claim.mapped() == feed_.checksum(chunk)) continue;
    parcel.add(feed_.snapshot(chunk));
    parcel.snapshot_bytes += feed_.snapshot(chunk)->size();
  }
}

}  // namespace cairn::server
