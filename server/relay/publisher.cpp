// A tick's changes go out as bulletins, which the broker may lose: one for each column that any gateway follows, and
// one of objects and events. Then each gateway is sent a Pass over its link, which loses nothing. That lists what the
// bulletins held for it, so it knows exactly what it has missed. All of this waits in the outbox for the disk.
#include "server/relay/publisher.hpp"

#include "proto/geometry.hpp"

namespace cairn::server {

void Publisher::take_new_links() {
  if (relay_ == nullptr) return;
  for (const std::shared_ptr<GatewayLink>& link : relay_->take_new_links()) views_.emplace_back(link, feeds_, bounds_);
}

GatewayView* Publisher::view_of(const Client& client) {
  const auto found = std::ranges::find(views_, client.link, [](const GatewayView& view) { return view.link->id; });
  return found != views_.end() ? &*found : nullptr;
}

void Publisher::join(const std::shared_ptr<Peer>& peer) {
  take_new_links();
  auto& relayed = dynamic_cast<RelayedPeer&>(*peer);
  relayed.has_joined = true;
  const Client& client = clients_[peer->id()] = {peer, relayed.link->id, relayed.number_at_gateway};
  // Its link may have said so already.
  if (peer->closed() || view_of(client) == nullptr) closed_.push_back(peer->id());
}

void Publisher::subscribe(const Peer& peer, Subscription subscription) {
  const auto found = clients_.find(peer.id());
  if (found == clients_.end()) return;
  Client& client = found->second;
  client.subscription = {subscription.number, subscription.region, subscription.wants, {}, subscription.avatars};
  if (GatewayView* view = view_of(client)) view->subscribe(client.number_at_gateway, std::move(subscription));
}

void Publisher::resend(const Peer& peer, v1::Channel channel, std::span<const sim::ChunkPos> chunks) {
  const auto found = clients_.find(peer.id());
  if (GatewayView* view = found != clients_.end() ? view_of(found->second) : nullptr)
    view->resend(found->second.number_at_gateway, channel, chunks);
}

std::vector<std::shared_ptr<Peer>> Publisher::drop_closed() {
  views_.remove_if([&](const GatewayView& view) {
    const GatewayLink::State state = view.link->state(relay_->now());
    sim::append(closed_, view.link->take_closed());
    if (state.has_ended) bytes_streamed_by_gone_ += state.bytes_streamed;
    return state.has_ended;
  });
  std::vector<std::shared_ptr<Peer>> dropped;
  for (const std::uint64_t id : std::exchange(closed_, {})) {
    const auto entry = clients_.extract(id);
    if (!entry) continue;
    if (GatewayView* view = view_of(entry.mapped())) view->forget_client(entry.mapped().number_at_gateway);
    dropped.push_back(entry.mapped().peer);
  }
  return dropped;
}

const Subscription* Publisher::subscription_of(const Peer& peer) const {
  const auto found = clients_.find(peer.id());
  return found != clients_.end() ? &found->second.subscription : nullptr;
}

void Publisher::for_each_client(const Audience::Visit& visit) const {
  for (const auto& [id, client] : clients_) visit(client.peer, client.subscription);
}

std::uint64_t Publisher::bytes_streamed() const {
  std::uint64_t total = bytes_streamed_by_gone_;
  for (const GatewayView& view : views_) total += view.link->state(relay_->now()).bytes_streamed;
  return total;
}

Feed::Poll Publisher::any_view(v1::Channel channel,
                               bool (GatewayView::*holds)(v1::Channel, sim::ColumnPos) const) const {
  return [this, channel, holds](sim::ChunkPos chunk) {
    return std::ranges::any_of(views_, [&](const GatewayView& view) { return (view.*holds)(channel, chunk.column()); });
  };
}

std::vector<sim::Box> Publisher::regions(v1::Channel channel) const {
  std::vector<sim::Box> regions;
  for (const GatewayView& view : views_) {
    for (const sim::ColumnPos column : view.columns(channel)) regions.push_back(view.box_of(column));
  }
  return regions;
}

bool Publisher::wants(v1::Channel channel) const {
  return std::ranges::any_of(views_, [&](const GatewayView& view) { return !view.columns(channel).empty(); });
}

bool Publisher::wants_shape(sim::ObjectId body, const sim::Box& place) const {
  return std::ranges::any_of(views_, [&](const GatewayView& view) { return view.wants_shape(body, place); });
}

void Publisher::begin_tick() {
  take_new_links();
  ++pass_;
  // The first in line has first call on the tick's new snapshots, so they take turns.
  if (!views_.empty()) views_.splice(views_.end(), views_, views_.begin());
  for (GatewayView& view : views_) view.begin_tick(view.link->state(relay_->now()).is_behind, news_);
}

void Publisher::follow_avatars(const Crowd& crowd, bool paused, Outbox& outbox) {
  if (views_.empty()) return;
  std::map<sim::ObjectId, Steering> pilots;
  for (auto entry = clients_.begin(); entry != clients_.end() && pilots.size() < crowd.reports.size(); ++entry) {
    const Client& client = entry->second;
    if (const Peer::Standing& standing = client.peer->standing; standing.avatar != 0)
      pilots[standing.avatar] = {client.link, client.number_at_gateway, standing.input, standing.early};
  }
  std::optional<wire::Crowd> written = news_.write_crowd(crowd, pilots);
  if (!written) return;
  written->set_pass(pass_);
  written->set_paused(paused);
  outbox.hurry(
      [relay = relay_, bytes = written->SerializeAsString()] { relay->publish(relay->subjects.crowd(), bytes); });
}

void Publisher::write_changes(v1::Channel channel, const std::vector<Feed::Change>& changes,
                              Bulletins& bulletins) const {
  const Feed::Poll is_followed = followers(channel);
  std::map<sim::ColumnPos, wire::Changes> columns;
  for (const Feed::Change& change : changes) {
    const Frame& frame = change.compact ? change.compact : change.frame;
    if (frame && is_followed(change.chunk)) columns[change.chunk.column()].add_frames(*frame);
  }
  for (auto& [column, written] : columns) {
    written.set_pass(pass_);
    bulletins.emplace_back(relay_->subjects.column(channel, column), written.SerializeAsString());
  }
}

void Publisher::end_tick(const Changes& changes, const TickNews& news, Outbox& outbox) {
  if (views_.empty()) return;
  Bulletins bulletins;
  for (const Feed* feed : feeds_) write_changes(feed->channel(), changes[feed->channel()], bulletins);
  if (std::optional<wire::News> written = news_.write_news(news)) {
    written->set_pass(pass_);
    bulletins.emplace_back(relay_->subjects.news(), written->SerializeAsString());
  }
  for (GatewayView& view : views_) view.order_snapshots();
  for (Feed* feed : feeds_) feed->fill_orders();

  std::vector<std::pair<std::shared_ptr<GatewayLink>, Frame>> passes;
  for (GatewayView& view : views_) {
    std::optional<wire::Pass> written = view.write_pass(changes, news.bodies);
    if (!written) continue;
    wire::ToGateway note;
    wire::Pass& pass = *note.mutable_pass() = std::move(*written);
    pass.set_number(pass_);
    *pass.mutable_tick() = news.common;
    proto::write(bounds_, pass.mutable_bounds());
    pass.set_news(news_.news_number());
    pass.set_crowd(news_.crowd_number());
    passes.emplace_back(view.link, std::make_shared<const std::string>(proto::frame(note)));
  }
  outbox.finish_with([relay = relay_, bulletins = std::move(bulletins), passes = std::move(passes)] {
    for (const auto& [subject, bytes] : bulletins) relay->publish(subject, bytes);
    for (const auto& [link, pass] : passes) link->post(pass);
    relay->flush();
  });
}

}  // namespace cairn::server
