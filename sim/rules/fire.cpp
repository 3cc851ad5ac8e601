#include "sim/rules/fire.hpp"

#include <cstdlib>

namespace cairn::sim {
namespace {

constexpr Odds smoke_odds = certain / 24;
constexpr std::uint8_t puff_level = 48;

/// The 26 neighbours, each repeated in proportion to how often a flame reaches for it. Weighing them by nearness
/// makes the front round, and by height makes fire climb.
const std::vector<CellPos>& flame_reach() {
  static const std::vector<CellPos> steps = [] {
    std::vector<CellPos> all;
    Box::around({}, 1).for_each_cell([&](CellPos step) {
      const int distance = std::abs(step.x) + std::abs(step.y) + std::abs(step.z);
      const int by_nearness = std::array{0, 4, 2, 1}.at(distance);
      all.insert(all.end(), static_cast<std::size_t>(by_nearness) * (step.y > 0 ? 3 : 2), step);
    });
    return all;
  }();
  return steps;
}

class Flames {
 public:
  Flames(const Tick& tick, std::vector<CellWrite>& writes)
      : materials_(tick.world.materials()),
        cells_(tick.world),
        chance_(tick.chance(Chance::Use::fire)),
        pace_(tick.seed, 0, Chance::Use::burning_pace),
        tick_(tick.number),
        writes_(writes) {}

  void burn(CellPos pos, Cell cell, bool may_be_wet) {
    if (may_be_wet && is_wet(pos)) {
      writes_.push_back({pos, cell, {cell.material, cell.level, cell.variant, 0}});
      return;
    }
    const Material& material = materials_[cell.material];
    Roll roll = chance_.at(pos);
    reach_out(pos, roll);
    if (roll.passes(smoke_odds) && material.smoke != air && cells_.material(pos + up) == air) {
      writes_.push_back({pos + up, {}, {material.smoke, puff_level}});
    }
    const int stages = stages_due(pos, cell, material);
    if (stages == 0) return;
    Cell after = cell;
    after.burn = static_cast<std::uint8_t>(cell.burn - stages);
    if (stages >= cell.burn) {
      const Cell smoke = material.smoke == air ? Cell{} : Cell{material.smoke, puff_level};
      after = roll.passes(material.remains) ? materials_.cell(material.burns_into) : smoke;
    }
    writes_.push_back({pos, cell, after});
  }

 private:
  bool is_wet(CellPos pos) {
    // Not the cell below: oil burns on water, and so does a deck.
    return std::ranges::any_of(std::span(faces).subspan(1),
                               [&](CellPos step) { return materials_[cells_.material(pos + step)].quenches; });
  }

  void reach_out(CellPos from, Roll& roll) {
    const CellPos pos = from + reach_[roll.below(static_cast<std::uint32_t>(reach_.size()))];
    const MaterialId material = cells_.material(pos);
    if (!roll.passes(materials_[material].flammability)) return;
    const Cell cell = cells_.at(pos);
    const bool submerged = materials_.is_liquid(material) && !materials_.is_gas(cells_.material(pos + up));
    if (cell.burn == 0 && !submerged && !is_wet(pos)) writes_.push_back({pos, cell, ignited(materials_, cell)});
  }

  /// Spreads the stages evenly over the material's time. A cell that stays put has a phase of its own, so that a wall
  /// does not go all at once; one that moves must not, or it would burn for longer or shorter by luck.
  [[nodiscard]] int stages_due(CellPos pos, Cell cell, const Material& material) const {
    const auto period = static_cast<std::uint32_t>(material.burn_ticks);
    const std::uint32_t phase = is_solid(cell.material) && !cell.falling() ? pace_.at(pos).below(period) : 0;
    const std::uint32_t elapsed = (static_cast<std::uint32_t>(tick_) + phase) % period * burn_stages;
    return static_cast<int>((elapsed + burn_stages) / period - elapsed / period);
  }

  const Materials& materials_;
  const std::vector<CellPos>& reach_ = flame_reach();
  WorldReader cells_;
  Chance chance_, pace_;
  std::uint64_t tick_;
  std::vector<CellWrite>& writes_;
};

/// Whether a cell of this layer may touch something that puts it out. A scan of the layers around is far cheaper than
/// asking each cell's neighbours.
bool may_be_wet(const Tick& tick, CellPos corner, MaterialId least, MaterialId most) {
  const auto holds = [&](CellPos p) {
    const std::uint8_t* layer = tick.world.chunk(chunk_of(p)).layer(material_plane, within_chunk(p.y));
    return tick.kernels.find(layer, least, most).any();
  };
  const auto holds_beside = [&](CellPos side) {
    return holds(corner + CellPos{side.x * chunk_edge, 0, side.z * chunk_edge});
  };
  return least <= most && (holds(corner) || holds(corner + up) || std::ranges::any_of(sides, holds_beside));
}

}  // namespace

Cell ignited(const Materials& materials, Cell cell) {
  if (cell.burn == 0 && materials[cell.material].flammability > 0) cell.burn = burn_stages;
  return cell;
}

void Fire::wake_if_burning(const World& world, const ChunkLayers& candidates) {
  const Chunk& chunk = world.chunk(candidates.chunk);
  LayerMask burning = 0;
  for_each_bit(candidates.layers, [&](int y) { burning |= chunk.is_zero(burn_plane, y) ? 0 : bit(y); });
  awake_.add(candidates.chunk, burning);
}

void Fire::notice(const World& world, const Changes& changes) {
  for (const ChunkChange& change : changes.chunks) wake_if_burning(world, {change.chunk, change.layers()});
}

void Fire::step(const Tick& tick) {
  if (awake_.empty()) return;
  const std::vector<ChunkLayers> awake = awake_.take();
  MaterialId first_quencher = outside;
  MaterialId last_quencher = air;
  for (const MaterialId id : tick.world.materials().ids()) {
    if (!tick.world.materials()[id].quenches) continue;
    first_quencher = std::min(first_quencher, id);
    last_quencher = id;
  }

  const auto writes = tick.workers.gather<CellWrite>(awake, 1, [&](const ChunkLayers& entry, auto& decided) {
    const Chunk& chunk = tick.world.chunk(entry.chunk);
    Flames flames(tick, decided);
    for_each_bit(entry.layers, [&](int y) {
      if (chunk.is_zero(burn_plane, y)) return;
      const bool wet = may_be_wet(tick, corner_of(entry.chunk) + CellPos{0, y, 0}, first_quencher, last_quencher);
      tick.kernels.find(chunk.layer(burn_plane, y), 1, burn_stages).for_each_spot([&](int spot) {
        flames.burn(cell_at(entry.chunk.column(), spot, corner_of(entry.chunk).y + y), chunk.at(spot, y), wet);
      });
    });
  });
  for (const ChunkLayers& entry : awake) wake_if_burning(tick.world, entry);
  tick.world.apply(writes, tick.workers);
}

}  // namespace cairn::sim
