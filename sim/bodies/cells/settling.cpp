// A body that lies nearly along the cells is turned to do so exactly, and keeps its shape. Any other has each block put
// where its centre is, and those that meet in one cell fill the gaps that this leaves. Either is first lowered until it
// stands on something, or it would come loose again at once.
#include "sim/bodies/cells/settling.hpp"

#include "sim/bodies/cells/placer.hpp"
#include "sim/bodies/cells/stand_ins.hpp"
#include "sim/bodies/contact/ground.hpp"

namespace cairn::sim::rigid {
namespace {

/// How far a corner may be turned. Something small is always squared.
constexpr double farthest_squaring = 2;
constexpr int deepest_lowering = 2, widest_gap_filling = 2;
constexpr std::size_t blocks_worth_sharing = 4096;

/// How many of its outer blocks would be in the ground, counted as far as `most`.
std::size_t clashes(const Shape& shape, const Frame& frame, const Ground& ground, std::size_t most) {
  std::size_t count = 0;
  const Box near = frame.inverse().box_of(ground.extent(), 0).clipped(shape.box());
  for (int y = near.low.y; y <= near.high.y && count < most && !ground.extent().empty(); ++y) {
    shape.filled.for_each_exposed({{near.low.x, y, near.low.z}, {near.high.x, y, near.high.z}},
                                  [&](CellPos pos) { count += ground.firm().has(frame.cell_of(pos)) ? 1 : 0; });
  }
  return count;
}

Frame resting_frame(const Tick& tick, const Body& body) {
  const Shape& shape = *body.shape;
  const Ground ground(tick, body.box(farthest_squaring + deepest_lowering + 2));
  const Frame nearest = body.squared_frame(farthest_squaring);
  const auto moved = [](const Frame& frame, const Vec& by) { return Frame{frame.turn, frame.origin + by}; };

  // Rounding may have put it into what it leans on. The other way is then tried along each axis.
  const Vec back = glm::sign(body.position - nearest(as_vec(shape.centre)));
  Frame best = nearest;
  std::size_t fewest = ground.extent().empty() ? 0 : clashes(shape, best, ground, SIZE_MAX);
  for (const Vec& by : {Vec(back.x, 0, 0), Vec(0, 0, back.z), Vec(back.x, 0, back.z), Vec(0, 1, 0)}) {
    // A few blocks in rubble are better moved than the whole.
    if (fewest <= body.size() / 32) break;
    if (const std::size_t count = clashes(shape, moved(nearest, by), ground, fewest); count < fewest)
      std::tie(best, fewest) = std::pair(moved(nearest, by), count);
  }
  for (int lowered = 0; fewest == 0 && lowered < deepest_lowering && !ground.extent().empty(); ++lowered) {
    if (clashes(shape, moved(best, {0, -1, 0}), ground, 1) > 0) break;
    best = moved(best, {0, -1, 0});
  }
  return best;
}

void clear_stand_ins(World& world, Body& body) {
  for (const StandIn& each : std::exchange(body.imprint, {}).cells) {
    if (each.block != StandIn::wanted) world.shift(each.cell, {});
  }
}

}  // namespace

Box settle(const Tick& tick, Body& body) {
  World& world = tick.world;
  clear_stand_ins(world, body);
  const Frame frame = resting_frame(tick, body);
  const Blocks& blocks = body.shape->blocks;
  std::vector<std::uint8_t> is_put(blocks.size());
  const auto nearest_cell = [&](const BodyBlock& block) { return world.bounds().clamp(frame.cell_of(block.pos())); };
  const Frame back = frame.inverse();
  const auto is_within = [&](CellPos pos) {
    return world.bounds().contains(pos) && body.shape->filled.has(back.cell_of(pos));
  };
  const auto put = [&](Column& column, const BodyBlock& block) {
    const CellPos pos = frame.cell_of(block.pos());
    if (!is_within(pos) || column.material(spot_of(pos.x, pos.z), pos.y) != air) return;
    column.shift(spot_of(pos.x, pos.z), pos.y, block.cell());
    is_put[&block - blocks.data()] = 1;
  };
  write_by_column(world, tick.workers, std::span(blocks), nearest_cell, put, blocks_worth_sharing);
  Placer placer(world);
  // The cells within it are filled from near by, before any block is put outside it.
  for (int reach = 0; reach <= widest_gap_filling + 1; ++reach) {
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      if (is_put[i] != 0) continue;
      std::optional<Vec> point;
      if (reach > widest_gap_filling) point = frame(centre_of(blocks[i].pos()));
      Box::around(frame.cell_of(blocks[i].pos()), point ? -1 : reach).for_each_cell([&](CellPos pos) {
        if (!point && placer.is_free(pos) && is_within(pos)) point = centre_of(pos);
      });
      if (!point) continue;
      placer.place(*point, blocks[i].cell());
      is_put[i] = 1;
    }
  }
  placer.finish();
  return frame.box_of(body.shape->box(), -0.25);
}

void crumble(World& world, Body& body) {
  const std::vector<bool> lost = read_stand_ins(world, body).lost;
  clear_stand_ins(world, body);
  const Frame frame = body.frame();
  Placer placer(world);
  for (std::size_t i = 0; const BodyBlock& block : body.shape->blocks) {
    if (lost.empty() || !lost[i++]) placer.crumble({frame(centre_of(block.pos())), block.cell()});
  }
  placer.finish();
}

}  // namespace cairn::sim::rigid
