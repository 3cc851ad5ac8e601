#include "sim/structure/equilibrium/seeds.hpp"

namespace cairn::sim {

void SeedQueue::enter(CellPos block, Ticket ticket) {
  std::vector<Seed>& pile = piles_[foot_of(block)];
  if (std::ranges::find(pile, block.y, &Seed::y) != pile.end()) return;
  pile.push_back({block.y, ticket});
  order_.emplace(ticket.lane, ticket.turn, block);
  ++counts_[chunk_of(block)];
}

void SeedQueue::add(std::span<const CellPos> blocks) {
  if (blocks.empty()) return;
  ++last_turn_;
  for (const CellPos block : blocks) enter(block, {Lane::small, last_turn_});
}

bool SeedQueue::contains(CellPos block) const {
  const auto pile = piles_.find(foot_of(block));
  return pile != piles_.end() && std::ranges::find(pile->second, block.y, &Seed::y) != pile->second.end();
}

std::optional<CellPos> SeedQueue::next(Lane lane, std::optional<Place>& passed) const {
  const auto found = order_.upper_bound(passed.value_or(Place{lane, 0, {}}));
  if (found == order_.end() || std::get<Lane>(*found) != lane) return std::nullopt;
  passed = *found;
  return std::get<CellPos>(*found);
}

void SeedQueue::erase(CellPos bottom, CellPos top) {
  const auto pile = piles_.find(foot_of(bottom));
  if (pile == piles_.end()) return;
  std::erase_if(pile->second, [&](const Seed& seed) {
    if (seed.y < bottom.y || seed.y > top.y) return false;
    const CellPos block{bottom.x, seed.y, bottom.z};
    order_.erase({seed.ticket.lane, seed.ticket.turn, block});
    if (--counts_[chunk_of(block)] == 0) counts_.erase(chunk_of(block));
    return true;
  });
  if (pile->second.empty()) piles_.erase(pile);
}

void SeedQueue::move_to_large_lane(CellPos bottom, CellPos top) {
  const auto pile = piles_.find(foot_of(bottom));
  if (pile == piles_.end()) return;
  for (auto& [y, ticket] : pile->second) {
    if (y < bottom.y || y > top.y || ticket.lane == Lane::large) continue;
    auto place = order_.extract({std::exchange(ticket.lane, Lane::large), ticket.turn, {bottom.x, y, bottom.z}});
    std::get<Lane>(place.value()) = Lane::large;
    order_.insert(std::move(place));
  }
}

void SeedQueue::list(std::vector<CellPos>& blocks) const {
  for (const Place& place : order_) blocks.push_back(std::get<CellPos>(place));
}

void SeedQueue::list_chunks(std::vector<ChunkPos>& chunks) const {
  for (const auto& entry : counts_) chunks.push_back(entry.first);
}

void SeedQueue::save(StateWriter& writer) const {
  Saved tickets;
  for (const auto& [lane, turn, block] : order_) tickets[block] = {lane, turn};
  writer(tickets);
}

void SeedQueue::restore(StateReader& reader, const Box& bounds) {
  Saved tickets;
  reader(tickets);
  for (const auto& [block, ticket] : tickets) {
    if (!bounds.contains(block) || ticket.lane > Lane::large || ticket.turn == 0 || ticket.turn > INT64_MAX)
      throw std::invalid_argument("a structure that waits for a solve is outside the world or out of range");
    enter(block, ticket);
    last_turn_ = std::max(last_turn_, ticket.turn);
  }
}

}  // namespace cairn::sim
