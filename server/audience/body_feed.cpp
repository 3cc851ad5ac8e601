#include "server/audience/body_feed.hpp"

namespace cairn::server {
namespace {

/// In blocks. A chunk costs as much as so many more, however few it has. The first shape is encoded whatever its size.
constexpr std::size_t encoded_per_tick = 1 << 20, cost_of_chunk = 2048;

}  // namespace

void BodyFeed::advance(const std::vector<sim::ObjectReport>& objects) {
  std::vector<Entry> old = std::exchange(entries_, {});
  just_encoded_.clear();
  const std::uint64_t next = version_ + 1;
  auto earlier = old.begin();
  entries_.reserve(old.size());
  v1::Tick tick;
  v1::Body* only = tick.add_bodies();
  for (const sim::ObjectReport& object : objects) {
    const auto* body = std::get_if<sim::BodyReport>(&object);
    if (body == nullptr) continue;
    while (earlier != old.end() && earlier->report.id < body->id) ++earlier;
    const bool is_known =
        earlier != old.end() && earlier->report.id == body->id && earlier->report.shape == body->shape;
    Entry& entry = entries_.emplace_back(is_known ? std::move(*earlier)
                                                  : Entry{.report = {}, .renewed_in = next, .shaped_in = next});
    if (entry.report == *body) continue;
    entry.report = *body;
    entry.place = body->place();
    only->Clear();
    proto::write(*body, only);
    tick.SerializeToString(&entry.pose);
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
    if (cost >= encoded_per_tick) break;
    if (!entry.parts.empty() || !wanted(entry.report.id, entry.place)) continue;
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
  if (find(id) == nullptr) entries_.emplace(entries_.begin() + i)->report.id = id;
  Entry& entry = entries_[i];
  entry.place = place;
  entry.pose = std::move(pose);
  entry.moved_in = ++version_;
  if (std::exchange(entry.shaped_in, shaped_in) == shaped_in) return;
  entry.parts.clear();
  entry.renewed_in = version_;
}

void BodyFeed::put_shape(sim::ObjectId id, std::uint64_t shaped_in, std::vector<Frame> parts) {
  const Entry* entry = find(id);
  if (entry != nullptr && entry->shaped_in == shaped_in) entries_[index_of(id)].parts = std::move(parts);
}

void BodyFeed::remove_if(const std::function<bool(sim::ObjectId)>& is_gone) {
  if (std::erase_if(entries_, [&](const Entry& entry) { return is_gone(entry.report.id); }) > 0) ++version_;
}

}  // namespace cairn::server
