#include "server/audience/audience.hpp"

#include <set>

#include "proto/events.hpp"
#include "proto/objects.hpp"

namespace cairn::server {

void Audience::join(const std::shared_ptr<Peer>& peer) { by_peer_[peer.get()] = &clients_.emplace_back(peer, feeds_); }

void Audience::subscribe(const Peer& peer, Subscription subscription) {
  const auto found = by_peer_.find(&peer);
  if (found != by_peer_.end()) found->second->subscription.replace_with(std::move(subscription));
}

void Audience::resend(const Peer& peer, v1::Channel channel, std::span<const sim::ChunkPos> chunks) {
  const auto found = by_peer_.find(&peer);
  if (found == by_peer_.end()) return;
  for (const sim::ChunkPos chunk : chunks) found->second->views.at(channel).resend(chunk);
}

std::vector<std::shared_ptr<Peer>> Audience::drop_closed() {
  std::vector<std::shared_ptr<Peer>> dropped;
  clients_.remove_if([&](const Client& client) {
    if (!client.peer->closed()) return false;
    by_peer_.erase(dropped.emplace_back(client.peer).get());
    return true;
  });
  return dropped;
}

const Subscription* Audience::subscription_of(const Peer& peer) const {
  const auto found = by_peer_.find(&peer);
  return found != by_peer_.end() ? &found->second->subscription : nullptr;
}

void Audience::for_each_client(const Visit& visit) const {
  for (const Client& client : clients_) visit(client.peer, client.subscription);
}

void Audience::for_each_in_parallel(const std::function<void(Client&)>& work) {
  constexpr std::size_t worth_sharing = 32;
  std::vector<Client*> all;
  for (Client& client : clients_) all.push_back(&client);
  workers_.for_each(
      all.size(), [&](std::size_t i) { work(*all[i]); }, all.size() >= worth_sharing);
}

Feed::Poll Audience::any_view(v1::Channel channel, bool (View::*holds)(sim::ChunkPos) const,
                              std::optional<bool> reads_compact) const {
  std::vector<const View*> views;
  for (const Client& client : clients_) {
    if (client.subscription.wants[channel] && (!reads_compact || *reads_compact == client.peer->reads_compact_deltas))
      views.push_back(&client.views[channel]);
  }
  return [views = std::move(views), holds](sim::ChunkPos chunk) {
    return std::ranges::any_of(views, [&](const View* view) { return (view->*holds)(chunk); });
  };
}

bool Audience::wants(v1::Channel channel) const {
  return std::ranges::any_of(clients_, [&](const Client& client) { return client.subscription.wants[channel]; });
}

std::vector<sim::Box> Audience::regions(v1::Channel channel) const {
  std::set<sim::Box> regions;
  for (const Client& client : clients_) {
    if (client.subscription.wants[channel]) regions.insert(client.subscription.region);
  }
  return {regions.begin(), regions.end()};
}

void Audience::follow_avatars(const std::shared_ptr<const Crowd>& crowd, const sim::Box& bounds, bool paused,
                              Outbox& outbox) {
  CrowdNews news(crowd);
  for_each_in_parallel([&](Client& client) {
    if (!paused && (client.peer->id() + crowd->tick) % 2 != 0) return;
    sim::Box region = client.subscription.avatars ? client.subscription.region : nowhere;
    // One that is above the world is seen with its top.
    if (!region.empty() && region.high.y >= bounds.high.y) region.high.y = INT32_MAX;
    client.parcel.avatars = client.avatars.follow(news, region, *client.peer);
  });
  for (Client& client : clients_) {
    if (!client.parcel.avatars) continue;
    bytes_streamed_ += client.parcel.avatars->size();
    outbox.hurry(client.peer, std::exchange(client.parcel.avatars, nullptr));
  }
}

void Audience::begin_tick() {
  // The first in line has first call on the tick's new snapshots, so they take turns.
  if (!clients_.empty()) clients_.splice(clients_.end(), clients_, clients_.begin());
  const Region none;
  for (Client& client : clients_) {
    auto& [number, box, wants, known, avatars] = client.subscription;
    if (box != client.region.box()) client.region = Region(box, client.region);
    client.parcel.room = static_cast<std::ptrdiff_t>(buffer_bytes_ - client.peer->backlog_bytes());
    for (std::size_t channel = 0; channel < channels; ++channel) {
      client.views[channel].move_to(wants[channel] ? client.region : none, std::exchange(known[channel], {}),
                                    client.parcel);
    }
  }
}

void Audience::send_snapshots(std::size_t channel) {
  std::vector<Client*> lacking;
  for (Client& client : clients_) {
    if (client.subscription.wants[channel] && client.views[channel].pending() > 0) lacking.push_back(&client);
  }
  for (Client* client : lacking) client->views[channel].order_snapshots(client->parcel);
  feeds_[channel]->fill_orders();
  for (Client* client : lacking) client->views[channel].send_snapshots(client->parcel);
}

Audience::EncodedEvents Audience::encode(std::vector<sim::Event> events) {
  // If there are too many to send, failed fields, harm and the largest events matter most, and creaks least.
  std::ranges::stable_sort(events, std::greater{}, [](const sim::Event& event) {
    return std::tuple(event.kind == sim::Event::Kind::field_failed, event.avatar != 0,
                      event.kind != sim::Event::Kind::straining, event.blocks);
  });
  EncodedEvents encoded;
  v1::Tick tick;
  v1::Event* only = tick.add_events();
  for (std::size_t index = 0; const sim::Event& event : events) {
    only->Clear();
    proto::write(event, only);
    encoded.places.add(event.place);
    encoded.bytes.add(tick.SerializeAsString());
    if (event.avatar != 0) encoded.harm.emplace(event.avatar, index);
    ++index;
  }
  return encoded;
}

std::string_view Audience::events_for(const Client& client, const EncodedEvents& events) {
  thread_local std::string scratch;
  Splice chosen(events.bytes, scratch);
  const auto [first_harm, last_harm] = events.harm.equal_range(client.peer->standing.avatar);
  std::size_t count = 0;
  for (std::size_t word = 0; word < events.places.words(); ++word) {
    std::uint32_t own = 0;
    for (auto harm = first_harm; harm != last_harm; ++harm) {
      if (harm->second / Places::per_word == word) own |= sim::bit(static_cast<int>(harm->second % Places::per_word));
    }
    sim::for_each_bit(own | events.places.overlapping(client.subscription.region, word), [&](int bit) {
      chosen.add(word * Places::per_word + bit, (own & sim::bit(bit)) != 0 || count++ < limits::events_per_tick);
    });
  }
  return chosen.joined();
}

Frame Audience::tick_marker(Client& client, const TickNews& news, const EncodedEvents& events) const {
  // It keeps its memory from one client to the next.
  thread_local v1::Tick tick;
  tick = news.common;
  for (const View& view : client.views) tick.set_pending_chunks(tick.pending_chunks() + view.pending());
  tick.set_subscription(client.subscription.number);
  for (const sim::OozeReport& ooze : news.oozes) {
    if (ooze.place().overlaps(client.subscription.region)) proto::add_ooze(ooze, &tick);
  }
  const bool has_turn =
      tick.paused() || tick.at_rest() || (client.peer->id() + tick.tick()) % ticks_between_poses_ == 0;
  const std::string_view poses =
      client.bodies.follow(news.bodies, bodies_, client.subscription.region, client.parcel, tick, has_turn);
  client.parcel.pose_bytes = poses.size();
  return std::make_shared<const std::string>(
      proto::frame_field(v1::ServerMessage::kTickFieldNumber, tick, {events_for(client, events), poses}));
}

void Audience::end_tick(const Changes& changes, TickNews news, Outbox& outbox) {
  for_each_in_parallel([&](Client& client) {
    for (std::size_t channel = 0; channel < channels; ++channel) {
      if (client.subscription.wants[channel])
        client.views[channel].follow(changes[channel], client.peer->reads_compact_deltas, client.parcel);
    }
  });
  for (std::size_t channel = 0; channel < channels; ++channel) send_snapshots(channel);

  if (!clients_.empty() && bodies_.version != news.bodies.version()) bodies_ = BodyIndex(news.bodies);
  const EncodedEvents events = encode(clients_.empty() ? std::vector<sim::Event>() : std::move(news.events));
  for_each_in_parallel([&](Client& client) {
    // A client whose buffer is full is told nothing, so that its queue stops growing.
    if (client.parcel.room > 0 || !client.parcel.frames.empty()) client.parcel.add(tick_marker(client, news, events));
  });
  post(outbox);
}

void Audience::post(Outbox& outbox) {
  std::size_t unsent = 0, pending = 0, delta_bytes = 0, snapshot_bytes = 0, pose_bytes = 0;
  for (Client& client : clients_) {
    Parcel parcel = std::exchange(client.parcel, {});
    unsent += client.peer->backlog_bytes();
    for (const View& view : client.views) pending += view.pending();
    for (const Frame& frame : parcel.frames) bytes_streamed_ += frame->size();
    delta_bytes += parcel.delta_bytes;
    snapshot_bytes += parcel.snapshot_bytes;
    pose_bytes += parcel.pose_bytes;
    if (!parcel.frames.empty()) outbox.stream(client.peer, std::move(parcel.frames));
  }
  const std::uint64_t needed = ticks_between_poses_ * pose_bytes / limits::pose_bytes_per_tick + 1;
  ticks_between_poses_ = std::min(std::bit_ceil(needed), limits::ticks_between_poses);
  metrics_.delta_bytes.Increment(static_cast<double>(delta_bytes));
  metrics_.snapshot_bytes.Increment(static_cast<double>(snapshot_bytes));
  metrics_.unsent_bytes.Set(static_cast<double>(unsent));
  metrics_.pending_chunks.Set(static_cast<double>(pending));
}

}  // namespace cairn::server
