#include "server/audience/body_view.hpp"

namespace cairn::server {

BodyIndex::BodyIndex(const BodyFeed& feed) : version(feed.version()) {
  rows.reserve(feed.entries().size());
  for (const BodyFeed::Entry& entry : feed.entries()) {
    rows.push_back({entry.report.id, entry.moved_in, entry.renewed_in});
    places.add(entry.place);
    poses.add(entry.pose);
  }
}

std::size_t BodyView::send_shape(const BodyFeed::Entry& entry, Known& known, Parcel& parcel) {
  for (; known.parts < entry.parts.size() && parcel.room > 0; ++known.parts) {
    parcel.add(entry.parts[known.parts]);
    parcel.snapshot_bytes += entry.parts[known.parts]->size();
  }
  return entry.parts.empty() ? 1 : entry.parts.size() - known.parts;
}

std::string_view BodyView::follow(const BodyFeed& feed, const BodyIndex& index, const sim::Box& region, Parcel& parcel,
                                  v1::Tick& tick, bool has_turn) {
  if ((has_turn ? posed_in_ : version_) == index.version && complete_in_ == region) return {};
  thread_local std::string scratch;
  thread_local std::vector<Known> listed;
  listed.resize(std::max(listed.size(), index.rows.size()));
  Splice poses(index.poses, scratch);
  const std::uint64_t since = std::exchange(version_, index.version);
  const std::uint64_t posed_in = has_turn ? std::exchange(posed_in_, index.version) : posed_in_;
  const auto last = known_.end();
  auto earlier = known_.begin(), next = listed.begin();
  std::size_t pending = 0;
  index.places.for_each_overlapping(region, [&](std::size_t i) {
    const BodyIndex::Row& row = index.rows[i];
    for (; earlier != last && earlier->id < row.id; ++earlier) tick.add_bodies_gone(earlier->id);
    Known& known = *next++ = earlier != last && earlier->id == row.id ? *earlier++ : Known{row.id};
    if (row.renewed_in > since) known.parts = 0;
    if (known.parts == Known::whole) {
      if (has_turn) poses.add(i, row.moved_in > posed_in);
      return;
    }
    const std::size_t left = send_shape(feed.entries()[i], known, parcel);
    pending += left;
    if (left > 0) return;
    known.parts = Known::whole;
    poses.add(i);
  });
  for (; earlier != last; ++earlier) tick.add_bodies_gone(earlier->id);
  known_.assign(listed.begin(), next);
  tick.set_pending_chunks(tick.pending_chunks() + pending);
  complete_in_ = pending == 0 ? std::optional(region) : std::nullopt;
  return poses.joined();
}

}  // namespace cairn::server
