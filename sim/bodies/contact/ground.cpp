#include "sim/bodies/contact/ground.hpp"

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
  const std::uint32_t within = bit_range(0, part.size().x - 1);
  const auto row_of = [&](const Footprint& cells, int z) {
    return cells.rows[within_chunk(z)] >> within_chunk(part.low.x) & within;
  };
  for (int y = part.low.y; y <= part.high.y; ++y) {
    const Chunk& chunk = column.chunk(chunk_index(y));
    if (chunk.is_zero(material_plane, within_chunk(y))) continue;
    const auto find = [&](Plane plane, std::uint8_t least, std::uint8_t most) {
      return tick.kernels.find_in_rows(chunk.layer(plane, within_chunk(y)), least, most, within_chunk(part.low.z),
                                       within_chunk(part.high.z));
    };
    Footprint solids = find(material_plane, first_solid, outside);
    Footprint filled = find(material_plane, materials.first_powder(), first_solid - 1), liquid;
    if (!chunk.is_zero(level_plane, within_chunk(y))) {
      for (const Cell stand_in : {Cell{.state = BlockState::loose}, Cell{.state = BlockState::filler}})
        solids -= find(level_plane, stand_in.level_or_state(), stand_in.level_or_state());
      if (!has_liquid_) liquid = find(material_plane, materials.first_liquid(), materials.first_powder() - 1);
    }
    filled |= solids;
    for (int z = part.low.z; z <= part.high.z; ++z) {
      has_liquid_ |= row_of(liquid, z) != 0;
      const std::uint32_t row = row_of(filled, z);
      if (row == 0) continue;
      const CellPos first{part.low.x, y, z};
      filled_.add_row(first, row);
      solid_.add_row(first, row_of(solids, z));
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
