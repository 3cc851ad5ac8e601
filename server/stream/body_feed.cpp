#include "server/stream/body_feed.hpp"

namespace cairn::server {
namespace {

/// In blocks. A chunk costs as much as so many more, however few it has. The first shape is encoded whatever its size.
constexpr std::size_t encoded_per_tick = 1 << 20, cost_of_chunk = 2048;

}  // namespace

void BodyFeed::advance(const std::vector<sim::ObjectReport>& objects) {
  std::vector<Entry> old = std::exchange(entries_, {});
  places_.clear();
  const std::uint64_t next = version_ + 1;
  auto earlier = old.begin();
  for (const sim::ObjectReport& object : objects) {
    const auto* body = std::get_if<sim::BodyReport>(&object);
    if (body == nullptr) continue;
    while (earlier != old.end() && earlier->report.id < body->id) ++earlier;
    const bool is_known =
        earlier != old.end() && earlier->report.id == body->id && earlier->report.shape == body->shape;
    Entry& entry = entries_.emplace_back(is_known ? std::move(*earlier) : Entry{.report = {}, .shaped_in = next});
    places_.push_back(body->place());
    if (entry.report == *body) continue;
    entry.report = *body;
    v1::Tick tick;
    proto::write(*body, tick.add_bodies());
    entry.pose = tick.SerializeAsString();
    entry.moved_in = version_ = next;
  }
  if (entries_.size() != old.size()) version_ = next;
}

void BodyFeed::encode(std::span<const sim::Box> regions, sim::Workers& workers) {
  std::vector<Entry*> due;
  std::size_t cost = 0;
  for (Entry& entry : entries_) {
    const sim::Box& place = places_[&entry - entries_.data()];
    if (cost >= encoded_per_tick) break;
    if (!entry.parts.empty() || std::ranges::none_of(regions, [&](const sim::Box& box) { return box.overlaps(place); }))
      continue;
    due.push_back(&entry);
    cost += entry.report.shape->blocks.size() + cost_of_chunk;
  }
  workers.visit_all(due, 8, [](Entry* entry) {
    for (v1::Shape& part : proto::encode_shape(entry->report)) {
      v1::ServerMessage message;
      *message.mutable_shape() = std::move(part);
      entry->parts.push_back(make_frame(message));
    }
  });
}

void BodyView::follow(const BodyFeed& feed, const sim::Box& region, Parcel& parcel, v1::Tick& tick,
                      std::string& poses) {
  if (complete_ == std::pair(feed.version(), region)) return;
  const std::vector<Known> old = std::exchange(known_, {});
  known_.reserve(old.size() + 16);
  auto earlier = old.begin();
  std::size_t pending = 0;
  for (std::size_t i = 0; i < feed.places().size(); ++i) {
    if (!feed.places()[i].overlaps(region)) continue;
    const BodyFeed::Entry& entry = feed.entries()[i];
    for (; earlier != old.end() && earlier->id < entry.report.id; ++earlier) tick.add_bodies_gone(earlier->id);
    Known& known = known_.emplace_back(earlier != old.end() && earlier->id == entry.report.id ? *earlier++
                                                                                              : Known{entry.report.id});
    if (known.shaped_in != entry.shaped_in) known = {known.id, 0, entry.shaped_in};
    for (; known.parts < entry.parts.size() && parcel.room > 0; ++known.parts) {
      parcel.add(entry.parts[known.parts]);
      parcel.snapshot_bytes += entry.parts[known.parts]->size();
    }
    if (entry.parts.empty() || known.parts < entry.parts.size()) {
      pending += std::max<std::size_t>(1, entry.parts.size() - known.parts);
    } else if (std::exchange(known.moved_in, entry.moved_in) != entry.moved_in) {
      poses += entry.pose;
    }
  }
  for (; earlier != old.end(); ++earlier) tick.add_bodies_gone(earlier->id);
  tick.set_pending_chunks(tick.pending_chunks() + pending);
  complete_ = pending == 0 ? std::optional(std::pair(feed.version(), region)) : std::nullopt;
}

}  // namespace cairn::server
