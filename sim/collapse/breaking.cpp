#include "sim/collapse/breaking.hpp"

namespace cairn::sim {
namespace {

void break_blocks(const Tick& tick, const std::vector<CellPos>& blocks) {
  std::map<ChunkPos, Event> events;
  for (const CellPos pos : blocks) {
    const Cell cell = tick.world.at(pos);
    if (!is_solid(cell.material)) continue;  // Two joints may name the same block.
    tick.world.set(pos, tick.world.materials().broken(cell));
    Event& event = events.try_emplace(chunk_of(pos), Event{Event::Kind::broke, {pos, pos}}).first->second;
    event.place = event.place.joined({pos, pos});
    ++event.blocks;
  }
  for (const auto& entry : events) tick.report(entry.second);
}

}  // namespace

void Breaking::step(const Tick& tick) {
  if (!plan_) return;
  break_blocks(tick, plan_->breaking);
  for (Toppling piece : plan_->toppling) {
    std::erase_if(piece.blocks, [&](CellPos pos) { return !is_solid(tick.world.at(pos).material); });
    if (piece.blocks.empty()) continue;
    Event event{Event::Kind::toppled, {piece.pivot, piece.pivot}, piece.blocks.size()};
    for (const CellPos pos : piece.blocks) event.place = event.place.joined({pos, pos});
    tick.report(event);
    falling_.add(TippingPiece(tick, piece.blocks, piece.pivot, piece.toward));
  }
  for (const std::vector<Run>& runs : plan_->loose) {
    FallingPiece piece(tick, runs, 0);
    tick.report(piece.event(Event::Kind::came_loose));
    falling_.add(std::move(piece));
  }
}

}  // namespace cairn::sim
