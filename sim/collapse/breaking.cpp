#include "sim/collapse/breaking.hpp"

#include "sim/collapse/sliding.hpp"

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

/// Of those of the blocks that have not broken or moved meanwhile.
std::vector<Run> runs_of(const std::vector<CellPos>& blocks, const World& world) {
  WorldReader cells(world);
  std::vector<Run> runs;
  for (const CellPos pos : blocks) {
    if (!cells.is_fixed(pos)) continue;
    if (runs.empty() || runs.back().bottom + CellPos{0, runs.back().length, 0} != pos) runs.push_back({pos, 0});
    ++runs.back().length;
  }
  return runs;
}

}  // namespace

void Breaking::step(const Tick& tick) {
  if (!plan_) return;
  break_blocks(tick, plan_->breaking);
  for (Toppling piece : plan_->toppling) {
    std::erase_if(piece.blocks,
                  [cells = WorldReader(tick.world)](CellPos pos) mutable { return !cells.is_fixed(pos); });
    if (piece.blocks.empty()) continue;
    Event event{Event::Kind::toppled, {piece.pivot, piece.pivot}, piece.blocks.size()};
    for (const CellPos pos : piece.blocks) event.place = event.place.joined({pos, pos});
    tick.report(event);
    falling_.add(TippingPiece(tick, piece.blocks, piece.pivot, piece.toward));
  }
  const auto let_fall = [&](const std::vector<Run>& runs) {
    if (runs.empty()) return;
    FallingPiece piece(tick, runs, 0);
    tick.report(piece.event(Event::Kind::came_loose));
    falling_.add(std::move(piece));
  };
  std::ranges::for_each(plan_->loose, let_fall);
  for (const std::vector<CellPos>& blocks : plan_->slipping) let_fall(runs_of(blocks, tick.world));
  for (const Sliding& piece : plan_->sliding) slide(tick, piece);
}

}  // namespace cairn::sim
