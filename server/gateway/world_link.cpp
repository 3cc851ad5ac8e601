#include "server/gateway/world_link.hpp"

#include "core/timings.hpp"
#include "proto/geometry.hpp"

namespace cairn::server {
namespace {

constexpr std::size_t most_stashed_bytes = std::size_t{32} << 20;
/// Each packet wakes the world, so what nobody waits for is gathered for this long.
constexpr std::chrono::milliseconds gathering_time{25};
constexpr std::chrono::milliseconds longest_round{250}, between_sweeps{1000};

}  // namespace

WorldLink::WorldLink(const Means& means, const wire::Answer& answer, Clock::time_point now)
    : id(answer.link()),
      means_(means),
      downlink_(means.subjects.downlink(id)),
      line_(means.bus, means.metrics, {means.subjects.uplink(id), downlink_, answer.link_key()}, now),
      bulletins_(answer.bulletin_key()),
      feeds_{MirrorFeed(v1::CHANNEL_CELLS, means.bus, means.subjects, asking_, means.metrics),
             MirrorFeed(v1::CHANNEL_STRESS, means.bus, means.subjects, asking_, means.metrics),
             MirrorFeed(v1::CHANNEL_HEAT, means.bus, means.subjects, asking_, means.metrics),
             MirrorFeed(v1::CHANNEL_QUANTITY, means.bus, means.subjects, asking_, means.metrics),
             MirrorFeed(v1::CHANNEL_FLOW, means.bus, means.subjects, asking_, means.metrics)},
      news_(asking_, means.metrics),
      audience_(all_of(feeds_), means.workers, means.lobby.limits, means.lobby.metrics),
      forwarder_(means.lobby, line_, audience_) {
  for (const std::string& subject : {downlink_, means.subjects.news(), means.subjects.crowd()})
    means.bus.subscribe(subject);
  // Now, so that the first clients need not wait for them.
  asking_.interest.set_whole_news(true);
  asking_.interest.set_whole_crowd(true);
  send_interest();
}

WorldLink::~WorldLink() {
  for (const std::string& subject : {downlink_, means_.subjects.news(), means_.subjects.crowd()})
    means_.bus.unsubscribe(subject);
  Metrics& metrics = means_.lobby.metrics;
  for (prometheus::Gauge* gauge : {&metrics.clients, &metrics.stream_memory_bytes, &metrics.unsent_bytes,
                                   &metrics.pending_chunks, &means_.metrics.columns, &means_.metrics.backlog_bytes}) {
    gauge->Set(0);
  }
}

void WorldLink::hear(std::string_view subject, std::string_view bytes, Clock::time_point now) {
  if (subject != downlink_) {
    if (const std::optional<std::string> bulletin = bulletins_.hear(subject, bytes)) hear_bulletin(subject, *bulletin);
    return;
  }
  if (!line_.hear(bytes, now)) return;
  for (wire::ToGateway note; line_.read(note);) {
    if (note.has_bulletin_key()) bulletins_ = BulletinReader(note.bulletin_key());
    note.has_pass() ? take_pass(note.pass(), now) : forwarder_.deliver(note, outbox_);
  }
}

WorldLink::Stash& WorldLink::stash_for(std::uint64_t pass, std::size_t bytes) {
  while (stashed_bytes_ > most_stashed_bytes) stashed_bytes_ -= stashes_.extract(stashes_.begin()).mapped().bytes;
  Stash& stash = stashes_[pass];
  stash.bytes += sizeof stash + bytes;
  stashed_bytes_ += sizeof stash + bytes;
  return stash;
}

void WorldLink::hear_bulletin(std::string_view subject, const std::string& bytes) {
  if (subject == means_.subjects.crowd()) {
    wire::Crowd crowd;
    proto::parse(bytes, crowd);
    if (news_.hear(crowd)) follow_avatars(crowd.pass(), crowd.tick(), crowd.paused());
  } else if (subject == means_.subjects.news()) {
    wire::News news;
    proto::parse(bytes, news);
    Stash& stash = stash_for(news.pass(), bytes.size());
    stash.news = std::move(news);
  } else {
    wire::Changes changes;
    proto::parse(bytes, changes);
    Stash& stash = stash_for(changes.pass(), bytes.size());
    stash.columns.push_back(std::move(changes));
  }
}

std::array<MirrorFeed::Arrived, channels> WorldLink::take_stash(std::uint64_t pass) {
  std::array<MirrorFeed::Arrived, channels> arrived;
  while (!stashes_.empty() && stashes_.begin()->first <= pass) {
    const auto entry = stashes_.extract(stashes_.begin());
    Stash& stash = entry.mapped();
    stashed_bytes_ -= stash.bytes;
    if (stash.news) news_.hear(*stash.news, entry.key() == pass);
    if (entry.key() != pass) continue;
    for (wire::Changes& column : stash.columns) {
      for (std::string& bytes : *column.mutable_frames()) {
        v1::ServerMessage message = read_frame(bytes);
        const v1::ChunkData& data = message.has_snapshot() ? message.snapshot() : message.delta();
        auto& place = arrived.at(data.channel())[proto::read_chunk(data.chunk())];
        place = {std::make_shared<const std::string>(std::move(bytes)), std::move(message)};
      }
    }
  }
  return arrived;
}

void WorldLink::follow_avatars(std::uint64_t pass, std::uint64_t tick, bool paused) {
  if (pass <= avatars_pass_ || !bounds_ || !news_.knows_avatars()) return;
  avatars_pass_ = pass;
  for (const std::uint64_t client : std::exchange(pilots_, {})) {
    if (Peer* peer = forwarder_.find(client)) peer->standing.avatar = 0;
  }
  for (const auto& [number, avatar] : news_.avatars()) {
    Peer* peer = avatar.pilot.link == id ? forwarder_.find(avatar.pilot.client) : nullptr;
    if (peer == nullptr) continue;
    peer->standing.avatar = number;
    peer->standing.input = avatar.pilot.input;
    peer->standing.early = avatar.pilot.early;
    pilots_.push_back(peer->id());
  }
  audience_.follow_avatars(news_.make_crowd(tick), *bounds_, paused, outbox_);
}

void WorldLink::take_subscriptions(const wire::Pass& pass) {
  for (const wire::Pass::Subscribed& told : pass.subscribed()) {
    if (const Peer* peer = forwarder_.find(told.client()))
      audience_.subscribe(*peer, Subscription::read(told.number(), told.subscribe(), proto::read_box(pass.bounds())));
  }
  for (const wire::Pass::Resent& told : pass.resent()) {
    std::vector<sim::ChunkPos> chunks;
    for (const v1::Position& chunk : told.resend().chunks()) chunks.push_back(proto::read_chunk(chunk));
    if (const Peer* peer = forwarder_.find(told.client())) audience_.resend(*peer, told.resend().channel(), chunks);
  }
}

void WorldLink::take_pass(const wire::Pass& pass, Clock::time_point now) {
  const Stopwatch watch;
  bounds_ = proto::read_box(pass.bounds());
  tick_ = pass.tick().tick();
  round_at_ = now;
  forwarder_.begin_round(tick_, outbox_);
  take_subscriptions(pass);
  const std::array<MirrorFeed::Arrived, channels> arrived = take_stash(pass.number());
  news_.hear(pass, audience_);
  follow_avatars(pass.number(), tick_, pass.tick().paused());

  audience_.begin_tick();
  Changes changes;
  for (MirrorFeed& feed : feeds_) {
    changes[feed.channel()] = feed.advance(pass, arrived[feed.channel()], audience_.plain_followers(feed.channel()));
  }
  for (const std::string& bytes : pass.snapshots()) {
    const v1::ServerMessage message = read_frame(bytes);
    feeds_.at(message.snapshot().channel())
        .take_snapshot(pass, message.snapshot(), std::make_shared<const std::string>(bytes));
  }
  audience_.end_tick(changes, news_.take_news(pass.tick()), outbox_);

  for (MirrorFeed& feed : feeds_) feed.keep_within(means_.memory_cap / (feed.channel() == v1::CHANNEL_CELLS ? 2 : 8));
  if (now - swept_at_ >= between_sweeps) {
    swept_at_ = now;
    sweep();
  }
  send_interest();
  update_gauges();
  means_.metrics.tick_seconds.Observe(watch.seconds());
}

void WorldLink::sweep() {
  for (MirrorFeed& feed : feeds_) {
    if (feed.columns() > 0) feed.sweep(audience_.regions(feed.channel()));
    if (feed.columns() >= limits::columns_per_gateway) make_room(feed.channel());
  }
}

void WorldLink::make_room(v1::Channel channel) {
  constexpr std::size_t at_once = 8;
  std::multimap<std::int64_t, std::shared_ptr<Peer>, std::greater<>> by_area;
  audience_.for_each_client([&](const std::shared_ptr<Peer>& peer, const Subscription& seen) {
    if (seen.wants[channel]) by_area.emplace(std::int64_t{seen.region.size().x} * seen.region.size().z, peer);
  });
  for (std::size_t count = 0; const auto& [area, peer] : by_area) {
    if (count++ < at_once)
      peer->dismiss(v1::Goodbye::REASON_FULL, "this gateway follows as much of the world as it can; watch less of it");
  }
}

void WorldLink::send_interest() {
  if (asking_.interest.ByteSizeLong() == 0) return;
  wire::ToWorld note;
  note.mutable_interest()->Swap(&asking_.interest);
  line_.write(note);
  ++asking_.number;
  is_urgent_ = true;
}

void WorldLink::update_gauges() {
  std::size_t bytes = 0, columns = 0;
  for (const MirrorFeed& feed : feeds_) {
    bytes += feed.bytes();
    columns += feed.columns();
  }
  means_.metrics.columns.Set(static_cast<double>(columns));
  means_.lobby.metrics.stream_memory_bytes.Set(static_cast<double>(bytes));
  means_.lobby.metrics.clients.Set(static_cast<double>(audience_.size()));
  means_.lobby.metrics.tick.Set(static_cast<double>(tick_));
}

void WorldLink::flush(bool is_closing, Clock::time_point now) {
  wire::Status status;
  status.set_is_closing(is_closing);
  status.set_bytes_streamed(audience_.bytes_streamed());
  line_.flush(status, now);
  flushed_at_ = now;
  means_.metrics.backlog_bytes.Set(static_cast<double>(line_.backlog_bytes()));
}

void WorldLink::work(Clock::time_point now) {
  if (now - round_at_ >= longest_round) {
    round_at_ = now;
    forwarder_.begin_round(tick_, outbox_);
  }
  is_urgent_ |= forwarder_.forward(bounds_, now);
  if (std::exchange(is_urgent_, false) || now - flushed_at_ >= gathering_time) flush(false, now);
  std::exchange(outbox_, {}).send();
}

void WorldLink::close(v1::Goodbye::Reason reason, const std::string& detail, Clock::time_point now) {
  std::exchange(outbox_, {}).send();
  forwarder_.dismiss_all(reason, detail);
  flush(true, now);
}

}  // namespace cairn::server
