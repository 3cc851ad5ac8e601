#include "sim/flow/rolling.hpp"

#include "sim/tick/conflicts.hpp"

namespace cairn::sim {
namespace {

constexpr Odds rolling_odds = certain / 2;

class Boulder {
 public:
  Boulder(WorldReader& cells, CellPos pos, MaterialId material)
      : cells_(cells), materials_(cells.world().materials()), pos_(pos), own_(materials_[material]) {}

  /// The side with the nearest drop that it may roll to. `first` breaks ties.
  std::optional<CellPos> way(std::size_t first) {
    if (gives_way(pos_ - up)) return std::nullopt;
    std::optional<CellPos> best;
    int nearest = own_.roll + 1;
    for (std::size_t turn = 0; turn < sides.size(); ++turn) {
      const CellPos side = sides[(first + turn) % sides.size()];
      const int distance = distance_to_drop(side);
      if (distance == 1) return std::nullopt;
      if (distance >= nearest || !has_step_behind(side, own_.roll + 1 - distance)) continue;
      best = side;
      nearest = distance;
    }
    return best;
  }

 private:
  bool gives_way(CellPos pos) {
    const MaterialId id = cells_.material_across(pos);
    return materials_.is_fluid(id) && materials_[id].rank < own_.rank;
  }

  int distance_to_drop(CellPos side) {
    CellPos pos = pos_ + side;
    for (int distance = 1; distance <= own_.roll && gives_way(pos); ++distance, pos = pos + side) {
      if (gives_way(pos - up)) return distance;
      if (!cells_.world().bounds().contains(cells_.world().borders().fold(pos))) break;
    }
    return INT32_MAX;
  }

  bool has_step_behind(CellPos side, int within) {
    CellPos pos = pos_ - side;
    for (; within > 0; --within, pos = pos - side) {
      const MaterialId id = cells_.material_across(pos);
      if (!materials_.is_fluid(id)) return id != outside && materials_[id].roll == 0;
    }
    return false;
  }

  WorldReader& cells_;
  const Materials& materials_;
  CellPos pos_;
  const Material& own_;
};

}  // namespace

// A boulder looks sideways and then down, and at a wrapping edge through two narrow chunks as well.
Rolling::Rolling(const World& world)
    : waking_steps_(std::ranges::count(world.borders().edges(), Edge::Kind::wrap, &Edge::kind) > 0 ? 4 : 2) {
  const Materials& materials = world.materials();
  for (const MaterialId id : materials.ids()) {
    if (materials[id].roll > 1) seek(id);
  }
}

void Rolling::step(const Tick& tick) {
  std::vector<ChunkLayers> awake = take_awake(tick, waking_steps_);
  const auto pairs = tick.workers.gather_batches<WritePair>(std::span(awake), 1, [&](auto batch, auto& decided) {
    WorldReader cells(tick.world);
    const Chance chance = tick.chance(Chance::Use::rolling);
    for (ChunkLayers& entry : batch) {
      LayerMask rolling = 0;
      for (const MaterialId id : sought()) {
        for_each_cell_of(tick, entry, id, [&](CellPos pos, Cell cell) {
          Roll roll = chance.at(pos);
          const std::optional<CellPos> side = Boulder(cells, pos, id).way(roll.below(sides.size()));
          if (!side) return;
          rolling |= bit(within_chunk(pos.y));
          const CellPos to = tick.world.borders().fold(pos + *side);
          const Cell met = cells.at(to);
          if (roll.passes(rolling_odds)) decided.push_back({CellWrite{pos, cell, met}, CellWrite{to, met, cell}});
        });
      }
      entry.layers = rolling;
    }
  });
  for (const ChunkLayers& entry : awake) keep_awake(entry.chunk, entry.layers);
  for (const CellWrite& write : resolve_conflicts(tick, pairs)) tick.world.shift(write.pos, write.after);
}

}  // namespace cairn::sim
