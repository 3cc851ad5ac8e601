#include "server/stream/streamer.hpp"

#include "proto/edits.hpp"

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

/// Coding each cell saves bytes, but for many cells takes ten times as long as to send surfaces or layers. So in a tick
/// that changes very much, only the small deltas are made in that way.
int most_compact_cells(const sim::TickResult& result, int threads) {
  constexpr std::uint64_t cells_per_thread = 64'000, as_quick_as_plain = 128;
  const std::uint64_t budget = cells_per_thread * threads;
  if (result.changed_cells <= budget || result.changed.empty()) return proto::most_compact_cells;
  return static_cast<int>(
      std::clamp<std::uint64_t>(budget / result.changed.size(), as_quick_as_plain, proto::most_compact_cells));
}

Feed::Poll either(Feed::Poll first, Feed::Poll second) {
  return [first = std::move(first), second = std::move(second)](sim::ChunkPos chunk) {
    return first(chunk) || second(chunk);
  };
}

}  // namespace

Streamer::Streamer(Source& source, const Limits& limits, Metrics& metrics, Background& background, Relay* relay)
    : source_(source),
      loader_(source, background, for_watchers),
      feeds_{WorldFeed(v1::CHANNEL_CELLS, source, loader_, background),
             WorldFeed(v1::CHANNEL_STRESS, source, loader_, background),
             WorldFeed(v1::CHANNEL_HEAT, source, loader_, background),
             WorldFeed(v1::CHANNEL_QUANTITY, source, loader_, background),
             WorldFeed(v1::CHANNEL_FLOW, source, loader_, background)},
      audience_(all_of(feeds_), source.workers(), limits, metrics),
      publisher_(relay, all_of(feeds_), source.world().bounds()) {}

std::size_t Streamer::bytes() const {
  std::size_t total = 0;
  for (const WorldFeed& feed : feeds_) total += feed.bytes();
  return total;
}

void Streamer::join(const std::shared_ptr<Peer>& peer) {
  peer->is_relayed() ? publisher_.join(peer) : audience_.join(peer);
}

void Streamer::subscribe(const Peer& peer, Subscription subscription) {
  if (peer.is_relayed()) return publisher_.subscribe(peer, std::move(subscription));
  audience_.subscribe(peer, std::move(subscription));
}

void Streamer::resend(const Peer& peer, v1::Channel channel, std::span<const sim::ChunkPos> chunks) {
  peer.is_relayed() ? publisher_.resend(peer, channel, chunks) : audience_.resend(peer, channel, chunks);
}

std::vector<std::shared_ptr<Peer>> Streamer::drop_closed() {
  std::vector<std::shared_ptr<Peer>> dropped = audience_.drop_closed();
  sim::append(dropped, publisher_.drop_closed());
  return dropped;
}

bool Streamer::has_players() const {
  bool found = false;
  for_each_client([&](const std::shared_ptr<Peer>& peer, const Subscription& seen) {
    found |= peer->role >= v1::ROLE_PLAYER && !peer->is_bot && (!seen.region.empty() || peer->standing.avatar != 0);
  });
  return found;
}

sim::Box Streamer::region_of(const Peer& peer) const {
  const Subscription* seen = peer.is_relayed() ? publisher_.subscription_of(peer) : audience_.subscription_of(peer);
  return seen != nullptr ? seen->region : nowhere;
}

void Streamer::for_each_client(const Audience::Visit& visit) const {
  audience_.for_each_client(visit);
  publisher_.for_each_client(visit);
}

std::vector<sim::ChunkLayers> Streamer::take_restressed(sim::Engine& simulation, bool is_remade) const {
  if (is_wanted(v1::CHANNEL_STRESS)) simulation.examine();
  std::vector<sim::ChunkPos> chunks = simulation.take_restressed();
  if (is_remade) {
    std::vector<sim::Box> regions = audience_.regions(v1::CHANNEL_STRESS);
    sim::append(regions, publisher_.regions(v1::CHANNEL_STRESS));
    for (const sim::Box& region : regions) region.for_each_chunk([&](sim::ChunkPos chunk) { chunks.push_back(chunk); });
    std::ranges::sort(chunks);
    chunks.erase(std::unique(chunks.begin(), chunks.end()), chunks.end());
  }
  std::vector<sim::ChunkLayers> restressed;
  restressed.reserve(chunks.size());
  for (const sim::ChunkPos chunk : chunks) restressed.push_back({chunk, sim::all_layers});
  return restressed;
}

void Streamer::advance_objects(bool paused, Outbox& outbox) {
  const std::vector<sim::ObjectReport> objects = clients() == 0 ? std::vector<sim::ObjectReport>() : source_.objects();
  const auto crowd = std::make_shared<const Crowd>(source_.tick(), objects);
  audience_.follow_avatars(crowd, source_.world().bounds(), paused, outbox);
  publisher_.follow_avatars(*crowd, paused, outbox);
  oozes_.clear();
  for (const sim::ObjectReport& object : objects) {
    if (const auto* ooze = std::get_if<sim::OozeReport>(&object)) oozes_.push_back(*ooze);
  }
  bodies_.advance(objects);
  if (!bodies_.lacks_shapes()) return;
  const std::vector<sim::Box> regions = audience_.regions(v1::CHANNEL_CELLS);
  bodies_.encode(
      [&](sim::ObjectId id, const sim::Box& place) {
        return overlaps_any(place, regions) || publisher_.wants_shape(id, place);
      },
      source_.workers());
}

Changes Streamer::advance_feeds(sim::TickResult& result, const std::vector<sim::ChunkLayers>& restressed, double load) {
  const std::vector<sim::ChunkLayers> graded = result.changed_or_conducted();
  const bool has_quantity = !source_.scene().rules.quantity.carriers.empty();
  // With no watcher, the feed drops its copies in this tick, so none can go stale.
  if (!is_wanted(v1::CHANNEL_FLOW)) result.stirred.clear();
  const auto advance = [&](v1::Channel channel, const std::vector<sim::ChunkLayers>& changed) {
    return feeds_[channel].advance(changed, load,
                                   {audience_.plain_followers(channel),
                                    either(publisher_.followers(channel), audience_.compact_followers(channel)),
                                    most_compact_cells(result, source_.workers().threads())});
  };
  return {advance(v1::CHANNEL_CELLS, result.changed), advance(v1::CHANNEL_STRESS, restressed),
          advance(v1::CHANNEL_HEAT, graded),
          advance(v1::CHANNEL_QUANTITY, has_quantity ? graded : std::vector<sim::ChunkLayers>()),
          advance(v1::CHANNEL_FLOW, result.stirred)};
}

v1::Tick Streamer::common_news(bool paused) const {
  v1::Tick tick;
  tick.set_tick(source_.tick());
  tick.set_paused(paused);
  if (clients() == 0) return tick;
  tick.set_at_rest(source_.at_rest());
  if (const sim::Wind wind = source_.world().wind(); wind != sim::Wind{}) proto::write(wind, tick.mutable_wind());
  if (source_.simulation() == nullptr) return tick;
  if (std::optional<v1::Notice> notice = next_notice(*source_.simulation())) *tick.mutable_notice() = *notice;
  return tick;
}

void Streamer::publish(std::optional<sim::TickResult> ticked, double load, Outbox& outbox) {
  const bool paused = !ticked;
  sim::TickResult result = std::move(ticked).value_or(sim::TickResult{});
  publisher_.begin_tick();
  std::vector<sim::ChunkLayers> restressed;
  if (sim::Engine* simulation = source_.simulation()) restressed = take_restressed(*simulation, result.is_remade);
  advance_objects(paused, outbox);
  loader_.begin_tick(load);
  audience_.begin_tick();
  const Changes changes = advance_feeds(result, restressed, load);

  TickNews news{common_news(paused), oozes_, bodies_, std::move(result.events)};
  publisher_.end_tick(changes, news, outbox);
  audience_.end_tick(changes, std::move(news), outbox);
  for (WorldFeed& feed : feeds_)
    feed.tidy(either(publisher_.watchers(feed.channel()), audience_.watchers(feed.channel())));
}

}  // namespace cairn::server
