#include "server/service/room.hpp"

#include <spdlog/fmt/fmt.h>

#include "server/refused.hpp"

namespace cairn::server {
namespace {

/// About what the cells take with their analysis, if there was nothing near them before.
std::size_t cost_of(const sim::Box& box) {
  constexpr std::int64_t per_chunk = 16 << 10, per_layer = 5 * sim::layer_cells, per_spot = 2 * sizeof(sim::Stack);
  const sim::CellPos size = box.size();
  return box.chunk_count() * (per_chunk + per_layer * std::min(size.y, sim::chunk_edge)) + per_spot * size.x * size.z;
}

}  // namespace

void Room::recount_if_due(const sim::Simulation& simulation) {
  const std::uint64_t tick = simulation.tick();
  // A count would not see what was promised for the coming tick.
  if (promised_ > 0 && promised_at_ == tick) return;
  const bool in_doubt = promised_ > 0 && counted_ + 4 * promised_ > cap_;
  if (counted_at_ && tick < *counted_at_ + ticks_between_counts && !in_doubt) return;
  counted_ = simulation.world().bytes() + simulation.structure().bytes();
  counted_at_ = tick;
  promised_ = 0;
  paid_chunks_.clear();
}

void Room::admit(const sim::Edit& edit, const sim::Simulation& simulation) {
  if (simulation.world().cache() != nullptr || !places_any(edit, [](sim::MaterialId id) { return id != sim::air; }))
    return;
  recount_if_due(simulation);
  if (counted_ >= cap_) {
    throw Refused(v1::Refusal::REASON_WORLD_FULL,
                  fmt::format("the world takes {} MiB, and max-world-mib is {}", counted_ >> 20, cap_ >> 20));
  }
  if (counted_ + promised_ >= cap_) throw Refused(v1::Refusal::REASON_BUSY, "the world is nearly full; try again");
  for (const sim::Box& box : reach_of(edit)) {
    const bool is_paid = box.volume() == 1 && !paid_chunks_.insert(chunk_of(box.low)).second;
    promised_ += is_paid ? sim::layer_cells : cost_of(box);
  }
  promised_at_ = simulation.tick();
}

}  // namespace cairn::server
