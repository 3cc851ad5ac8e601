#include "server/relay/gateway_view.hpp"

#include "proto/geometry.hpp"

namespace cairn::server {
namespace {

/// Of snapshots and shapes, for one gateway in one tick.
constexpr std::ptrdiff_t bytes_per_pass = Line::window_bytes / 4;
/// A snapshot that takes longer must be asked for again, so that none that is stuck, or no longer needed, keeps its
/// place.
constexpr std::uint64_t passes_to_wait = 20;

template <class Visit>
void for_each_channel(Visit visit) {
  for (std::size_t channel = 0; channel < channels; ++channel) visit(static_cast<v1::Channel>(channel));
}

}  // namespace

GatewayView::~GatewayView() {
  for_each_channel([&](v1::Channel channel) {
    for (const sim::ColumnPos column : channels_[channel].columns) release(channel, column);
  });
}

sim::Box GatewayView::box_of(sim::ColumnPos column) const {
  sim::Box box = sim::Box::of({column.x, 0, column.z});
  box.low.y = bounds_.low.y;
  box.high.y = bounds_.high.y;
  return box;
}

void GatewayView::release(v1::Channel channel, sim::ColumnPos column) {
  box_of(column).for_each_chunk([&](sim::ChunkPos chunk) { feeds_[channel]->release(chunk); });
}

void GatewayView::take(const wire::Interest& interest) {
  const auto is_sound = [&](const wire::Place& place) {
    return v1::Channel_IsValid(place.channel()) && bounds_.reaches(chunk_at(place).column());
  };
  for (const wire::Place& place : interest.closed()) {
    const sim::ColumnPos column = chunk_at(place).column();
    if (!is_sound(place) || channels_[place.channel()].columns.erase(column) == 0) continue;
    channels_[place.channel()].stale.erase(column);
    release(place.channel(), column);
  }
  for (const wire::Place& place : interest.opened()) {
    if (!is_sound(place) || channels_[place.channel()].columns.size() >= limits::columns_per_gateway) continue;
    channels_[place.channel()].columns.insert(chunk_at(place).column());
    channels_[place.channel()].stale.insert(chunk_at(place).column());
  }
  for (const wire::Place& place : interest.snapshots()) {
    if (is_sound(place)) channels_[place.channel()].wanted.push_back({chunk_at(place), passes_});
  }
  wanted_shapes_.insert(interest.shapes().begin(), interest.shapes().end());
  if (interest.closed().empty()) return;
  for_each_channel([&](v1::Channel channel) {
    std::erase_if(channels_[channel].wanted,
                  [&](const Wanted& wanted) { return !watches(channel, wanted.chunk.column()); });
  });
}

void GatewayView::begin_tick(bool is_behind, NewsWriter& news) {
  is_behind_ = is_behind;
  for (const wire::Interest& interest : link->take_interests()) {
    ++interests_;
    take(interest);
    news.wants_whole_news |= interest.whole_news();
    news.wants_whole_crowd |= interest.whole_crowd();
  }
}

void GatewayView::subscribe(std::uint64_t client, Subscription subscription) {
  subscribed_[client].replace_with(std::move(subscription));
}

void GatewayView::resend(std::uint64_t client, v1::Channel channel, std::span<const sim::ChunkPos> chunks) {
  std::set<sim::ChunkPos>& resent = resent_[client][channel];
  for (const sim::ChunkPos chunk : chunks) {
    if (std::ssize(resent) < limits::chunks_per_region) resent.insert(chunk);
  }
}

void GatewayView::forget_client(std::uint64_t client) {
  subscribed_.erase(client);
  resent_.erase(client);
}

bool GatewayView::wants_shape(sim::ObjectId body, const sim::Box& place) const {
  bool is_wanted = wanted_shapes_.contains(body);
  place.for_each_column([&](sim::ColumnPos column) { is_wanted |= watches(v1::CHANNEL_CELLS, column); });
  return is_wanted;
}

void GatewayView::order_snapshots() {
  if (is_behind_) return;
  for_each_channel([&](v1::Channel channel) {
    for (const auto& [chunk, since] : channels_[channel].wanted) {
      if (!feeds_[channel]->is_blank(chunk)) feeds_[channel]->order_snapshot(chunk);
    }
  });
}

void GatewayView::write_columns(v1::Channel channel, wire::Pass& pass) {
  for (const sim::ColumnPos column : std::exchange(channels_[channel].stale, {})) {
    wire::Pass::Column* to = pass.add_columns();
    write_place(channel, column, to->mutable_place());
    box_of(column).for_each_chunk([&](sim::ChunkPos chunk) {
      if (!feeds_[channel]->is_blank(chunk)) to->add_filled(chunk.y);
    });
  }
}

void GatewayView::write_snapshots(v1::Channel channel, std::ptrdiff_t& room, wire::Pass& pass) {
  std::erase_if(channels_[channel].wanted, [&](const Wanted& wanted) {
    const sim::ChunkPos chunk = wanted.chunk;
    if (feeds_[channel]->is_blank(chunk)) {
      write_place(channel, chunk, pass.add_blanks());
      return true;
    }
    const Feed::Snapshot* snapshot = room > 0 ? feeds_[channel]->snapshot(chunk) : nullptr;
    if (snapshot == nullptr) {
      const bool is_declined = passes_ - wanted.since >= passes_to_wait;
      if (is_declined) write_place(channel, chunk, pass.add_declined());
      return is_declined;
    }
    pass.add_snapshots(*snapshot->frame);
    room -= std::ssize(*snapshot->frame);
    return true;
  });
}

void GatewayView::write_shapes(const BodyFeed& bodies, std::ptrdiff_t& room, wire::Pass& pass) {
  std::erase_if(wanted_shapes_, [&](sim::ObjectId id) {
    const BodyFeed::Entry* body = bodies.find(id);
    if (body == nullptr) return true;
    if (body->parts.empty() || room <= 0) return false;
    write_shape(*body, pass.add_shapes());
    room -= static_cast<std::ptrdiff_t>(cost_of(body->parts));
    return true;
  });
}

std::optional<wire::Pass> GatewayView::write_pass(const Changes& changes, const BodyFeed& bodies) {
  wire::Pass pass;
  for_each_channel([&](v1::Channel channel) {
    for (const Feed::Change& change : changes[channel]) {
      if (follows(channel, change.chunk.column())) {
        write_place(channel, change.chunk, change.frame || change.compact ? pass.add_changed() : pass.add_withheld());
      } else if (is_behind_ && watches(channel, change.chunk.column())) {
        channels_[channel].stale.insert(change.chunk.column());
      }
    }
  });
  if (is_behind_) return std::nullopt;
  pass.set_interests(interests_);
  std::ptrdiff_t room = bytes_per_pass;
  write_shapes(bodies, room, pass);
  ++passes_;
  for_each_channel([&](v1::Channel channel) {
    write_columns(channel, pass);
    // They take turns at being first for the room.
    write_snapshots(static_cast<v1::Channel>((channel + passes_) % channels), room, pass);
  });
  for (const auto& [client, subscription] : std::exchange(subscribed_, {})) {
    wire::Pass::Subscribed* to = pass.add_subscribed();
    to->set_client(client);
    to->set_number(subscription.number);
    subscription.write(to->mutable_subscribe());
  }
  for (const auto& entry : std::exchange(resent_, {})) {
    for_each_channel([&](v1::Channel channel) {
      if (entry.second[channel].empty()) return;
      wire::Pass::Resent* to = pass.add_resent();
      to->set_client(entry.first);
      to->mutable_resend()->set_channel(channel);
      for (const sim::ChunkPos chunk : entry.second[channel]) proto::write(chunk, to->mutable_resend()->add_chunks());
    });
  }
  return pass;
}

}  // namespace cairn::server
