#include "server/admission/ooze_owners.hpp"

#include <spdlog/fmt/fmt.h>

#include "server/refused.hpp"

namespace cairn::server {

void OozeOwners::admit(const std::shared_ptr<Peer>& from, const sim::Edit& edit, const sim::Engine& simulation) {
  const auto* steer = std::get_if<sim::SteerOoze>(&edit);
  if (steer == nullptr && !std::holds_alternative<sim::SpawnOoze>(edit)) return;
  std::set<sim::ObjectId> living;
  for (const sim::ObjectReport& object : simulation.objects()) {
    if (std::holds_alternative<sim::OozeReport>(object)) living.insert(id_of(object));
  }
  std::erase_if(owners_, [&](const auto& entry) { return !living.contains(entry.first); });
  const bool is_operator = from->role == v1::ROLE_OPERATOR;
  if (steer == nullptr) {
    if (!is_operator) require_room(from, true);
    return spawning_.push_back(from);
  }

  if (!steer->all && !living.contains(steer->id)) throw Refused(v1::Refusal::REASON_FAILED, "there is no such ooze");
  if (is_operator) return;
  if (const auto owner = owners_.find(steer->id); owner != owners_.end() && !owner->second->closed()) {
    if (owner->second == from) return;
    throw Refused(v1::Refusal::REASON_FORBIDDEN, "that ooze is another player's");
  }
  if (steer->dissolve) return;
  // To take one over adds none to the world, so only the player's own count against that.
  require_room(from, false);
  owners_[steer->id] = from;
}

void OozeOwners::settle(const std::shared_ptr<Peer>& from, const sim::Edit& edit, sim::ObjectId spawned) {
  spawning_.clear();
  if (spawned != 0 && std::holds_alternative<sim::SpawnOoze>(edit)) owners_[spawned] = from;
}

void OozeOwners::require_room(const std::shared_ptr<Peer>& from, bool is_spawning) const {
  const auto counts = [&](const std::shared_ptr<Peer>& owner) {
    return owner == from ||
           (is_spawning && owner->closed() && owner->host == from->host && owner->role != v1::ROLE_OPERATOR);
  };
  std::size_t count = std::ranges::count_if(spawning_, counts);
  std::vector<std::uint32_t> left_behind;
  for (const auto& [id, owner] : owners_) {
    count += counts(owner) ? 1 : 0;
    if (counts(owner) && owner != from) left_behind.push_back(id);
  }
  if (count >= most_per_player) {
    const std::string advice = fmt::format(
        ", counting those left behind from this address; steer or dissolve one of {}", fmt::join(left_behind, ", "));
    throw Refused(v1::Refusal::REASON_TOO_LARGE,
                  fmt::format("a player may have {} oozes{}", most_per_player, left_behind.empty() ? "" : advice));
  }
}

}  // namespace cairn::server
