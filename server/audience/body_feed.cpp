#include "server/audience/body_feed.hpp"

namespace cairn::server {
namespace {

/// In blocks. A chunk costs as much as so many more, however few it has. The first shape is encoded whatever its size.
constexpr std::size_t encoded_per_tick = 1 << 20, cost_of_chunk = 2048;

}  // namespace

void BodyFeed::advance(const std::vector<sim::ObjectReport>& objects) {
  std::vector<Entry> old = std::exchange(entries_, {});
  places_.clear();
  just_encoded_.clear();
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

bool BodyFeed::lacks_shapes() const {
  return std::ranges::any_of(entries_, [](const Entry& entry) { return entry.parts.empty(); });
}

void BodyFeed::encode(const Wanted& wanted, sim::Workers& workers) {
  std::vector<Entry*> due;
  std::size_t cost = 0;
  for (Entry& entry : entries_) {
    const sim::Box& place = places_[&entry - entries_.data()];
    if (cost >= encoded_per_tick) break;
    if (!entry.parts.empty() || !wanted(entry.report.id, place)) continue;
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
  just_encoded_.assign(due.begin(), due.end());
}

std::size_t BodyFeed::index_of(sim::ObjectId id) const {
  return std::ranges::lower_bound(entries_, id, {}, [](const Entry& entry) { return entry.report.id; }) -
         entries_.begin();
}

const BodyFeed::Entry* BodyFeed::find(sim::ObjectId id) const {
  const std::size_t i = index_of(id);
  return i < entries_.size() && entries_[i].report.id == id ? &entries_[i] : nullptr;
}

void BodyFeed::put(sim::ObjectId id, const sim::Box& place, std::string pose, std::uint64_t shaped_in) {
  const auto i = static_cast<std::ptrdiff_t>(index_of(id));
  if (find(id) == nullptr) {
    entries_.emplace(entries_.begin() + i)->report.id = id;
    places_.emplace(places_.begin() + i);
  }
  Entry& entry = entries_[i];
  if (std::exchange(entry.shaped_in, shaped_in) != shaped_in) entry.parts.clear();
  entry.pose = std::move(pose);
  entry.moved_in = ++version_;
  places_[i] = place;
}

void BodyFeed::put_shape(sim::ObjectId id, std::uint64_t shaped_in, std::vector<Frame> parts) {
  const Entry* entry = find(id);
  if (entry != nullptr && entry->shaped_in == shaped_in) entries_[index_of(id)].parts = std::move(parts);
}

void BodyFeed::remove_if(const std::function<bool(sim::ObjectId)>& is_gone) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    if (is_gone(entries_[i].report.id)) continue;
    std::swap(entries_[kept], entries_[i]);
    places_[kept++] = places_[i];
  }
  if (kept != entries_.size()) ++version_;
  entries_.resize(kept);
  places_.resize(kept);
}

void BodyView::follow(const BodyFeed& feed, const sim::Box& region, Parcel& parcel, v1::Tick& tick,
                      std::string& poses) {
  if (complete_ == std::pair(feed.version(), region)) return;
  thread_local std::vector<Known> old;
  old = known_;
  known_.clear();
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
