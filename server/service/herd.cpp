#include "server/service/herd.hpp"

#include "server/refused.hpp"

namespace cairn::server {

void Herd::admit(const Request& request, const sim::Simulation& simulation, std::span<const Request> waiting) {
  const v1::ClientMessage& message = request.message;
  if (!message.has_spawn_ooze() && !message.has_steer_ooze()) return;
  const std::vector<sim::OozeReport> living = simulation.oozes();
  const auto is_alive = [&](std::uint32_t id) {
    return std::ranges::binary_search(living, id, {}, &sim::OozeReport::id);
  };
  std::erase_if(owners_, [&](const auto& entry) { return entry.second->closed() || !is_alive(entry.first); });
  const std::uint32_t id = message.steer_ooze().ooze();
  if (message.has_steer_ooze() && !is_alive(id)) throw Refused(v1::Refusal::REASON_FAILED, "there is no such ooze");
  if (request.from->role == v1::ROLE_OPERATOR) return;

  if (const auto owner = owners_.find(id); owner != owners_.end()) {
    if (owner->second == request.from) return;
    throw Refused(v1::Refusal::REASON_FORBIDDEN, "that ooze is another player's");
  }
  const auto owned = std::ranges::count_if(owners_, [&](const auto& entry) { return entry.second == request.from; });
  const auto coming = std::ranges::count_if(
      waiting, [&](const Request& other) { return other.from == request.from && other.message.has_spawn_ooze(); });
  require_at_most(owned + coming + 1, most_per_player, "oozes");
  if (message.has_steer_ooze()) give(id, request.from);
}

}  // namespace cairn::server
