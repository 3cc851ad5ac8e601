#pragma once

#include <map>
#include <set>

#include "formats/world/world_file.hpp"
#include "server/net/peer.hpp"

namespace cairn::server {

/// A world's players: their numbers, names and bans. A guest is remembered only once it has done something.
class Roster {
 public:
  /// In Unix time, the end of the year 9999.
  static constexpr std::uint64_t for_good = 253'402'300'799;

  explicit Roster(const formats::PlayerRecords& saved);

  /// Gives a client its number and quota. Returns false if it has turned it away.
  bool enter(const std::shared_ptr<Peer>& peer);
  void leave(const Peer& peer);
  /// Call before anything is done in a client's name.
  void remember(const Peer& peer);

  /// With all that operators may see. Null if it is not known.
  [[nodiscard]] const v1::Player* find(sim::Author number) const;
  [[nodiscard]] bool is_guest(sim::Author number) const {
    return find(number) == nullptr || find(number)->subject().empty();
  }
  /// With what this client may see of it.
  [[nodiscard]] v1::Player describe(sim::Author number, const Peer& to) const;
  /// Those that are banned, and then the latest.
  [[nodiscard]] v1::Players list() const;

  // These take the player that an order names, and throw Refused.
  [[nodiscard]] sim::Author named_by(const v1::Admin& order) const;
  void ban(const v1::Admin& order);
  void unban(const v1::Admin& order);

  void set_team(sim::Author number, const std::string& team);
  void set_oozes(sim::Author number, std::span<const sim::ObjectId> oozes);
  /// The records to be saved, since the last call.
  formats::PlayerRecords take_changes();

 private:
  struct Entry {
    disk::v1::PlayerRecord record;
    bool is_remembered = true;
    std::shared_ptr<Quota> quota{};
    std::vector<std::shared_ptr<Peer>> clients{};
  };

  Entry& add(const v1::Player& player);
  void erase(sim::Author number);
  /// Makes room for one more subject, or guest.
  void forget_some(bool guests);
  /// Until when, or 0.
  [[nodiscard]] std::uint64_t ban_on(const Peer& peer) const;

  std::map<sim::Author, Entry> entries_;
  std::map<std::string, sim::Author> by_subject_;
  std::set<std::pair<std::string, sim::Author>> banned_;  ///< With a guest's host, or else with nothing.
  std::set<sim::Author> connected_, changed_;
  sim::Author last_number_ = 0;
};

}  // namespace cairn::server
