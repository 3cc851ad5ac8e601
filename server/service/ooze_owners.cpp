#include "server/service/ooze_owners.hpp"

#include <spdlog/fmt/fmt.h>

#include "server/refused.hpp"

namespace cairn::server {

void OozeOwners::admit(const Request& request, const sim::Engine& simulation, std::span<const Request> waiting) {
  const v1::ClientMessage& message = request.message;
  if (!message.has_spawn_ooze() && !message.has_steer_ooze()) return;
  const std::vector<sim::OozeReport> living = simulation.oozes();
  const auto is_alive = [&](std::uint32_t id) {
    return std::ranges::binary_search(living, id, {}, &sim::OozeReport::id);
  };
  std::erase_if(owners_, [&](const auto& entry) { return !is_alive(entry.first); });
  const v1::SteerOoze& steer = message.steer_ooze();
  if (message.has_steer_ooze() && !steer.all() && !is_alive(steer.ooze()))
    throw Refused(v1::Refusal::REASON_FAILED, "there is no such ooze");
  if (request.from->role == v1::ROLE_OPERATOR) return;

  if (const auto owner = owners_.find(steer.ooze()); owner != owners_.end() && !owner->second->closed()) {
    if (owner->second == request.from) return;
    throw Refused(v1::Refusal::REASON_FORBIDDEN, "that ooze is another player's");
  }
  if (steer.dissolve()) return;
  // To take one over adds none to the world, so only the player's own count against that.
  const auto counts = [&](const std::shared_ptr<Peer>& owner) {
    return owner == request.from || (message.has_spawn_ooze() && owner->closed() && owner->host == request.from->host &&
                                     owner->role != v1::ROLE_OPERATOR);
  };
  std::size_t count = std::ranges::count_if(
      waiting, [&](const Request& other) { return other.message.has_spawn_ooze() && counts(other.from); });
  std::vector<std::uint32_t> left_behind;
  for (const auto& [id, owner] : owners_) {
    count += counts(owner) ? 1 : 0;
    if (counts(owner) && owner != request.from) left_behind.push_back(id);
  }
  if (count >= most_per_player) {
    const std::string advice = fmt::format(
        ", counting those left behind from this address; steer or dissolve one of {}", fmt::join(left_behind, ", "));
    throw Refused(v1::Refusal::REASON_TOO_LARGE,
                  fmt::format("a player may have {} oozes{}", most_per_player, left_behind.empty() ? "" : advice));
  }
  if (message.has_steer_ooze()) give(steer.ooze(), request.from);
}

}  // namespace cairn::server
