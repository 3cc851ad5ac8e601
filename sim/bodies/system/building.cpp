#include "sim/bodies/system/building.hpp"

#include "sim/grid/cell_map.hpp"

namespace cairn::sim::rigid {
namespace {

/// The placed blocks that are joined to a body's stand-ins, less the groups that have a hold of their own.
std::vector<CellPos> find_additions(const World& world, const Body& body,
                                    const std::function<bool(CellPos)>& is_placed) {
  WorldReader cells(world);
  CellMap<bool> seen;
  std::vector<CellPos> found;
  const auto take = [&](CellPos pos) {
    if (is_placed(pos) && cells.is_fixed(pos) && !std::exchange(seen[pos], true)) found.push_back(pos);
  };
  for (const StandIn& each : body.imprint.cells) {
    for (std::size_t face = 0; face < faces.size() && each.block != StandIn::wanted; ++face) {
      const std::size_t first = found.size();
      bool is_held = false;
      take(each.cell + faces[face]);
      for (std::size_t next = first; next < found.size(); ++next) {
        const CellPos pos = found[next];
        is_held |= pos.y == world.bounds().low.y || world.materials()[cells.material(pos)].anchor;
        for (const CellPos step : faces) {
          is_held |= !is_placed(pos + step) && cells.is_fixed(pos + step);
          take(pos + step);
        }
      }
      if (is_held) found.resize(first);
    }
  }
  return found;
}

void build_on(const Tick& tick, ObjectId id, const std::function<bool(CellPos)>& is_placed) {
  Rows& rows = tick.objects.rows<Body>();
  if (!rows.contains(id) || !rows.at(id).object.imprint.is_put) return;
  Body& body = rows.at(id).object;
  const Damage damage = read_stand_ins(tick.world, body);
  std::vector<Body> born;
  const std::vector<CellPos> additions = find_additions(tick.world, body, is_placed);
  if (additions.empty()) {
    mend_body(tick, id, damage, born);
    add_bodies(tick, std::move(born));
    return;
  }

  std::map<CellPos, Cell> cells;
  for (const BodyBlock& block : without(body.shape->blocks, damage.lost)) cells[block.pos()] = block.cell();
  Box box = body.shape->box();
  const Frame back = body.imprint.frame.inverse();
  for (const CellPos pos : additions) {
    // One that does not fit is left in the cells, and comes loose by itself.
    const CellPos own = back.cell_of(pos);
    const Box wider = box.joined({own, own});
    if (!Box::around({}, BodyShape::widest).contains(wider.size()) || !cells.emplace(own, tick.world.at(pos)).second)
      continue;
    box = wider;
    tick.world.shift(pos, {});
  }
  Blocks blocks;
  blocks.reserve(cells.size());
  for (const auto& [pos, cell] : cells) blocks.push_back(BodyBlock::of(pos - box.low, cell));
  std::ranges::sort(blocks, {}, &BodyBlock::order);
  std::vector<Body> pieces;
  for (Blocks& piece : connected_pieces(std::move(blocks)))
    pieces.emplace_back(std::move(piece), body.frame() * Frame{.origin = as_vec(box.low)}, body,
                        tick.world.materials());
  replace_body(tick, id, std::move(pieces), born);
  add_bodies(tick, std::move(born));
}

}  // namespace

void build_on_bodies(const Tick& tick, const Box& box, const std::function<bool(CellPos)>& is_placed) {
  for (const ObjectId id : bodies_near(tick, box)) build_on(tick, id, is_placed);
}

}  // namespace cairn::sim::rigid
