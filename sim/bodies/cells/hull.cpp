#include "sim/bodies/cells/hull.hpp"

namespace cairn::sim::rigid {

Hull::Hull(std::span<const StandIn> stand_ins) {
  if (stand_ins.empty()) return;
  Box box = no_cells;
  for (const StandIn& each : stand_ins) box = box.joined({each.cell, each.cell});
  walls = hold = BitGrid(box);
  for (const StandIn& each : stand_ins) walls.add(each.cell);

  BitGrid open(box);
  std::vector<CellPos> frontier;
  for (int y = box.low.y + 1; y <= box.high.y; ++y) {
    const Box layer{{box.low.x, y, box.low.z}, {box.high.x, y, box.high.z}};
    const auto reach = [&](CellPos pos) {
      if (!layer.contains(pos) || walls.has(pos) || open.has(pos)) return;
      open.add(pos);
      frontier.push_back(pos);
    };
    for (const CellPos side : sides) layer.side(side).for_each_cell(reach);
    while (!frontier.empty()) {
      const CellPos pos = frontier.back();
      frontier.pop_back();
      for (const CellPos side : sides) reach(pos + side);
    }
    hold.for_each_row(layer, [&](CellPos first, std::uint32_t within) {
      hold.add_row(first,
                   within & ~walls.row(first) & ~open.row(first) & (walls.row(first - up) | hold.row(first - up)));
    });
  }
}

}  // namespace cairn::sim::rigid
