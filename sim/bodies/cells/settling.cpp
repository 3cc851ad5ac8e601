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
constexpr std::size_t blocks_per_batch = 1 << 15, most_patches = 4096;

/// Cells of one layer of a column that get blocks which are alike.
struct Patch {
  CellPos corner;
  Cell cell;
  Footprint cells{};
};

/// Puts the blocks that have a cell of air to themselves, which is most, a layer at a time. Returns the others.
Blocks put_plain_blocks(const Tick& tick, const Shape& shape, const Frame& frame, BlockState state) {
  const Frame back = frame.inverse();
  const bool is_square =
      frame.turn == Mat(glm::round(frame.turn[0]), glm::round(frame.turn[1]), glm::round(frame.turn[2]));
  std::vector<Blocks> left(shape.blocks.size() / blocks_per_batch + 1);
  const auto gather = [&](std::span<const BodyBlock> blocks, std::vector<Patch>& patches) {
    WorldReader cells(tick.world);
    std::map<std::pair<CellPos, std::uint64_t>, std::size_t> places;
    auto last = places.end();
    for (const BodyBlock& block : blocks) {
      const CellPos pos = frame.cell_of(block.pos()), corner = cell_at(column_of(pos), 0, pos.y);
      if (cells.material(pos) != air || patches.size() == most_patches ||
          !(is_square || back.cell_of(pos) == block.pos())) {
        left[(blocks.data() - shape.blocks.data()) / blocks_per_batch].push_back(block);
        continue;
      }
      const std::pair key(corner, std::bit_cast<std::uint64_t>(BodyBlock::of({}, block.cell())));
      if (last == places.end() || last->first != key) last = places.try_emplace(key, patches.size()).first;
      if (last->second == patches.size()) patches.push_back({corner, block.cell(state)});
      patches[last->second].cells.add(spot_of(pos.x, pos.z));
    }
  };
  const auto patches = tick.workers.gather_batches<Patch>(std::span(shape.blocks), blocks_per_batch, gather);
  write_by_column(
      tick.world, tick.workers, std::span(patches), [](const Patch& patch) { return patch.corner; },
      [](Column& column, const Patch& patch) { column.shift(patch.corner.y, patch.cells, patch.cell); });
  for (std::size_t i = 1; i < left.size(); ++i) append(left.front(), left[i]);
  return std::move(left.front());
}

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

Frame resting_frame(const Body& body, const Ground& ground) {
  const Shape& shape = *body.shape;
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

Box settle(const Tick& tick, Body& body, Setting& setting) {
  World& world = tick.world;
  clear_stand_ins(world, body);
  const Ground ground(tick, body.box(farthest_squaring + deepest_lowering + 2));
  const Frame frame = resting_frame(body, ground);
  const Blocks& blocks = body.shape->blocks;
  const Frame back = frame.inverse();
  const auto is_within = [&](CellPos pos) {
    return world.bounds().contains(pos) && body.shape->filled.has(back.cell_of(pos));
  };
  const bool sets_slowly = blocks.size() > 2 * Setting::blocks_per_tick;
  const BlockState state = sets_slowly ? BlockState::setting : BlockState::fixed;
  Blocks left = put_plain_blocks(tick, *body.shape, frame, state);
  Placer placer(world, [&](CellPos pos) { return is_within(pos) && !ground.solid().has(pos); });
  // The cells within it are filled from near by, before any block is put outside it.
  for (int reach = 0; reach <= widest_gap_filling; ++reach) {
    std::erase_if(left, [&](const BodyBlock& block) {
      std::optional<CellPos> gap;
      Box::around(frame.cell_of(block.pos()), reach).for_each_cell([&](CellPos pos) {
        if (!gap && placer.is_free(pos) && is_within(pos)) gap = pos;
      });
      if (gap) placer.place(centre_of(*gap), block.cell(state));
      return gap.has_value();
    });
  }
  for (const BodyBlock& block : left) placer.place(frame(centre_of(block.pos())), block.cell());
  placer.finish();
  const Box box = frame.box_of(body.shape->box(), -0.25).clipped(world.bounds());
  if (sets_slowly && !box.empty()) setting.add(box, blocks.size());
  return box;
}

void crumble(World& world, Body& body) {
  const Blocks blocks = without(body.shape->blocks, read_stand_ins(world, body).lost);
  clear_stand_ins(world, body);
  const Frame frame = body.frame();
  Placer placer(world);
  for (const BodyBlock& block : blocks) placer.crumble({frame(centre_of(block.pos())), block.cell()});
  placer.finish();
}

}  // namespace cairn::sim::rigid
