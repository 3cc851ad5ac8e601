// Each burning layer is judged in passes: what is wet goes out, flames reach for fuel, smoke rises, and what is due
// burns down a stage. A flame picks one of the 26 neighbours from a weighted table, so its cost does not depend on how
// many could catch. Scans of whole layers first rule out the cells that have no water or no unlit fuel near, which in a
// large fire is nearly all.
#include "sim/heat/fire.hpp"

#include <cstdlib>

#include "sim/grid/corners.hpp"
#include "sim/heat/burn_clock.hpp"

namespace cairn::sim {
namespace {

constexpr Odds smoke_odds = certain / 24;
constexpr int cells_worth_a_scan = 32;
constexpr std::uint8_t puff_level = 48;
/// A thinner film never drains away, and would protect for ever what stands in it.
constexpr int least_quenching_level = 8;

/// Where flames reach to.
struct FlameSteps {
  /// The 26 neighbours, each repeated in proportion to how often a flame reaches for it. Weighing them by nearness
  /// makes the front round, by height makes fire climb, and by the wind makes it lean.
  std::vector<CellPos> steps;
  /// Wind adds flames as well as turning them.
  Fixed vigour;

  explicit FlameSteps(Wind wind) {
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

/// Cells of one layer that burn down by a stage, and are not used up by it. Most of a fire's writes are these.
struct Smouldering {
  CellPos corner;
  Footprint cells;
};

void smoulder(const Materials& materials, Column& column, const Smouldering& layer) {
  Chunk& chunk = column.writable_chunk(chunk_index(layer.corner.y));
  const int y = within_chunk(layer.corner.y);
  std::uint8_t* burns = chunk.writable_layer(burn_plane, y);
  std::uint8_t* low = chunk.writable_layer(low_heat_plane, y);
  std::uint8_t* high = chunk.writable_layer(high_heat_plane, y);
  const std::uint8_t* ids = chunk.layer(material_plane, y);
  const std::uint8_t* levels = chunk.layer(level_plane, y);
  Footprint charring;
  bool warm = false;
  layer.cells.for_each_spot([&](int spot) {
    const Cell cell = at_flame_heat(materials[ids[spot]],
                                    Cell::unpack(ids[spot], levels[spot], 0, 0, heat_from(low[spot], high[spot])));
    low[spot] = cell.field(low_heat_plane);
    high[spot] = cell.field(high_heat_plane);
    warm |= cell.heat != 0;
    charring.add_if(spot, --burns[spot] == charred_stage && is_solid(cell.material) && !cell.is_unanalysed());
  });
  column.note_changed(layer.corner.y, layer.cells, warm);
  if (charring.any()) column.note_weights({charring, {}, layer.corner.y, layer.corner.y});
}

/// Decides what the burning cells of one layer do. Each kind of thing is a pass of its own over the few cells that do
/// it, since a choice for each cell cannot be predicted. Writes of different passes never meet in one cell.
class Flames {
 public:
  Flames(const Tick& tick, const FlameSteps& reach, const BurnClock& clock, CellPos corner,
         std::vector<CellWrite>& writes)
      : materials_(tick.world.materials()),
        reach_(reach),
        clock_(clock),
        cells_(tick.world),
        chance_(tick.chance(Chance::Use::fire)),
        writes_(writes),
        corner_(corner),
        chunk_(tick.world.chunk(chunk_of(corner))),
        own_(Box::of(chunk_of(corner)).clipped(tick.world.bounds())) {
    for (int i = 0; i < 3; ++i) {
      const CellPos layer = corner + CellPos{0, i - 1, 0};
      const Chunk& chunk = tick.world.chunk(chunk_of(layer));
      around_[i] = {chunk.layer(material_plane, within_chunk(layer.y)), chunk.layer(burn_plane, within_chunk(layer.y))};
    }
  }

  /// Puts out the cells that are wet, and takes them from those that are burning.
  void quench(Footprint& burning) {
    Footprint(burning).for_each_spot([&](int spot) {
      if (!is_wet(cells_, pos_of(spot))) return;
      const Cell cell = cell_of(spot);
      const Heat heat = materials_[cell.material].keeps_heat ? cell.heat : std::min<Heat>(cell.heat, 0);
      writes_.push_back({pos_of(spot), cell, {cell.material, cell.level, cell.variant, 0, heat, cell.state}});
      burning.remove(spot);
    });
  }

  void spread(const Footprint& fed) {
    fed.for_each_spot([&](int spot) {
      const CellPos pos = pos_of(spot);
      const Fixed flames = materials_[around_[1].materials[spot]].flames * reach_.vigour >> fixed_bits;
      const auto fraction = static_cast<Odds>(flames & (fixed_one - 1));
      const Fixed count =
          (flames >> fixed_bits) + (fraction != 0 && roll_for(pos, Draw::flames).passes(fraction) ? 1 : 0);
      for (int flame = 1; flame <= count; ++flame) reach_out(pos, chance_.at(pos, flame));
    });
  }

  /// For cells that have air above them.
  void give_smoke(const Footprint& open) {
    open.where([&](int spot) { return roll_for(pos_of(spot), Draw::smoke).passes(smoke_odds); })
        .for_each_spot([&](int spot) {
          const Cell cell = cell_of(spot);
          const MaterialId smoke = materials_[cell.material].smoke;
          if (smoke == air) return;
          const Cell above = cells_.at(pos_of(spot) + up);
          writes_.push_back({pos_of(spot) + up, above, materials_.changed(above, smoke).holding(puff_of(cell))});
        });
  }

  /// Returns the cells that only smoulder, for which it writes nothing.
  Footprint burn_down(const Footprint& burning) {
    const Layer& own = around_[1];
    Footprint due = clock_.due_among(burning, chunk_, corner_);
    const Footprint smouldering = due.where(
        [&](int spot) { return (materials_[own.materials[spot]].burn_ticks >= burn_stages) & (own.burns[spot] > 1); });
    (due -= smouldering).for_each_spot([&](int spot) { burn_down(pos_of(spot), cell_of(spot)); });
    return smouldering;
  }

 private:
  struct Layer {
    const std::uint8_t *materials = nullptr, *burns = nullptr;
  };
  /// What each draw of a burning cell's own roll decides.
  enum class Draw : std::uint8_t { flames, smoke, remains };

  [[nodiscard]] CellPos pos_of(int spot) const { return cell_at(column_of(corner_), spot, corner_.y); }
  [[nodiscard]] Cell cell_of(int spot) const { return chunk_.at(spot, within_chunk(corner_.y)); }
  [[nodiscard]] Roll roll_for(CellPos pos, Draw draw) const { return chance_.at(pos).after(static_cast<int>(draw)); }

  /// A film of fuel gives little smoke.
  [[nodiscard]] int puff_of(Cell cell) const {
    return materials_.is_fluid(cell.material) ? std::min(cell.level, puff_level) : puff_level;
  }

  void burn_down(CellPos pos, Cell cell) {
    const Material& material = materials_[cell.material];
    const int stages = clock_.stages_due(pos, cell);
    Cell after = at_flame_heat(material, cell);
    after.burn = static_cast<std::uint8_t>(cell.burn - stages);
    if (material.flammability == 0) {
      after.burn = 0;  // It was amended while it burned.
    } else if (stages >= cell.burn) {
      const Cell smoke = materials_.cell(material.smoke).holding(material.smoke == air ? 0 : puff_of(cell));
      after = roll_for(pos, Draw::remains).passes(material.remains) ? materials_.cell(material.burns_into) : smoke;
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
      const Odds unlit = layer.burns[spot] == 0 ? ~Odds{0} : 0;
      if (!roll.passes(materials_[layer.materials[spot]].flammability & unlit)) return;
    } else {
      pos = cells_.world().borders().fold(pos);
      if (!roll.passes(materials_[cells_.material(pos)].flammability)) return;
    }
    const Cell cell = cells_.at(pos);
    if (can_catch(cells_, pos, cell) && has_way(from, step, materials_[cell.material].flammability))
      writes_.push_back({pos, cell, ignited(materials_, cell)});
  }

  /// A flame gets round a corner through fluid, through fire, or through fuel that it would have lit as readily.
  bool has_way(CellPos from, CellPos step, Odds flammability) {
    const auto lets_by = [&](CellPos pos) {
      const Cell cell = cells_.across(pos);
      return materials_.is_fluid(cell.material) || cell.burn != 0 ||
             (materials_[cell.material].flammability >= flammability && can_catch(cells_, pos, cell));
    };
    bool has_corner = false, is_open = false;
    for_each_way_round(from, step, [&](CellPos first, CellPos second) {
      has_corner = true;
      is_open = is_open || (lets_by(first) && (second == first || lets_by(second)));
    });
    return is_open || !has_corner;
  }

  const Materials& materials_;
  const FlameSteps& reach_;
  const BurnClock& clock_;
  WorldReader cells_;
  Chance chance_;
  std::vector<CellWrite>& writes_;
  CellPos corner_;
  const Chunk& chunk_;
  Box own_;
  std::array<Layer, 3> around_;  ///< From the one under the layer that burns.
};

/// The spots that have fuel which is not yet alight, in a layer or the one above or below it.
Footprint unlit_fuel(const Tick& tick, CellPos corner, std::span<const MaterialId> fuels) {
  Footprint fuel;
  for (const CellPos layer : {corner - up, corner, corner + up}) {
    const Chunk& chunk = tick.world.chunk(chunk_of(layer));
    Footprint unlit;
    for (const MaterialId id : fuels)
      unlit |= tick.kernels.find(chunk.layer(material_plane, within_chunk(layer.y)), id, id);
    if (unlit.any()) fuel |= unlit &= tick.kernels.find(chunk.layer(burn_plane, within_chunk(layer.y)), 0, 0);
  }
  return fuel;
}

/// At least the cells of a layer whose flames could reach something that is not yet alight. In a large fire few can.
Footprint near_fuel(const Tick& tick, CellPos corner, std::span<const MaterialId> fuels) {
  const Box own = Box::of(chunk_of(corner)).clipped(tick.world.bounds());
  Footprint fuel = unlit_fuel(tick, corner, fuels);
  for (std::uint32_t& row : fuel.rows) row |= row << 1 | row >> 1;
  Footprint near = fuel;
  for (int z = 0; z < chunk_edge; ++z)
    near.rows[z] |= fuel.rows[std::max(z - 1, 0)] | fuel.rows[std::min(z + 1, chunk_last)];
  for (std::size_t side = 0; side < sides.size(); ++side) {
    const std::optional<ColumnPos> next = tick.world.borders().beside(column_of(corner), side);
    const bool is_fed = next && unlit_fuel(tick, cell_at(*next, 0, corner.y), fuels).any();
    // A corner reaches into a third column.
    const Box rim = own.side(sides[side]);
    near |= Footprint::of(is_fed ? rim : rim.side(sides[(side + 1) % sides.size()]));
  }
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
  if (cell.burn != 0 || materials[cell.material].flammability == 0 || cell.is_filler()) return cell;
  cell.burn = burn_stages;
  return at_flame_heat(materials[cell.material], cell);
}

bool can_catch(WorldReader& cells, CellPos pos, Cell cell) {
  const Materials& materials = cells.world().materials();
  if (cell.burn != 0 || cell.is_filler()) return false;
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
  awake_.add(candidates.chunk, candidates.layers & world.chunk(candidates.chunk).nonzero_layers(burn_plane));
}

void Fire::notice(const World& world, const Changes& changes) {
  quenchers_.notice(changes);
  fuels_.notice(changes);
  for (const ChunkChange& change : changes.chunks) {
    if ((change.layers() & change.burning) != 0) wake_if_burning(world, {change.chunk, change.layers()});
  }
}

void Fire::step(const Tick& tick) {
  if (awake_.empty()) return;
  const std::vector<ChunkLayers> awake = tick.world.focus().sift(awake_.take());
  const FlameSteps reach(tick.world.wind());
  for (const ChunkLayers& entry : awake) wake_if_burning(tick.world, entry);
  const BurnClock clock(tick);
  std::vector<std::vector<Smouldering>> smouldering(awake.size());
  decide_and_write(tick, awake, [&](const ChunkLayers& entry, std::vector<CellWrite>& decided) {
    const Chunk& chunk = tick.world.chunk(entry.chunk);
    for_each_bit(entry.layers, [&](int y) {
      if (chunk.is_zero(burn_plane, y)) return;
      const CellPos corner = corner_of(entry.chunk) + CellPos{0, y, 0};
      Flames flames(tick, reach, clock, corner, decided);
      Footprint burning = tick.kernels.find(chunk.layer(burn_plane, y), 1, burn_stages);
      if (may_be_wet(tick, corner, quenchers_.placed())) flames.quench(burning);
      flames.spread(burning.count() < cells_worth_a_scan ? burning
                                                         : near_fuel(tick, corner, fuels_.placed()) &= burning);
      if (corner.y < tick.world.bounds().high.y) {
        const std::uint8_t* above = tick.world.chunk(chunk_of(corner + up)).layer(material_plane, within_chunk(y + 1));
        flames.give_smoke(tick.kernels.find(above, air, air) &= burning);
      }
      if (const Footprint cells = flames.burn_down(burning); cells.any())
        smouldering[&entry - awake.data()].push_back({corner, cells});
    });
  });
  std::erase_if(smouldering, [](const auto& layers) { return layers.empty(); });
  constexpr std::size_t chunks_worth_sharing = 8;
  write_by_column(
      tick.world, tick.workers, std::span<const std::vector<Smouldering>>(smouldering),
      [](const std::vector<Smouldering>& layers) { return layers.front().corner; },
      [&](Column& column, const std::vector<Smouldering>& layers) {
        for (const Smouldering& layer : layers) smoulder(tick.world.materials(), column, layer);
      },
      chunks_worth_sharing);
}

}  // namespace cairn::sim
