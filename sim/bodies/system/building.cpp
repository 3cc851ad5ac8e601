#include "sim/bodies/system/building.hpp"

#include "sim/grid/cell_map.hpp"

namespace cairn::sim::rigid {
namespace {

/// The placed blocks that are joined to a body's stand-ins, less the groups that have a hold of their own.
std::vector<CellPos> find_additions(const World& world, const Body& body, const Box& near,
                                    const std::function<bool(CellPos)>& is_placed) {
  WorldReader cells(world);
  CellMap<bool> seen;
  std::vector<CellPos> found;
  const auto take = [&](CellPos pos) {
    if (is_placed(pos) && cells.is_fixed(pos) && !std::exchange(seen[pos], true)) found.push_back(pos);
  };
  for (const StandIn& each : body.imprint.cells) {
    if (each.block == StandIn::wanted || !near.contains(each.cell)) continue;
    for (const CellPos face : faces) {
      const std::size_t first = found.size();
      bool is_held = false;
      take(each.cell + face);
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

void build_on(const Tick& tick, ObjectId id, const Damage& damage, std::span<const CellPos> additions,
              std::vector<Body>& born) {
  Body& body = tick.objects.rows<Body>().at(id).object;
  Blocks blocks = without(body.shape->blocks, damage.lost);
  std::map<CellPos, Cell> added;
  Box box = body.shape->box();
  const Frame back = body.imprint.frame.inverse();
  const auto is_kept = [&](CellPos own) {
    return body.shape->box().contains(own) &&
           std::ranges::binary_search(blocks, BodyBlock::of(own, {}).order(), {}, &BodyBlock::order);
  };
  for (const CellPos pos : additions) {
    // One that does not fit is left in the cells, and comes loose by itself.
    const CellPos own = back.cell_of(pos);
    const Box wider = box.joined({own, own});
    if (!Box::around({}, BodyShape::widest).contains(wider.size()) || is_kept(own) ||
        !added.emplace(own, tick.world.at(pos)).second)
      continue;
    box = wider;
    tick.world.shift(pos, {});
  }
  for (BodyBlock& block : blocks) block = BodyBlock::of(block.pos() - box.low, block.cell());
  const std::ptrdiff_t kept = std::ssize(blocks);
  blocks.reserve(blocks.size() + added.size());
  for (const auto& [pos, cell] : added) blocks.push_back(BodyBlock::of(pos - box.low, cell));
  std::ranges::sort(blocks.begin() + kept, blocks.end(), {}, &BodyBlock::order);
  std::ranges::inplace_merge(blocks, blocks.begin() + kept, {}, &BodyBlock::order);
  std::vector<Body> pieces;
  for (Piece& piece : connected_pieces(std::move(blocks)))
    pieces.emplace_back(std::move(piece), body.frame() * Frame{.origin = as_vec(box.low)}, body,
                        tick.world.materials());
  replace_body(tick, id, std::move(pieces), born);
}

}  // namespace

void build_on_bodies(const Tick& tick, const Box& box, const std::function<bool(CellPos)>& is_placed) {
  Rows& rows = tick.objects.rows<Body>();
  const std::vector<ObjectId> ids = bodies_near(tick.objects, box);
  std::map<ObjectId, Damage> damages;
  for (const ObjectId id : ids) damages[id] = read_stand_ins(tick.world, rows.at(id).object);
  std::vector<Body> born;
  for (const ObjectId id : ids) {
    const std::vector<CellPos> additions = find_additions(tick.world, rows.at(id).object, box.grown(1), is_placed);
    if (!additions.empty()) build_on(tick, id, damages.extract(id).mapped(), additions, born);
  }
  mend_bodies(tick, damages);
  add_bodies(tick, std::move(born));
}

}  // namespace cairn::sim::rigid
