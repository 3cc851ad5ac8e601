#include "server/players/roster.hpp"

#include <spdlog/fmt/chrono.h>

#include "server/limits.hpp"
#include "server/refused.hpp"

namespace cairn::server {
namespace {

std::uint64_t unix_time() { return std::time(nullptr); }
bool is_banned(const v1::Player& player) { return player.banned_until() > unix_time(); }

std::pair<std::string, sim::Author> key_of_ban(const v1::Player& player) {
  return {player.subject().empty() ? player.host() : "", player.number()};
}

v1::Player player_of(const Peer& peer) {
  v1::Player player;
  player.set_number(peer.standing.player);
  player.set_subject(peer.subject);
  player.set_name(peer.name);
  player.set_team(peer.team);
  player.set_host(peer.host);
  player.set_last_seen(unix_time());
  return player;
}

void kick_as_banned(Peer& peer, std::uint64_t until) {
  const std::string end = fmt::format(" until {:%F %T} UTC", fmt::gmtime(static_cast<std::time_t>(until)));
  peer.kick(v1::Goodbye::REASON_BANNED, "this player is banned" + (until == Roster::for_good ? "" : end));
}

}  // namespace

Roster::Roster(const formats::PlayerRecords& saved) {
  for (const disk::v1::PlayerRecord& record : saved) add(record.player()).record = record;
}

Roster::Entry& Roster::add(const v1::Player& player) {
  Entry& entry = entries_[player.number()];
  *entry.record.mutable_player() = player;
  last_number_ = std::max(last_number_, player.number());
  if (!player.subject().empty()) by_subject_[player.subject()] = player.number();
  if (is_banned(player)) banned_.insert(key_of_ban(player));
  return entry;
}

void Roster::erase(sim::Author number) {
  const auto entry = entries_.extract(number);
  by_subject_.erase(entry.mapped().record.player().subject());
  banned_.erase(key_of_ban(entry.mapped().record.player()));
  if (entry.mapped().is_remembered) changed_.insert(number);
}

void Roster::forget_some(bool guests) {
  const std::size_t most = guests ? limits::guests : limits::subjects;
  if ((guests ? entries_.size() - by_subject_.size() : by_subject_.size()) < most) return;
  std::vector<std::pair<std::uint64_t, sim::Author>> by_age;
  for (const auto& [number, entry] : entries_) {
    const v1::Player& player = entry.record.player();
    if (player.subject().empty() == guests && entry.clients.empty() && !is_banned(player))
      by_age.emplace_back(player.last_seen(), number);
  }
  // Many at once, since finding them takes a look at all.
  const auto oldest = std::span(by_age).first(std::min(by_age.size(), most / 64));
  std::ranges::nth_element(by_age, by_age.begin() + std::ssize(oldest));
  for (const auto& [seen, number] : oldest) erase(number);
}

std::uint64_t Roster::ban_on(const Peer& peer) const {
  std::uint64_t until = 0;
  if (const auto known = by_subject_.find(peer.subject); known != by_subject_.end())
    until = find(known->second)->banned_until();
  if (peer.subject.empty() && peer.role != v1::ROLE_OPERATOR) {
    for (auto ban = banned_.lower_bound({peer.host, 0}); ban != banned_.end() && ban->first == peer.host; ++ban)
      until = std::max(until, is_guest(ban->second) ? find(ban->second)->banned_until() : 0);
  }
  return until > unix_time() ? until : 0;
}

bool Roster::enter(const std::shared_ptr<Peer>& peer) {
  if (const std::uint64_t until = ban_on(*peer); until != 0) {
    kick_as_banned(*peer, until);
    return false;
  }
  const auto known = by_subject_.find(peer->subject);
  const bool is_new = known == by_subject_.end();
  peer->standing.player = is_new ? last_number_ + 1 : known->second;
  if (is_new) forget_some(peer->subject.empty());
  Entry& entry = add(player_of(*peer));
  entry.is_remembered = !peer->subject.empty();
  if (entry.is_remembered) changed_.insert(peer->standing.player);
  if (!entry.quota) entry.quota = peer->standing.quota;
  peer->standing.quota = entry.quota;
  // The oldest goes, since it may be a connection whose end the server has not seen.
  if (std::ssize(entry.clients) == limits::clients_per_subject) {
    entry.clients.front()->kick(v1::Goodbye::REASON_KICKED,
                                fmt::format("one player may connect {} times", limits::clients_per_subject));
    entry.clients.erase(entry.clients.begin());
  }
  entry.clients.push_back(peer);
  connected_.insert(peer->standing.player);
  return true;
}

void Roster::leave(const Peer& peer) {
  const sim::Author number = peer.standing.player;
  if (!connected_.contains(number)) return;
  Entry& entry = entries_.at(number);
  std::erase_if(entry.clients, [&](const std::shared_ptr<Peer>& client) { return client.get() == &peer; });
  if (!entry.clients.empty()) return;
  connected_.erase(number);
  if (!entry.is_remembered) erase(number);
}

void Roster::remember(const Peer& peer) {
  const auto found = entries_.find(peer.standing.player);
  // A guest's last requests may be taken after it has left.
  if (found == entries_.end()) add(player_of(peer));
  if (found == entries_.end() || !std::exchange(found->second.is_remembered, true))
    changed_.insert(peer.standing.player);
}

const v1::Player* Roster::find(sim::Author number) const {
  const auto found = entries_.find(number);
  return found != entries_.end() ? &found->second.record.player() : nullptr;
}

v1::Player Roster::describe(sim::Author number, const Peer& to) const {
  v1::Player player;
  if (const v1::Player* known = find(number)) player = *known;
  player.set_number(number);
  if (to.role != v1::ROLE_OPERATOR || !is_banned(player)) player.clear_banned_until();
  if (to.role == v1::ROLE_OPERATOR) return player;
  player.clear_host();
  player.clear_last_seen();
  if (number != to.standing.player) player.clear_subject();
  return player;
}

v1::Players Roster::list() const {
  std::vector<std::tuple<bool, std::uint64_t, sim::Author>> ranked;
  ranked.reserve(entries_.size());
  for (const auto& [number, entry] : entries_)
    ranked.emplace_back(is_banned(entry.record.player()), entry.record.player().last_seen(), number);
  const auto first = std::span(ranked).first(std::min(ranked.size(), limits::players_per_list));
  std::ranges::partial_sort(ranked, ranked.begin() + std::ssize(first), std::greater{});
  v1::Players players;
  for (const auto& [banned, seen, number] : first) {
    v1::Player& player = *players.add_players() = *find(number);
    if (!banned) player.clear_banned_until();
  }
  return players;
}

sim::Author Roster::named_by(const v1::Admin& order) const {
  const auto known = by_subject_.find(order.subject());
  const sim::Author number = order.player() != 0 || known == by_subject_.end() ? order.player() : known->second;
  if (number == 0 || number > last_number_) throw Refused(v1::Refusal::REASON_FAILED, "there is no such player");
  return number;
}

void Roster::ban(const v1::Admin& order) {
  std::erase_if(banned_, [&](const auto& ban) { return !is_banned(*find(ban.second)); });
  require_at_most(std::ssize(banned_) + 1, limits::bans, "bans");
  require_at_most(std::ssize(order.subject()), Claims::longest_subject, "bytes of subject");
  v1::Player player;
  if (order.player() == 0 && !order.subject().empty() && !by_subject_.contains(order.subject())) {
    forget_some(false);
    player.set_number(last_number_ + 1);
    player.set_subject(order.subject());
  } else if (const v1::Player* known = find(named_by(order))) {
    player = *known;
  } else {
    throw Refused(v1::Refusal::REASON_FAILED, "that player has been forgotten");
  }
  if (player.subject() == Claims::admins_subject)
    throw Refused(v1::Refusal::REASON_FAILED, "that is `cairn admin` itself, which could then unban nobody");
  player.set_banned_until(order.seconds() == 0 ? for_good : unix_time() + order.seconds());
  add(player).is_remembered = true;
  changed_.insert(player.number());
  for (const sim::Author number : connected_) {
    for (const std::shared_ptr<Peer>& peer : entries_.at(number).clients) {
      if (const std::uint64_t until = ban_on(*peer); until != 0) kick_as_banned(*peer, until);
    }
  }
}

void Roster::unban(const v1::Admin& order) {
  const auto found = entries_.find(named_by(order));
  if (found == entries_.end() || !is_banned(found->second.record.player()))
    throw Refused(v1::Refusal::REASON_FAILED, "that player is not banned");
  found->second.record.mutable_player()->clear_banned_until();
  banned_.erase(key_of_ban(found->second.record.player()));
  changed_.insert(found->first);
}

void Roster::set_team(sim::Author number, const std::string& team) {
  const auto found = entries_.find(number);
  if (found == entries_.end() || found->second.record.player().team() == team) return;
  found->second.record.mutable_player()->set_team(team);
  changed_.insert(number);
}

void Roster::set_oozes(sim::Author number, std::span<const sim::ObjectId> oozes) {
  const auto found = entries_.find(number);
  if (found == entries_.end()) return;
  found->second.record.mutable_oozes()->Assign(oozes.begin(), oozes.end());
  changed_.insert(number);
}

formats::PlayerRecords Roster::take_changes() {
  formats::PlayerRecords records;
  for (const sim::Author number : std::exchange(changed_, {})) {
    const auto found = entries_.find(number);
    disk::v1::PlayerRecord& record =
        records.emplace_back(found != entries_.end() ? found->second.record : disk::v1::PlayerRecord());
    record.mutable_player()->set_number(number);
    record.set_forgotten(found == entries_.end());
  }
  return records;
}

}  // namespace cairn::server
