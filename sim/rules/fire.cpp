#include "sim/rules/fire.hpp"

#include <cstdlib>

namespace cairn::sim {
namespace {

constexpr Odds smoke_odds = certain / 24;
constexpr int cells_worth_a_scan = 32;
constexpr std::uint8_t puff_level = 48;
/// A thinner film never drains away, and would protect for ever what stands in it.
constexpr int least_quenching_level = 8;

/// Where flames reach to.
struct Reach {
  /// The 26 neighbours, each repeated in proportion to how often a flame reaches for it. Weighing them by nearness
  /// makes the front round, by height makes fire climb, and by the wind makes it lean.
  std::vector<CellPos> steps;
  /// Wind adds flames as well as turning them.
  Fixed vigour;

  explicit Reach(Wind wind) {
    constexpr int calm = 8;
    int total_in_calm = 0;
    Box::around({}, 1).for_each_cell([&](CellPos step) {
      const int across = std::abs(step.x) + std::abs(step.z);
      const int weight = std::array{0, 4, 2, 1}.at(across + std::abs(step.y)) << (step.y + 1);
      const int with_wind = (step.x * wind.x + step.z * wind.z) * (across == 2 ? 7 : 10) / 10;
      const int blown = with_wind >= 0 ? calm * weight * (Wind::gale + 2 * with_wind) / Wind::gale
                                       : calm * weight * Wind::gale / (Wind::gale - 4 * with_wind);
      steps.insert(steps.end(), blown, step);
      total_in_calm += calm * weight;
    });
    vigour = std::ssize(steps) * fixed_one / total_in_calm;
  }
};

bool is_wet(WorldReader& cells, CellPos pos) {
  // Not the cell below: oil burns on water, and so does a deck.
  return std::ranges::any_of(std::span(faces).subspan(1), [&](CellPos step) {
    const Materials& materials = cells.world().materials();
    const MaterialId id = cells.material_across(pos + step);
    return materials[id].quenches &&
           (!materials.is_fluid(id) || cells.across(pos + step).level >= least_quenching_level);
  });
}

Cell at_flame_heat(const Material& material, Cell cell) {
  if (!material.keeps_heat) cell.heat = std::max(cell.heat, material.flame_heat);
  return cell;
}

class Flames {
 public:
  Flames(const Tick& tick, const Reach& reach, std::vector<CellWrite>& writes)
      : materials_(tick.world.materials()),
        borders_(tick.world.borders()),
        reach_(reach),
        cells_(tick.world),
        chance_(tick.chance(Chance::Use::fire)),
        pace_(tick.seed, 0, Chance::Use::burning_pace),
        tick_(tick.number),
        writes_(writes) {}

  /// The cells of one layer that are `burning`. Only those that are `fed` have fuel within reach.
  void burn_layer(CellPos corner, const Footprint& burning, const Footprint& fed, bool may_be_wet) {
    const World& world = cells_.world();
    own_ = Box::of(chunk_of(corner)).clipped(world.bounds());
    for (int i = 0; i < 3; ++i) {
      const CellPos layer = corner + CellPos{0, i - 1, 0};
      const Chunk& chunk = world.chunk(chunk_of(layer));
      around_[i] = {chunk.layer(material_plane, within_chunk(layer.y)), chunk.layer(burn_plane, within_chunk(layer.y))};
    }
    const Chunk& chunk = world.chunk(chunk_of(corner));
    const int y = within_chunk(corner.y);
    const std::uint8_t* levels = chunk.layer(level_plane, y);
    const bool is_top = corner.y == world.bounds().high.y;
    burning.for_each_spot([&](int spot) {
      const CellPos pos = cell_at(column_of(corner), spot, corner.y);
      if (may_be_wet && is_wet(cells_, pos)) return quench(pos, chunk.at(spot, y));
      const MaterialId id = around_[1].materials[spot];
      const int stages = stages_due(pos, {id, levels[spot]});
      const bool is_open = !is_top && around_[2].materials[spot] == air;
      if (stages == 0 && !is_open && !fed.has(spot)) return;

      Roll roll = chance_.at(pos);
      const Fixed flames = materials_[id].flames * reach_.vigour >> fixed_bits;
      const Fixed count = (flames >> fixed_bits) + (roll.passes(flames & (fixed_one - 1)) ? 1 : 0);
      for (int flame = 1; fed.has(spot) && flame <= count; ++flame) reach_out(pos, chance_.at(pos, flame));
      if (roll.passes(smoke_odds) && is_open) give_smoke(pos, chunk.at(spot, y));
      if (stages != 0) burn_down(pos, chunk.at(spot, y), stages, roll);
    });
  }

 private:
  struct Layer {
    const std::uint8_t *materials = nullptr, *burns = nullptr;
  };

  void quench(CellPos pos, Cell cell) {
    const Heat heat = materials_[cell.material].keeps_heat ? cell.heat : std::min<Heat>(cell.heat, 0);
    writes_.push_back({pos, cell, {cell.material, cell.level, cell.variant, 0, heat}});
  }

  /// A film of fuel gives little smoke.
  [[nodiscard]] int puff_of(Cell cell) const {
    return materials_.is_fluid(cell.material) ? std::min(cell.level, puff_level) : puff_level;
  }

  void give_smoke(CellPos pos, Cell cell) {
    const MaterialId smoke = materials_[cell.material].smoke;
    if (smoke == air) return;
    const Cell open = cells_.at(pos + up);
    writes_.push_back({pos + up, open, materials_.changed(open, smoke).holding(puff_of(cell))});
  }

  void burn_down(CellPos pos, Cell cell, int stages, Roll roll) {
    const Material& material = materials_[cell.material];
    Cell after = at_flame_heat(material, cell);
    after.burn = static_cast<std::uint8_t>(cell.burn - stages);
    if (stages >= cell.burn) {
      const Cell smoke = materials_.cell(material.smoke).holding(material.smoke == air ? 0 : puff_of(cell));
      after = roll.passes(material.remains) ? materials_.cell(material.burns_into) : smoke;
    }
    writes_.push_back({pos, cell, after});
  }

  void reach_out(CellPos from, Roll roll) {
    const CellPos step = reach_.steps[roll.below(static_cast<std::uint32_t>(reach_.steps.size()))];
    CellPos pos = from + step;
    if (own_.contains(CellPos{pos.x, from.y, pos.z})) {
      const Layer& layer = around_[step.y + 1];
      const int spot = spot_of(pos.x, pos.z);
      // One test, since neither part of it can be predicted.
      if (!roll.passes(layer.burns[spot] == 0 ? materials_[layer.materials[spot]].flammability : 0)) return;
    } else {
      pos = borders_.fold(pos);
      if (!roll.passes(materials_[cells_.material(pos)].flammability)) return;
    }
    const Cell cell = cells_.at(pos);
    if (can_catch(cells_, pos, cell)) writes_.push_back({pos, cell, ignited(materials_, cell)});
  }

  /// Spreads the stages evenly over the material's time. A cell that stays put has a phase of its own, so that a wall
  /// does not go all at once; one that moves must not, or it would burn for longer or shorter by luck.
  int stages_due(CellPos pos, Cell cell) {
    const auto period = static_cast<std::uint32_t>(materials_[cell.material].burn_ticks);
    if (period != period_) {
      period_ = period;
      ticks_into_period_ = tick_ % period;
    }
    const std::uint32_t ticks =
        ticks_into_period_ + (is_solid(cell.material) && !cell.falling() ? pace_.at(pos).below(period) : 0);
    const std::uint32_t towards_next = ticks * burn_stages % period + burn_stages;
    return towards_next < period ? 0 : static_cast<int>(towards_next / period);
  }

  const Materials& materials_;
  const Borders& borders_;
  const Reach& reach_;
  WorldReader cells_;
  Chance chance_, pace_;
  std::uint64_t tick_;
  std::uint32_t period_ = 0, ticks_into_period_ = 0;
  std::vector<CellWrite>& writes_;
  Box own_;
  std::array<Layer, 3> around_;  ///< From the one under the layer that burns.
};

/// At least the cells of a layer whose flames could reach something that is not yet alight. In a large fire few can.
Footprint near_fuel(const Tick& tick, CellPos corner, std::span<const MaterialId> fuels) {
  const Box own = Box::of(chunk_of(corner)).clipped(tick.world.bounds());
  Footprint fuel;
  for (const CellPos layer : {corner - up, corner, corner + up}) {
    const Chunk& chunk = tick.world.chunk(chunk_of(layer));
    Footprint unlit;
    for (const MaterialId id : fuels)
      unlit |= tick.kernels.find(chunk.layer(material_plane, within_chunk(layer.y)), id, id);
    if (unlit.any()) fuel |= unlit &= tick.kernels.find(chunk.layer(burn_plane, within_chunk(layer.y)), 0, 0);
  }
  for (std::uint32_t& row : fuel.rows) row |= row << 1 | row >> 1;
  Footprint near = fuel;
  for (int z = 0; z < chunk_edge; ++z)
    near.rows[z] |= fuel.rows[std::max(z - 1, 0)] | fuel.rows[std::min(z + 1, chunk_last)];
  for (const CellPos side : sides) near |= Footprint::of(own.side(side));
  return near;
}

/// Whether a cell of this layer may touch something that puts it out. A scan of the layers around is far cheaper than
/// asking each cell's neighbours.
bool may_be_wet(const Tick& tick, CellPos corner, std::span<const MaterialId> quenchers) {
  const auto holds = [&](CellPos p) {
    const std::uint8_t* layer = tick.world.chunk(chunk_of(p)).layer(material_plane, within_chunk(p.y));
    return std::ranges::any_of(quenchers, [&](MaterialId id) { return tick.kernels.find(layer, id, id).any(); });
  };
  if (quenchers.empty()) return false;
  const Borders& borders = tick.world.borders();
  for (std::size_t side = 0; side < sides.size(); ++side) {
    const std::optional<ColumnPos> next = borders.beside(column_of(corner), side);
    if (next ? holds(cell_at(*next, 0, corner.y)) : tick.world.materials()[borders.edge(side).material].quenches)
      return true;
  }
  return holds(corner) || holds(corner + up);
}

}  // namespace

Cell ignited(const Materials& materials, Cell cell) {
  if (cell.burn != 0 || materials[cell.material].flammability == 0) return cell;
  cell.burn = burn_stages;
  return at_flame_heat(materials[cell.material], cell);
}

bool can_catch(WorldReader& cells, CellPos pos, Cell cell) {
  const Materials& materials = cells.world().materials();
  if (cell.burn != 0) return false;
  const MaterialId above = cells.material(pos + up);
  const bool submerged = materials.is_liquid(cell.material) && !materials.is_gas(above) && above != outside;
  return !submerged && !is_wet(cells, pos);
}

Fire::Fire(const Materials& materials) {
  for (const MaterialId id : materials.ids()) {
    if (materials[id].quenches) quenchers_.seek(id);
    if (materials[id].flammability > 0) fuels_.seek(id);
  }
}

void Fire::wake_if_burning(const World& world, const ChunkLayers& candidates) {
  const Chunk& chunk = world.chunk(candidates.chunk);
  LayerMask burning = 0;
  for_each_bit(candidates.layers, [&](int y) { burning |= chunk.is_zero(burn_plane, y) ? 0 : bit(y); });
  awake_.add(candidates.chunk, burning);
}

void Fire::notice(const World& world, const Changes& changes) {
  quenchers_.notice(changes);
  fuels_.notice(changes);
  for (const ChunkChange& change : changes.chunks) wake_if_burning(world, {change.chunk, change.layers()});
}

void Fire::step(const Tick& tick) {
  if (awake_.empty()) return;
  const std::vector<ChunkLayers> awake = tick.world.focus().sift(awake_.take());
  const Reach reach(tick.world.wind());
  for (const ChunkLayers& entry : awake) wake_if_burning(tick.world, entry);
  decide_and_write(tick, awake, [&](const ChunkLayers& entry, std::vector<CellWrite>& decided) {
    const Chunk& chunk = tick.world.chunk(entry.chunk);
    Flames flames(tick, reach, decided);
    for_each_bit(entry.layers, [&](int y) {
      if (chunk.is_zero(burn_plane, y)) return;
      const CellPos corner = corner_of(entry.chunk) + CellPos{0, y, 0};
      const bool wet = may_be_wet(tick, corner, quenchers_.placed());
      const Footprint burning = tick.kernels.find(chunk.layer(burn_plane, y), 1, burn_stages);
      const Footprint fed = burning.count() < cells_worth_a_scan ? burning : near_fuel(tick, corner, fuels_.placed());
      flames.burn_layer(corner, burning, fed, wet);
    });
  });
}

}  // namespace cairn::sim
