#include "sim/collapse/sliding.hpp"

#include "sim/structure/failures/way_ahead.hpp"

namespace cairn::sim {

void slide(const Tick& tick, Sliding piece) {
  World& world = tick.world;
  std::vector<CellPos>& blocks = piece.blocks;
  std::erase_if(blocks, [cells = WorldReader(world)](CellPos pos) mutable { return !cells.is_fixed(pos); });
  if (blocks.empty() || !has_way_ahead(world, blocks, piece.toward)) return;

  // From the front, each block changes places with what is ahead of it.
  if (piece.toward.x + piece.toward.z > 0) std::ranges::reverse(blocks);
  Event event{Event::Kind::slid, {blocks.front() + piece.toward, blocks.front() + piece.toward}, blocks.size()};
  for (const CellPos from : blocks) {
    const CellPos to = from + piece.toward;
    const Cell ahead = world.at(to);
    world.shift(to, world.at(from));
    world.shift(from, ahead);
    event.place = event.place.joined({to, to});
  }
  tick.report(event);
}

}  // namespace cairn::sim
