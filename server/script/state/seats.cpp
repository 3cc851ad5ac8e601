#include "server/script/state/seats.hpp"

namespace cairn::script {

std::shared_ptr<server::Peer> Seats::Seat::pilot() const {
  const auto walker = std::ranges::find_if(clients, [](const auto& client) { return client->standing.avatar != 0; });
  return walker != clients.end() ? *walker : clients.empty() ? nullptr : clients.back();
}

bool Seats::enter(const std::shared_ptr<server::Peer>& peer) {
  if (peer->is_unscripted) return false;
  clients_[peer->id()] = {peer};
  if (peer->role < v1::ROLE_PLAYER) return false;
  // The script may store something under its number, which must then never be another's.
  roster_.remember(*peer);
  Peers& clients = seats_.try_emplace(peer->standing.player, Seat{*peer}).first->second.clients;
  if (!clients.empty() && clients_.at(clients.back()->id()).hud) show({peer}, clients_.at(clients.back()->id()).hud);
  clients.push_back(peer);
  announce_team(peer->standing.player);
  return true;
}

std::vector<sim::Author> Seats::drop_closed(const HasRequests& has_requests) {
  std::vector<sim::Author> left;
  std::erase_if(clients_, [&](const auto& entry) {
    const std::shared_ptr<server::Peer>& peer = entry.second.peer;
    if (!peer->closed() || has_requests(*peer)) return false;
    Seat* seat = find(peer->standing.player);
    if (seat != nullptr && std::erase(seat->clients, peer) > 0 && seat->clients.empty())
      left.push_back(peer->standing.player);
    return true;
  });
  return left;
}

Seats::Seat* Seats::find(sim::Author player) {
  const auto found = seats_.find(player);
  return found != seats_.end() ? &found->second : nullptr;
}

Seats::Peers Seats::select(const std::function<bool(const server::Peer&)>& holds) const {
  Peers peers;
  for (const auto& [id, client] : clients_) {
    if (holds(*client.peer)) peers.push_back(client.peer);
  }
  return peers;
}

void Seats::announce_team(sim::Author player) {
  const Seat& seat = seats_.at(player);
  roster_.set_team(player, seat.claims.team);
  for (const std::shared_ptr<server::Peer>& peer : seat.clients) {
    if (std::exchange(peer->team, seat.claims.team) == seat.claims.team) continue;
    peer->standing.has_new_team = true;
    v1::ServerMessage message;
    *message.mutable_amended() = welcome_(*peer);
    send({peer}, server::make_frame(message));
  }
}

void Seats::send(const Peers& to, const server::Frame& frame) {
  for (const std::shared_ptr<server::Peer>& peer : to) mail_.emplace_back(peer, frame);
}

void Seats::show(const Peers& to, const server::Frame& hud) {
  for (const std::shared_ptr<server::Peer>& peer : to) clients_.at(shown_.emplace_back(peer->id())).hud = hud;
}

void Seats::post(server::Outbox& outbox) {
  for (auto& [peer, frame] : std::exchange(mail_, {})) outbox.reply(peer, std::move(frame));
  for (const std::uint64_t id : std::exchange(shown_, {})) {
    const auto found = clients_.find(id);
    if (found == clients_.end()) continue;
    Client& client = found->second;
    if (!client.hud_sent || *client.hud_sent != *client.hud) outbox.reply(client.peer, client.hud_sent = client.hud);
  }
}

}  // namespace cairn::script
