#include "server/stream/streamer.hpp"

#include "proto/edits.hpp"
#include "proto/events.hpp"
#include "proto/objects.hpp"

namespace cairn::server {
namespace {

constexpr Loader::Budget for_watchers{.per_tick = 12 * work_per_ms, .columns = 96};

std::optional<v1::Notice> next_notice(const sim::Engine& simulation) {
  for (const sim::TimedEdit& timed : simulation.scheduled()) {
    if (timed.tick > simulation.tick() + limits::notice_ticks) break;
    if (timed.notice.empty()) continue;
    v1::Notice notice;
    notice.set_tick(timed.tick);
    notice.set_text(timed.notice);
    notice.set_unless_edited(timed.unless_edited);
    return notice;
  }
  return std::nullopt;
}

}  // namespace

Streamer::Streamer(Source& source, const Limits& limits, Metrics& metrics, Background& background)
    : source_(source),
      buffer_bytes_(limits.buffer_bytes()),
      metrics_(metrics),
      loader_(source, background, for_watchers),
      feeds_{Feed(v1::CHANNEL_CELLS, source, loader_, background),
             Feed(v1::CHANNEL_STRESS, source, loader_, background), Feed(v1::CHANNEL_HEAT, source, loader_, background),
             Feed(v1::CHANNEL_QUANTITY, source, loader_, background),
             Feed(v1::CHANNEL_FLOW, source, loader_, background)} {}

std::size_t Streamer::bytes() const {
  std::size_t total = 0;
  for (const Feed& feed : feeds_) total += feed.bytes();
  return total;
}

void Streamer::join(const std::shared_ptr<Peer>& peer) { by_peer_[peer.get()] = &clients_.emplace_back(peer, feeds_); }

void Streamer::subscribe(const Peer& peer, Subscription subscription) {
  const auto found = by_peer_.find(&peer);
  if (found == by_peer_.end()) return;
  Subscription& current = found->second->subscription;
  // What an earlier Subscribe of this tick said that the client has still holds.
  for (std::size_t channel = 0; channel < channels; ++channel) {
    if (subscription.known[channel].empty()) subscription.known[channel] = std::move(current.known[channel]);
  }
  current = std::move(subscription);
}

void Streamer::resend(const Peer& peer, v1::Channel channel, std::span<const sim::ChunkPos> chunks) {
  const auto found = by_peer_.find(&peer);
  if (found == by_peer_.end()) return;
  for (const sim::ChunkPos chunk : chunks) found->second->views.at(channel).resend(chunk);
}

bool Streamer::has_players() const {
  return std::ranges::any_of(clients_, [](const Client& client) {
    return client.peer->role >= v1::ROLE_PLAYER && !client.peer->is_bot &&
           (!client.subscription.region.empty() || client.peer->standing.avatar != 0);
  });
}

sim::Box Streamer::region_of(const Peer& peer) const {
  const auto found = by_peer_.find(&peer);
  return found != by_peer_.end() ? found->second->subscription.region : nowhere;
}

void Streamer::for_each_client(const std::function<void(Peer&, const Subscription&)>& visit) const {
  for (const Client& client : clients_) visit(*client.peer, client.subscription);
}

void Streamer::for_each_in_parallel(const std::function<void(Client&)>& work) {
  constexpr std::size_t worth_sharing = 32;
  std::vector<Client*> all;
  for (Client& client : clients_) all.push_back(&client);
  source_.workers().for_each(
      all.size(), [&](std::size_t i) { work(*all[i]); }, all.size() >= worth_sharing);
}

Feed::Poll Streamer::any_view(std::size_t channel, bool (View::*holds)(sim::ChunkPos) const,
                              std::optional<bool> reads_compact) const {
  std::vector<const View*> views;
  for (const Client& client : clients_) {
    if (reads_compact && *reads_compact != client.peer->reads_compact_deltas) continue;
    if (client.subscription.wants[channel]) views.push_back(&client.views[channel]);
  }
  return [views = std::move(views), holds](sim::ChunkPos chunk) {
    return std::ranges::any_of(views, [&](const View* view) { return (view->*holds)(chunk); });
  };
}

bool Streamer::is_wanted(v1::Channel channel) const {
  return std::ranges::any_of(clients_, [&](const Client& client) { return client.subscription.wants[channel]; });
}

void Streamer::send_snapshots(std::size_t channel) {
  for (Client& client : clients_) client.views[channel].order_snapshots(client.parcel);
  feeds_[channel].fill_orders();
  for (Client& client : clients_) client.views[channel].send_snapshots(client.parcel);
  feeds_[channel].tidy(any_view(channel, &View::watches));
}

void Streamer::follow_avatars(std::span<const sim::ObjectReport> objects, bool paused) {
  const auto crowd = std::make_shared<const Crowd>(source_.tick(), objects);
  for_each_in_parallel([&](Client& client) {
    if (!paused && (client.peer->id() + crowd->tick) % 2 != 0) return;
    sim::Box region = client.subscription.avatars ? client.subscription.region : nowhere;
    // One that is above the world is seen with its top.
    if (!region.empty() && region.high.y >= source_.world().bounds().high.y) region.high.y = INT32_MAX;
    client.parcel.avatars = client.avatars.follow(crowd, region, *client.peer);
  });
}

std::vector<sim::ChunkLayers> Streamer::take_restressed(sim::Engine& simulation, bool is_remade) const {
  if (is_wanted(v1::CHANNEL_STRESS)) simulation.examine();
  std::vector<sim::ChunkPos> chunks = simulation.take_restressed();
  if (is_remade) {
    std::set<sim::Box> regions;
    for (const Client& client : clients_) {
      if (client.subscription.wants[v1::CHANNEL_STRESS]) regions.insert(client.subscription.region);
    }
    for (const sim::Box& region : regions) region.for_each_chunk([&](sim::ChunkPos chunk) { chunks.push_back(chunk); });
    std::ranges::sort(chunks);
    chunks.erase(std::unique(chunks.begin(), chunks.end()), chunks.end());
  }
  std::vector<sim::ChunkLayers> restressed;
  restressed.reserve(chunks.size());
  for (const sim::ChunkPos chunk : chunks) restressed.push_back({chunk, sim::all_layers});
  return restressed;
}

void Streamer::advance_objects(bool paused) {
  const std::vector<sim::ObjectReport> objects =
      clients_.empty() ? std::vector<sim::ObjectReport>() : source_.objects();
  follow_avatars(objects, paused);
  oozes_.clear();
  for (const sim::ObjectReport& object : objects) {
    if (const auto* ooze = std::get_if<sim::OozeReport>(&object)) oozes_.push_back(*ooze);
  }
  bodies_.advance(objects);
  if (bodies_.entries().empty()) return;
  std::vector<sim::Box> regions;
  for (const Client& client : clients_) regions.push_back(client.subscription.region);
  bodies_.encode(regions, source_.workers());
}

std::vector<Streamer::EncodedEvent> Streamer::encode(std::vector<sim::Event> events) {
  // If there are too many to send, failed fields, harm and the largest events matter most, and creaks least.
  std::ranges::stable_sort(events, std::greater{}, [](const sim::Event& event) {
    return std::tuple(event.kind == sim::Event::Kind::field_failed, event.avatar != 0,
                      event.kind != sim::Event::Kind::straining, event.blocks);
  });
  std::vector<EncodedEvent> encoded;
  encoded.reserve(events.size());
  v1::Tick tick;
  v1::Event* only = tick.add_events();
  for (const sim::Event& event : events) {
    only->Clear();
    proto::write(event, only);
    encoded.push_back({event.place, event.avatar, tick.SerializeAsString()});
  }
  return encoded;
}

Frame Streamer::tick_marker(Client& client, std::span<const EncodedEvent> events, bool paused) const {
  v1::Tick tick;
  tick.set_tick(source_.tick());
  for (const View& view : client.views) tick.set_pending_chunks(tick.pending_chunks() + view.pending());
  tick.set_subscription(client.subscription.number);
  tick.set_at_rest(source_.at_rest());
  tick.set_paused(paused);
  if (notice_) *tick.mutable_notice() = *notice_;
  if (const sim::Wind wind = source_.world().wind(); wind != sim::Wind{}) proto::write(wind, tick.mutable_wind());
  for (const sim::OozeReport& ooze : oozes_) {
    if (ooze.place().overlaps(client.subscription.region)) proto::add_ooze(ooze, &tick);
  }
  thread_local std::string shared;
  shared.clear();
  for (std::size_t count = 0; const EncodedEvent& event : events) {
    const bool is_own_harm = event.avatar != 0 && event.avatar == client.peer->standing.avatar;
    if (is_own_harm || (event.place.overlaps(client.subscription.region) && count++ < limits::events_per_tick))
      shared += event.bytes;
  }
  client.bodies.follow(bodies_, client.subscription.region, client.parcel, tick, shared);
  return std::make_shared<const std::string>(proto::frame_field(v1::ServerMessage::kTickFieldNumber, tick, shared));
}

std::vector<std::uint64_t> Streamer::drop_closed() {
  std::vector<std::uint64_t> dropped;
  clients_.remove_if([&](const Client& client) {
    if (!client.peer->closed()) return false;
    dropped.push_back(client.peer->id());
    by_peer_.erase(client.peer.get());
    return true;
  });
  return dropped;
}

void Streamer::publish(std::optional<sim::TickResult> ticked, double load, Outbox& outbox) {
  const bool paused = !ticked;
  sim::TickResult result = std::move(ticked).value_or(sim::TickResult{});
  // The first in line has first call on the tick's new snapshots, so they take turns.
  if (!clients_.empty()) clients_.splice(clients_.end(), clients_, clients_.begin());

  std::vector<sim::ChunkLayers> restressed;
  if (sim::Engine* simulation = source_.simulation()) {
    restressed = take_restressed(*simulation, result.is_remade);
    if (!clients_.empty()) notice_ = next_notice(*simulation);
  }
  const std::vector<sim::ChunkLayers> graded = result.changed_or_conducted();
  const bool has_quantity = !source_.scene().rules.quantity.carriers.empty();
  // With no watcher, the feed drops its copies in this tick, so none can go stale.
  if (!is_wanted(v1::CHANNEL_FLOW)) result.stirred.clear();
  advance_objects(paused);
  loader_.begin_tick(load);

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
  const auto advance = [&](v1::Channel channel, const std::vector<sim::ChunkLayers>& changed) {
    return feeds_[channel].advance(changed, load,
                                   {any_view(channel, &View::follows, false), any_view(channel, &View::follows, true)});
  };
  const std::array changes{advance(v1::CHANNEL_CELLS, result.changed), advance(v1::CHANNEL_STRESS, restressed),
                           advance(v1::CHANNEL_HEAT, graded),
                           advance(v1::CHANNEL_QUANTITY, has_quantity ? graded : std::vector<sim::ChunkLayers>()),
                           advance(v1::CHANNEL_FLOW, result.stirred)};
  for_each_in_parallel([&](Client& client) {
    for (std::size_t channel = 0; channel < channels; ++channel) {
      if (client.subscription.wants[channel])
        client.views[channel].follow(changes[channel], client.peer->reads_compact_deltas, client.parcel);
    }
  });
  for (std::size_t channel = 0; channel < channels; ++channel) send_snapshots(channel);

  const std::vector<EncodedEvent> events =
      encode(clients_.empty() ? std::vector<sim::Event>() : std::move(result.events));
  for_each_in_parallel([&](Client& client) {
    // A client whose buffer is full is told nothing, so that its queue stops growing.
    if (client.parcel.room > 0 || !client.parcel.frames.empty()) client.parcel.add(tick_marker(client, events, paused));
  });
  post(outbox);
}

void Streamer::post(Outbox& outbox) {
  std::size_t unsent = 0, pending = 0;
  for (Client& client : clients_) {
    Parcel parcel = std::exchange(client.parcel, {});
    unsent += client.peer->backlog_bytes();
    for (const View& view : client.views) pending += view.pending();
    for (const Frame& frame : parcel.frames) bytes_streamed_ += frame->size();
    metrics_.delta_bytes.Increment(static_cast<double>(parcel.delta_bytes));
    metrics_.snapshot_bytes.Increment(static_cast<double>(parcel.snapshot_bytes));
    if (parcel.avatars) {
      bytes_streamed_ += parcel.avatars->size();
      outbox.hurry(client.peer, std::move(parcel.avatars));
    }
    if (!parcel.frames.empty()) outbox.stream(client.peer, std::move(parcel.frames));
  }
  metrics_.unsent_bytes.Set(static_cast<double>(unsent));
  metrics_.pending_chunks.Set(static_cast<double>(pending));
}

}  // namespace cairn::server
