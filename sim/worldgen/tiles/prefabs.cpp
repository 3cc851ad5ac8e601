#include "sim/worldgen/tiles/prefabs.hpp"

namespace cairn::tiles {
namespace {

constexpr int smallest_fill = 8;

}  // namespace

const Prefabs::Prefab& Prefabs::of(RoomPos pos) {
  const std::uint16_t tile = map_.table[pos].tile;
  const bool covered = map_.rooms.has(pos + sim::up);
  const auto found = made_.try_emplace({tile, covered});
  Prefab& prefab = found.first->second;
  if (!found.second) return prefab;
  for (const Run& run : merge_runs(map_.set.tiles()[tile].draw(covered))) {
    const sim::MaterialId material = run.block.material;
    // A stream is to look the same in every tile that it runs through.
    const std::uint8_t variant = materials_.is_fluid(material) ? 0 : variant_of_(run.block.colour);
    if (run.box.volume() >= smallest_fill) {
      prefab.fills.push_back({run.box, material, variant});
    } else {
      run.box.for_each_cell([&](sim::CellPos cell) { prefab.cells.push_back({cell, material, variant}); });
    }
  }
  return prefab;
}

sim::Box Prefabs::in_world(RoomPos pos, const sim::Box& box) const {
  const RoomShape& room = map_.set.room;
  const sim::CellPos low = corner_ + sim::CellPos{pos.x * room.width, pos.y * room.height, pos.z * room.width};
  const sim::Box turned = turned_box(box, map_.table[pos].turn, room.width);
  return {low + turned.low, low + turned.high};
}

void Prefabs::add_edits(RoomPos pos, std::vector<sim::TimedEdit>& edits) {
  const Prefab& prefab = of(pos);
  for (sim::Fill fill : prefab.fills) {
    fill.box = in_world(pos, fill.box);
    edits.emplace_back().edit = fill;
  }
  if (prefab.cells.empty()) return;
  sim::Place place{prefab.cells};
  for (sim::Placement& cell : place.cells) cell.pos = in_world(pos, {cell.pos, cell.pos}).low;
  edits.emplace_back().edit = std::move(place);
}

}  // namespace cairn::tiles
