#include "server/gateway/forwarder.hpp"

#include <google/protobuf/io/coded_stream.h>

namespace cairn::server {
namespace {

/// Of the request that a frame answers, or 0. It is the first field, if it is there.
std::uint64_t number_in(const std::string& frame) {
  constexpr std::uint32_t tag = v1::ServerMessage::kNumberFieldNumber << 3;
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const std::uint8_t*>(frame.data()),
                                               static_cast<int>(frame.size()));
  std::uint64_t length = 0, number = 0;
  return input.ReadVarint64(&length) && input.ReadTag() == tag && input.ReadVarint64(&number) ? number : 0;
}

void write_identity(const Peer& peer, wire::Identity* to) {
  to->set_role(peer.role);
  to->set_subject(peer.subject);
  to->set_name(peer.name);
  to->set_team(peer.team);
  to->set_address(peer.address);
  to->set_host(peer.host);
  to->set_is_unscripted(peer.is_unscripted);
}

}  // namespace

Peer* Forwarder::find(std::uint64_t client) const {
  const auto found = clients_.find(client);
  return found != clients_.end() ? found->second.peer.get() : nullptr;
}

Forwarder::Client::Sent& Forwarder::sent_by(Client& client) const {
  if (client.sent.round != round_) client.sent = {round_};
  return client.sent;
}

void Forwarder::send(const Request& request) {
  wire::ToWorld note;
  note.set_client(request.from->id());
  note.set_arrived(std::chrono::floor<std::chrono::microseconds>(request.arrived.time_since_epoch()).count());
  if (request.message.has_hello()) write_identity(*request.from, note.mutable_identity());
  note.set_request(request.message.SerializeAsString());
  line_.write(note);
}

bool Forwarder::take_repeat(Client& client, const v1::ClientMessage& message, const sim::Box& bounds) {
  // Behind another request it must go round by the world, to keep its order.
  if (!message.has_subscribe() || !message.subscribe().known().empty() || !client.unanswered.empty()) return false;
  Subscription wanted = Subscription::read(message.number(), message.subscribe(), bounds);
  const Subscription* current = audience_.subscription_of(*client.peer);
  if (current == nullptr || current->number != client.subscription || !wanted.watches_the_same_as(*current))
    return false;
  audience_.subscribe(*client.peer, std::move(wanted));
  repeats_.emplace_back(client.peer->id(), client.subscription = message.number());
  return true;
}

bool Forwarder::forward_inputs() {
  bool has_sent = false;
  for (const Request& input : lobby_.inbox.take_inputs()) {
    const auto found = clients_.find(input.from->id());
    if (found == clients_.end()) continue;
    if (++sent_by(found->second).inputs > limits::waiting_inputs || line_.backlog_bytes() > 4 * Line::window_bytes) {
      input.from->reply(lobby_.refuse_as_busy(input.message.number()));
      continue;
    }
    send(input);
    has_sent = true;
  }
  return has_sent;
}

bool Forwarder::forward(const std::optional<sim::Box>& bounds, Clock::time_point now) {
  bool is_urgent = false;
  lobby_.inbox.begin_round();
  while (line_.backlog_bytes() < Line::window_bytes) {
    std::optional<Request> request = lobby_.inbox.pop();
    if (!request) break;
    if (request->message.has_hello()) clients_[request->from->id()] = {request->from};
    const auto found = clients_.find(request->from->id());
    // It came over an earlier link, and has been told goodbye.
    if (found == clients_.end()) continue;
    Client& client = found->second;
    Client::Sent& sent = sent_by(client);
    if (sent.requests >= limits::waiting_requests || sent.bytes >= limits::waiting_request_bytes ||
        (request->memory > 0 && !client.parsing.has_some(limits::waiting_memory, now))) {
      lobby_.inbox.put_back(std::move(*request), true);
      continue;
    }
    if (client.peer->role != v1::ROLE_OPERATOR) client.parsing.spend(static_cast<double>(request->memory));
    ++sent.requests;
    sent.bytes += request->bytes;
    if (bounds && take_repeat(client, request->message, *bounds)) continue;
    if (request->message.number() != 0) client.unanswered.insert(request->message.number());
    if (request->message.has_subscribe()) client.subscription = request->message.number();
    is_urgent |= !request->message.has_subscribe();
    send(*request);
  }
  return forward_inputs() || is_urgent;
}

void Forwarder::deliver(const wire::ToGateway& note, Outbox& outbox) {
  std::vector<Frame> frames;
  for (const std::string& frame : note.letter().frames()) frames.push_back(std::make_shared<const std::string>(frame));
  for (const std::uint64_t id : note.clients()) {
    const auto found = clients_.find(id);
    if (found == clients_.end()) continue;
    Client& client = found->second;
    if (note.has_goodbye()) outbox.dismiss(client.peer, note.goodbye());
    if (note.letter().has_joined() && !std::exchange(client.has_joined, true)) audience_.join(client.peer);
    for (const Frame& frame : frames) {
      client.unanswered.extract(number_in(*frame));
      outbox.reply(client.peer, frame);
    }
  }
}

void Forwarder::begin_round(std::uint64_t tick, Outbox& outbox) {
  ++round_;
  v1::ServerMessage reply;
  reply.mutable_ack()->set_tick(tick);
  for (const auto& [id, number] : std::exchange(repeats_, {})) {
    reply.set_number(number);
    outbox.reply(clients_.at(id).peer, make_frame(reply));
  }
  audience_.drop_closed();
  std::erase_if(clients_, [&](const auto& entry) {
    // What it asked for before it left is still done.
    if (!entry.second.peer->closed() || lobby_.inbox.holds(*entry.second.peer)) return false;
    wire::ToWorld note;
    note.set_client(entry.first);
    note.set_left(true);
    line_.write(note);
    return true;
  });
}

void Forwarder::dismiss_all(v1::Goodbye::Reason reason, const std::string& detail) {
  for (const auto& [id, client] : clients_) client.peer->dismiss(reason, detail);
}

}  // namespace cairn::server
