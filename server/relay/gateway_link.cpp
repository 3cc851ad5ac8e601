#include "server/relay/gateway_link.hpp"

#include <spdlog/spdlog.h>

#include "formats/text/text.hpp"

namespace cairn::server {
namespace {

constexpr std::chrono::seconds most_lag{2};

}  // namespace

void RelayedPeer::send(std::vector<Frame> replies, std::vector<Frame>) {
  const std::scoped_lock lock(link->mutex_);
  link->queue_replies(*this, std::move(replies));
}

void RelayedPeer::dismiss(v1::Goodbye::Reason reason, std::string detail) {
  const std::scoped_lock lock(link->mutex_);
  link->dismiss(*this, make_goodbye(reason, std::move(detail)));
}

GatewayLink::GatewayLink(Setup setup, Bus& bus, Lobby& lobby, LinkMetrics& metrics, Clock::time_point now)
    : id(setup.id),
      gateway_id(setup.gateway_id),
      gateway(std::make_shared<Peer::Gateway>(std::move(setup.gateway))),
      lobby_(lobby),
      offset_taken_at_(now),
      line_(bus, metrics, setup.ends, now) {}

void GatewayLink::hear(std::string_view sealed, Clock::time_point now) {
  const std::scoped_lock lock(mutex_);
  if (!has_ended_ && !is_broken_) line_.hear(sealed, now);
}

std::shared_ptr<RelayedPeer> GatewayLink::read_request(wire::ToWorld& note) {
  const std::scoped_lock lock(mutex_);
  try {
    while (!has_ended_ && !is_broken_ && line_.read(note)) {
      if (note.has_interest()) interests_.push_back(std::move(*note.mutable_interest()));
      if (note.left()) leave(note.client());
      if (note.has_identity()) enter(note.client(), note.identity());
      const auto found = peers_.find(note.client());
      if (note.has_request() && found != peers_.end()) return found->second.peer;
    }
  } catch (const proto::Malformed& fault) {
    spdlog::error("the gateway {} cannot be understood: {}", formats::in_quotes(gateway->name), fault.what());
    is_broken_ = true;
  }
  return nullptr;
}

void GatewayLink::take_notes(Clock::time_point now) {
  wire::ToWorld note;
  while (const std::shared_ptr<RelayedPeer> from = read_request(note)) pass_on(from, note, now);
}

void GatewayLink::enter(std::uint64_t number, const wire::Identity& identity) {
  if (identity.role() < v1::ROLE_VIEWER || identity.role() > v1::ROLE_OPERATOR || peers_.contains(number))
    throw proto::Malformed("a client has no role, or has come twice");
  const auto peer = std::make_shared<RelayedPeer>(shared_from_this(), number);
  static_cast<Claims&>(*peer) = {identity.role(), identity.subject(), identity.name(), identity.team()};
  peer->address = identity.address();
  peer->host = identity.host();
  peer->is_unscripted = identity.is_unscripted();
  peer->gateway = gateway;
  const Lobby::Seat seat = lobby_.enter({peer->host});
  peers_[number] = {peer, seat.taken};
  if (!seat.no_room || (seat.taken && peer->role == v1::ROLE_OPERATOR)) return;
  lobby_.metrics.count(seat.no_room->reason());
  dismiss(*peer, *seat.no_room);
}

void GatewayLink::pass_on(const std::shared_ptr<RelayedPeer>& from, const wire::ToWorld& note, Clock::time_point now) {
  v1::ClientMessage message;
  if (!message.ParseFromString(note.request()) || message.has_hello() != note.has_identity())
    return from->dismiss(v1::Goodbye::REASON_MALFORMED, "the world cannot read the request");
  // Rates go by when the gateway got each request, or a link that stalls would make its players too fast. The quickest
  // delivery so far gives the difference of the clocks, which may drift by a thousandth.
  const Clock::time_point arrived{std::chrono::microseconds(note.arrived())};
  const Clock::duration drift = (now - std::exchange(offset_taken_at_, now)) / 1000;
  clock_offset_ = clock_offset_ ? std::min(*clock_offset_ + drift, now - arrived) : now - arrived;
  if (Frame refusal = lobby_.pass_on({from, std::move(message), arrived + *clock_offset_}))
    from->reply(std::move(refusal));
}

void GatewayLink::queue_replies(RelayedPeer& to, std::vector<Frame> replies) {
  if (to.closed_) return;
  if (to.unsent_ > gateway->limits.buffer_bytes() + limits::unsent_reply_bytes) {
    std::erase_if(letters_, [&](const Letter& letter) { return letter.to.get() == &to; });
    letters_bytes_ -= to.unsent_.exchange(0);
    return dismiss(to, make_goodbye(v1::Goodbye::REASON_TOO_SLOW, "the client's replies pile up on their way"));
  }
  to.unsent_ += cost_of(replies);
  letters_bytes_ += cost_of(replies);
  letters_.push_back({peers_.at(to.number_at_gateway).peer, std::move(replies), to.has_joined});
}

void GatewayLink::dismiss(RelayedPeer& peer, const v1::Goodbye& goodbye) {
  if (peer.closed_) return;
  wire::ToGateway note;
  note.add_clients(peer.number_at_gateway);
  *note.mutable_goodbye() = goodbye;
  letters_.push_back({nullptr, {std::make_shared<const std::string>(proto::frame(note))}});
  letters_bytes_ += cost_of(letters_.back().frames);
  leave(peer.number_at_gateway);
}

void GatewayLink::leave(std::uint64_t number) {
  const auto entry = peers_.extract(number);
  if (!entry) return;
  RelayedPeer& peer = *entry.mapped().peer;
  peer.closed_ = true;
  closed_.push_back(peer.id());
  if (entry.mapped().has_seat) lobby_.leave({peer.host});
}

void GatewayLink::post(Frame note) {
  const std::scoped_lock lock(mutex_);
  if (has_ended_) return;
  letters_bytes_ += cost_of(note);
  letters_.push_back({nullptr, {std::move(note)}});
}

void GatewayLink::write_next_letter() {
  const Letter first = letters_.front();
  wire::ToGateway note;
  // What a script says to many crosses the link once.
  for (; !letters_.empty() && letters_.front().frames == first.frames; letters_.pop_front()) {
    const Letter& letter = letters_.front();
    if (letter.has_joined != first.has_joined) break;
    letters_bytes_ -= cost_of(letter.frames);
    if (!letter.to) continue;
    letter.to->unsent_ -= cost_of(letter.frames);
    note.add_clients(letter.to->number_at_gateway);
  }
  if (!first.to) return line_.write_frame(*first.frames.front());
  note.mutable_letter()->set_has_joined(first.has_joined);
  for (const Frame& frame : first.frames) note.mutable_letter()->add_frames(*frame);
  line_.write(note);
}

void GatewayLink::flush(const wire::Status& status, Clock::time_point now) {
  const std::scoped_lock lock(mutex_);
  if (has_ended_ || !line_.has_heard()) return;
  while (!letters_.empty() && line_.backlog_bytes() < Line::window_bytes) write_next_letter();
  line_.flush(status, now);
}

void GatewayLink::end() {
  const std::scoped_lock lock(mutex_);
  has_ended_ = true;
  while (!peers_.empty()) leave(peers_.begin()->first);
  letters_.clear();
  letters_bytes_ = 0;
}

std::vector<wire::Interest> GatewayLink::take_interests() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(interests_, {});
}

std::vector<std::uint64_t> GatewayLink::take_closed() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(closed_, {});
}

GatewayLink::State GatewayLink::state(Clock::time_point now) const {
  const std::scoped_lock lock(mutex_);
  const std::size_t backlog = letters_bytes_ + line_.backlog_bytes();
  return {.is_proven = line_.has_heard(),
          .is_closing = is_broken_ || line_.status().is_closing(),
          .has_ended = has_ended_,
          .is_behind = has_ended_ || backlog > 2 * Line::window_bytes || line_.lag(now) > most_lag,
          .silence = line_.silence(now),
          .backlog_bytes = backlog,
          .bytes_streamed = line_.status().bytes_streamed()};
}

}  // namespace cairn::server
