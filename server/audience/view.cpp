#include "server/audience/view.hpp"

#include "proto/geometry.hpp"
#include "server/limits.hpp"

namespace cairn::server {
namespace {

/// From order to parcel a snapshot takes up to this many ticks, so that many ticks' worth are on order.
constexpr std::size_t ticks_on_order = 3;

}  // namespace

static_assert(limits::chunks_per_region <= UINT16_MAX);

Region::Region(const sim::Box& box, const Region& earlier) : box_(box), first_(sim::chunk_of(box.low)) {
  const sim::ChunkPos beyond = sim::chunk_of(box.size());
  extent_ = {beyond.x, beyond.y, beyond.z};
  order_ = earlier.order_;
  if (extent_ == earlier.extent_) return;
  std::vector<std::uint64_t> ranked(size());
  for (int number = 0; number < size(); ++number)
    ranked[number] = static_cast<std::uint64_t>(distance_to(chunk(number))) << 16 | number;
  std::ranges::sort(ranked);
  order_ = std::make_shared<std::vector<std::uint16_t>>(ranked.begin(), ranked.end());
}

sim::ChunkPos Region::chunk(int number) const {
  const int column = number / extent_.y;
  return {first_.x + column / extent_.z, first_.y + number % extent_.y, first_.z + column % extent_.z};
}

int Region::distance_to(sim::ChunkPos chunk) const {
  const auto along = [](int offset, int length) { return (2 * offset + 1 - length) * (2 * offset + 1 - length); };
  return along(chunk.x - first_.x, extent_.x) + along(chunk.y - first_.y, extent_.y) +
         along(chunk.z - first_.z, extent_.z);
}

View::~View() {
  for (int number = 0; number < region_.size(); ++number) feed_.release(region_.chunk(number));
}

void View::set_lacking(int number) {
  pending_ += has(number, lacking) ? 0 : 1;
  flags_[number] |= lacking;
}

void View::resend(sim::ChunkPos chunk) {
  if (!watches(chunk)) return;
  set_lacking(region_.number_of(chunk));
  flags_[region_.number_of(chunk)] |= sent;
  claimed_.erase(chunk);
}

void View::move_to(const Region& region, std::span<const sim::ChunkHash> known, Parcel& parcel) {
  if (region.box() == region_.box() && known.empty()) return;
  const Region old = std::exchange(region_, region);
  const std::vector<std::uint8_t> old_flags = std::exchange(flags_, std::vector<std::uint8_t>(region.size()));
  v1::ServerMessage message;
  message.mutable_unload()->set_channel(feed_.channel());
  const auto unload = [&](sim::ChunkPos chunk) { proto::write(chunk, message.mutable_unload()->add_chunks()); };
  for (int number = 0; number < old.size(); ++number) {
    const sim::ChunkPos chunk = old.chunk(number);
    if (watches(chunk)) continue;
    feed_.release(chunk);
    claimed_.erase(chunk);
    if ((old_flags[number] & sent) != 0) unload(chunk);
  }
  pending_ = 0;
  for (int number = 0; number < region.size(); ++number) {
    const sim::ChunkPos chunk = region.chunk(number);
    flags_[number] = old.contains(chunk) ? old_flags[old.number_of(chunk)] : feed_.is_blank(chunk) ? 0 : lacking;
    pending_ += has(number, lacking) ? 1 : 0;
  }
  for (const auto& [chunk, checksum] : known) {
    if (!watches(chunk)) {
      unload(chunk);
    } else if (const int number = region.number_of(chunk); !has(number, sent)) {
      claimed_[chunk] = checksum;
      flags_[number] |= sent;
      set_lacking(number);
    }
  }
  if (message.unload().chunks_size() > 0) parcel.add(make_frame(message));
}

void View::follow(const std::vector<Feed::Change>& changes, bool reads_compact, Parcel& parcel) {
  thread_local std::vector<const Feed::Change*> due;
  due.clear();
  for (const Feed::Change& change : changes) {
    if (follows(change.chunk) && (!change.is_blank || has(region_.number_of(change.chunk), sent)))
      due.push_back(&change);
  }
  std::ranges::sort(due, {}, [&](const Feed::Change* change) { return region_.distance_to(change->chunk); });
  // With the tick's marker.
  if (!due.empty()) parcel.frames.reserve(parcel.frames.size() + due.size() + 1);
  for (const Feed::Change* change : due) {
    const int number = region_.number_of(change->chunk);
    const Frame& frame = reads_compact && change->compact ? change->compact : change->frame;
    if (parcel.room <= 0 || !frame) {
      set_lacking(number);
      continue;
    }
    flags_[number] |= sent;
    parcel.add(frame);
    (change->is_whole ? parcel.snapshot_bytes : parcel.delta_bytes) += frame->size();
  }
}

void View::order_snapshots(const Parcel& parcel) {
  ordered_.clear();
  if (parcel.room <= 0) return;
  constexpr std::size_t most = ticks_on_order * limits::snapshots_per_client_and_tick;
  for (auto number = region_.nearest_first().begin(); ordered_.size() < std::min(pending_, most); ++number) {
    if (!has(*number, lacking)) continue;
    // A gateway learns only by degrees which chunks are blank.
    if (const sim::ChunkPos chunk = region_.chunk(*number); has(*number, sent) || !feed_.is_blank(chunk)) {
      feed_.order_snapshot(ordered_.emplace_back(chunk));
    } else {
      flags_[*number] = 0;
      --pending_;
    }
  }
}

void View::send_snapshots(Parcel& parcel) {
  std::size_t count = 0;
  for (const sim::ChunkPos chunk : ordered_) {
    if (parcel.room <= 0 || count == limits::snapshots_per_client_and_tick) return;
    const Feed::Snapshot* snapshot = feed_.snapshot(chunk);
    if (snapshot == nullptr) continue;
    flags_[region_.number_of(chunk)] = sent;
    --pending_;
    ++count;
    if (const auto claim = claimed_.extract(chunk); claim && claim.mapped() == snapshot->checksum) continue;
    parcel.add(snapshot->frame);
    parcel.snapshot_bytes += snapshot->frame->size();
  }
}

}  // namespace cairn::server
