#include "sim/structure/equilibrium/seeds.hpp"

namespace cairn::sim {

void SeedQueue::add(std::span<const CellPos> blocks) {
  if (blocks.empty()) return;
  ++last_turn_;
  for (const CellPos block : blocks) {
    if (tickets_.try_emplace(block, Ticket{Lane::small, last_turn_}).second)
      order_.emplace(Lane::small, last_turn_, block);
  }
}

std::optional<CellPos> SeedQueue::next(Lane lane, std::optional<Place>& passed) const {
  const auto found = order_.upper_bound(passed.value_or(Place{lane, 0, {}}));
  if (found == order_.end() || std::get<Lane>(*found) != lane) return std::nullopt;
  passed = *found;
  return std::get<CellPos>(*found);
}

void SeedQueue::erase(CellPos bottom, CellPos top) {
  for (auto entry = tickets_.lower_bound(bottom); entry != tickets_.end() && !UprightOrder{}(top, entry->first);) {
    order_.erase({entry->second.lane, entry->second.turn, entry->first});
    entry = tickets_.erase(entry);
  }
}

void SeedQueue::move_to_large_lane(CellPos bottom, CellPos top) {
  for (auto entry = tickets_.lower_bound(bottom); entry != tickets_.end() && !UprightOrder{}(top, entry->first);
       ++entry) {
    auto& [block, ticket] = *entry;
    if (ticket.lane == Lane::large) continue;
    order_.erase({std::exchange(ticket.lane, Lane::large), ticket.turn, block});
    order_.emplace(Lane::large, ticket.turn, block);
  }
}

void SeedQueue::list(std::vector<CellPos>& blocks) const {
  for (const Place& place : order_) blocks.push_back(std::get<CellPos>(place));
}

void SeedQueue::restore(StateReader& reader, const Box& bounds) {
  reader(tickets_);
  for (const auto& [block, ticket] : tickets_) {
    if (!bounds.contains(block) || ticket.lane > Lane::large || ticket.turn == 0 || ticket.turn > INT64_MAX)
      throw std::invalid_argument("a structure that waits for a solve is outside the world or out of range");
    order_.emplace(ticket.lane, ticket.turn, block);
    last_turn_ = std::max(last_turn_, ticket.turn);
  }
}

}  // namespace cairn::sim
