#include "sim/bodies/contact/ground.hpp"

#include "core/cell_words.hpp"

namespace cairn::sim::rigid {

Ground::Ground(const Tick& tick, const Box& box) : solid_(box), filled_(box) {
  const Box inside = box.clipped(tick.world.bounds());
  if (!inside.empty()) {
    inside.for_each_column([&](ColumnPos pos) {
      const Box whole{cell_at(pos, 0, inside.low.y), cell_at(pos, layer_cells - 1, inside.high.y)};
      if (const Column* column = tick.world.find_column(pos)) read_column(tick, *column, whole.clipped(inside));
    });
  }
  add_sides(tick.world, box);
  firm_ = solid_;
  firm_.for_each_row(extent_, [&](CellPos first, std::uint32_t within) {
    const std::uint32_t powder = filled_.row(first) & ~solid_.row(first) & within;
    if (powder == 0) return;
    // What is beyond the box is taken to hold.
    std::uint32_t at_rim = first.y == box.low.y || first.z == box.low.z || first.z == box.high.z ? within : 0;
    if (first.x == box.low.x) at_rim |= 1;
    if (box.high.x - first.x < chunk_edge) at_rim |= bit(box.high.x - first.x);
    firm_.add_row(first, powder & (at_rim | packed(first)));
  });
}

void Ground::read_column(const Tick& tick, const Column& column, const Box& part) {
  const Materials& materials = tick.world.materials();
  const int first_x = within_chunk(part.low.x), last_x = within_chunk(part.high.x);
  const std::uint32_t within = bit_range(first_x, last_x);
  for (int y = part.low.y; y <= part.high.y; ++y) {
    const std::uint8_t *ids = column.layer(material_plane, y), *states = column.layer(level_plane, y);
    if (ids == Chunk::uniform_layer(air)) continue;
    for (int z = part.low.z; z <= part.high.z; ++z) {
      std::uint32_t solids = 0, stand_ins = 0, blocks = 0, heavy = 0;
      for (int x = first_x / word_cells * word_cells; x <= last_x; x += word_cells) {
        const CellWord word = word_at(ids + spot_of(x, z));
        if (word == 0) continue;
        solids |= cells_at_least(word, first_solid) << x;
        blocks |= cells_at_least(word, materials.first_powder()) << x;
        heavy |= cells_at_least(word, materials.first_liquid()) << x;
        const CellWord state = word_at(states + spot_of(x, z));
        if (state == 0) continue;
        for (const Cell stand_in : {Cell{.state = BlockState::loose}, Cell{.state = BlockState::filler}})
          stand_ins |= cells_equal(state, stand_in.level_or_state()) << x;
      }
      has_liquid_ |= (heavy & ~blocks & within) != 0;
      const std::uint32_t row = (blocks & ~(solids & stand_ins) & within) >> first_x;
      if (row == 0) continue;
      const CellPos first{part.low.x, y, z};
      filled_.add_row(first, row);
      solid_.add_row(first, row & solids >> first_x);
      extent_ = extent_.joined(
          {first + CellPos{std::countr_zero(row), 0, 0}, first + CellPos{chunk_last - std::countl_zero(row), 0, 0}});
    }
  }
}

void Ground::add_sides(const World& world, const Box& box) {
  const Box& bounds = world.bounds();
  const auto add = [&](Box part) {
    part = part.clipped(box);
    if (part.empty()) return;
    solid_.add_box(part);
    filled_.add_box(part);
    extent_ = extent_.joined(part);
  };
  add({{bounds.low.x, box.low.y, bounds.low.z}, {bounds.high.x, bounds.low.y - 1, bounds.high.z}});
  for (std::size_t side = 0; side < sides.size(); ++side) {
    const Edge& edge = world.borders().edge(side);
    Box beyond = box;
    if (edge.kind == Edge::Kind::open) {
      if (world.materials().is_fluid(edge.material)) continue;
      beyond.high.y = edge.top;
    }
    if (sides[side].x > 0) beyond.low.x = bounds.high.x + 1;
    if (sides[side].x < 0) beyond.high.x = bounds.low.x - 1;
    if (sides[side].z > 0) beyond.low.z = bounds.high.z + 1;
    if (sides[side].z < 0) beyond.high.z = bounds.low.z - 1;
    add(beyond);
  }
}

std::uint32_t Ground::packed(CellPos first) const {
  std::uint32_t held = firm_.row(first - up);
  for (const CellPos side : sides) held &= solid_.row(first + side) | firm_.row(first + side - up);
  return held;
}

void Ground::crumble(CellPos pos, bool stays) {
  if (!firm_.box().contains(pos)) return;
  solid_.remove(pos);
  stays ? filled_.add(pos) : filled_.remove(pos);
  stays && (packed(pos) & 1) != 0 ? firm_.add(pos) : firm_.remove(pos);
  extent_ = extent_.joined({pos, pos});
}

}  // namespace cairn::sim::rigid
