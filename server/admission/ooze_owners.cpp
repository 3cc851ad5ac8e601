#include "server/admission/ooze_owners.hpp"

#include <spdlog/fmt/fmt.h>

#include "server/refused.hpp"

namespace cairn::server {

OozeOwners::OozeOwners(const formats::PlayerRecords& saved, Roster& roster) : roster_(roster) {
  for (const disk::v1::PlayerRecord& record : saved) {
    for (const sim::ObjectId ooze : record.oozes()) owners_[ooze] = {record.player().number()};
  }
}

void OozeOwners::give(sim::ObjectId ooze, const std::shared_ptr<Peer>& to) {
  owners_[ooze] = Owner::of(to);
  if (to->subject.empty()) return;
  std::vector<sim::ObjectId> own;
  for (const auto& [id, owner] : owners_) {
    if (owner.player == to->standing.player) own.push_back(id);
  }
  roster_.set_oozes(to->standing.player, own);
}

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
    return spawning_.push_back(Owner::of(from));
  }

  if (!steer->all && !living.contains(steer->id)) throw Refused(v1::Refusal::REASON_FAILED, "there is no such ooze");
  if (is_operator) return;
  if (const auto owner = owners_.find(steer->id); owner != owners_.end() && !owner->second.has_left()) {
    if (owner->second.player == from->standing.player) return;
    throw Refused(v1::Refusal::REASON_FORBIDDEN, "that ooze is another player's");
  }
  if (steer->dissolve) return;
  // To take one over adds none to the world, so only the player's own count against that.
  require_room(from, false);
  give(steer->id, from);
}

void OozeOwners::settle(const std::shared_ptr<Peer>& from, const sim::Edit& edit, sim::ObjectId spawned) {
  spawning_.clear();
  if (spawned != 0 && std::holds_alternative<sim::SpawnOoze>(edit)) give(spawned, from);
}

void OozeOwners::require_room(const std::shared_ptr<Peer>& from, bool is_spawning) const {
  const auto counts = [&](const Owner& owner) {
    return owner.player == from->standing.player ||
           (is_spawning && from->subject.empty() && owner.has_left() && owner.guest->host == from->host &&
            owner.guest->role != v1::ROLE_OPERATOR);
  };
  std::size_t count = std::ranges::count_if(spawning_, counts);
  std::vector<std::uint32_t> left_behind;
  for (const auto& [id, owner] : owners_) {
    count += counts(owner) ? 1 : 0;
    if (counts(owner) && owner.player != from->standing.player) left_behind.push_back(id);
  }
  if (count >= most_per_player) {
    const std::string advice = fmt::format(
        ", counting those left behind from this address; steer or dissolve one of {}", fmt::join(left_behind, ", "));
    throw Refused(v1::Refusal::REASON_TOO_LARGE,
                  fmt::format("a player may have {} oozes{}", most_per_player, left_behind.empty() ? "" : advice));
  }
}

}  // namespace cairn::server
