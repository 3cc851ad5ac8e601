#include "sim/liquids/system/drifting.hpp"

#include "sim/tick/conflicts.hpp"

namespace cairn::sim::hydro {
namespace {

/// A grain goes when the velocity head is more than its weight in the liquid. One that floats takes this much.
constexpr float least_head = 0.01F;
/// Thinner liquid carries nothing.
constexpr float least_depth = 64;

class Drift {
 public:
  Drift(const Tick& tick, const Hydraulics& liquid, std::vector<WritePair>& moves)
      : cells_(tick.world),
        materials_(tick.world.materials()),
        liquid_(liquid),
        chance_(tick.chance(Chance::Use::drift)),
        moves_(moves) {}

  void sweep(Tile& tile) {
    Fixed lightest = tile.extents.lightest_powder;
    for (const Tile* next : tile.beside)
      lightest = std::min(lightest, next != nullptr ? next->extents.lightest_powder : lightest);
    if (lightest == INT64_MAX) return;
    least_head_ = std::max(least_head, 0.99F * excess_of(lightest));
    const Lanes spots = lanes_of(with_next_rows(tile.timed));
    for (int axis = 0; axis < 2; ++axis) {
      for (int spot = spots.first; spot < spots.beyond; ++spot) {
        if (is_fast(tile.rows[axis], spot))
          look(tile.rows[axis], spot, axis, {&tile, spot}, {&tile, spot + row_offsets[axis]});
      }
    }
    tile.for_each_set([&](LinkSet& set, Tile& low, Tile& high) {
      if (&low != &tile || &set == &tile.hatches) return;
      const auto [first, beyond] = tile.links_in(set, tile.timed, high, high.timed);
      for (int index = first; index < beyond; ++index) {
        const auto& [opening, a, b] = set.entries[index];
        if (is_fast(set.links, index)) look(set.links, index, opening.side % 2, {&low, a}, {&high, b});
      }
    });
  }

 private:
  [[nodiscard]] float head_of(float speed) const { return speed * speed / (2 * liquid_.gravity); }
  [[nodiscard]] float excess_of(Fixed weight) const {
    return static_cast<float>(weight) / static_cast<float>(materials_[liquid_.liquid].weight) - 1;
  }
  [[nodiscard]] bool is_fast(const LinkPlanes& links, int index) const {
    const float speed = links[Link::speed][index];
    return speed * speed > 2 * liquid_.gravity * least_head_ && links[Link::area][index] >= least_depth;
  }

  /// The grains that the liquid meets in the run that it enters: under it, ahead, to its sides, and afloat on it.
  void look(const LinkPlanes& links, int index, int axis, RunRef low, RunRef high) {
    const float speed = links[Link::speed][index];
    const RunRef run = speed > 0 ? high : low;
    if (is_beyond(run.index)) return;
    const CellPos way = sides[speed > 0 ? axis : axis + 2];
    const CellPos floor = cell_at(run.tile->pos, run.run().spot, cells_.world().bounds().low.y + run.run().bottom);
    const int cells = run.run().top - run.run().bottom;
    const int wet = static_cast<int>(run[Node::held] + run[Node::others] + full_level - least_depth) / full_level;
    push(floor - up, way, std::abs(speed));
    for (const CellPos side : {way, sides[1 - axis], sides[3 - axis]}) {
      const CellPos beside = cells_.world().borders().fold(floor + side);
      for (int height = 0; height < wet; ++height) push(beside + CellPos{0, height, 0}, way, std::abs(speed));
    }
    if (wet >= cells) push(floor + CellPos{0, cells, 0}, way, std::abs(speed));
  }

  void push(CellPos pos, CellPos way, float speed) {
    const MaterialId id = cells_.material(pos);
    if (!materials_.is_powder(id) || materials_[id].roll > 0) return;
    const CellPos to = cells_.world().borders().fold(pos + way);
    if (head_of(speed) <= excess_of(materials_[id].weight) || !materials_.is_fluid(cells_.material_across(pos + way)))
      return;
    if (!chance_.at(pos).passes(static_cast<Odds>(speed * certain / 2))) return;
    // One that leaves the world has nothing to trade places with, and is left to slide out.
    if (!cells_.world().bounds().contains(to)) return;
    const Cell grain = cells_.at(pos), met = cells_.at(to);
    moves_.push_back({CellWrite{pos, grain, met}, CellWrite{to, met, grain}});
  }

  WorldReader cells_;
  const Materials& materials_;
  const Hydraulics& liquid_;
  Chance chance_;
  float least_head_ = 0;  ///< That could move any grain near the tile.
  std::vector<WritePair>& moves_;
};

}  // namespace

void Drifting::step(const Tick& tick) {
  std::vector<WritePair> moves;
  for (const auto& entry : liquids_.all()) {
    const Liquid& liquid = entry.second;
    append(moves,
           tick.workers.gather<WritePair>(liquid.moving, batch_for(liquid.moving.size()), [&](Tile* tile, auto& found) {
             Drift(tick, liquid.sheet.liquid(), found).sweep(*tile);
           }));
  }
  for (const CellWrite& write : resolve_conflicts(tick, moves)) tick.world.shift(write.pos, write.after);
}

}  // namespace cairn::sim::hydro
