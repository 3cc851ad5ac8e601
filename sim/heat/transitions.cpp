// For each material that can change, scans of a layer find the cells that are beyond one of its temperatures, or near
// enough to something hot to be lit across a gap. Only those are judged, all on the same state, and the writes follow.
// A part-full cell of liquid that sets must first draw the rest of its units from its neighbours; those writes come
// last, one by one, since two may want the same units.
#include "sim/heat/transitions.hpp"

#include "sim/heat/conduction.hpp"
#include "sim/heat/fire.hpp"

namespace cairn::sim {
namespace {

/// Where a liquid draws from to fill its cell before it freezes.
constexpr auto sources = std::span(faces).first<5>();

/// Heat radiates across this many cells of gas, in a straight line.
constexpr int widest_gap = 2;

/// How hot a cell must be to light something across a gap. Its heat falls off with the distance.
Heat ignition_across(int gap, Heat ignition) {
  return static_cast<Heat>(std::clamp<int>((gap + 1) * ignition, ignition, INT16_MAX));
}

Heat hottest_stable(const Material& material) { return std::min(material.hotter.point, material.ignition); }

bool is_stable_at_ambient(const Material& material) {
  return material.colder.point <= 0 && hottest_stable(material) >= 0;
}

/// Whether it must fill its cell first, so that a block stands for exactly one full cell.
bool must_gather(const Materials& materials, Cell cell, MaterialId into) {
  return materials.is_fluid(cell.material) && !materials.is_fluid(into) && cell.level < full_level &&
         !materials[cell.material].crusts;
}

/// The distinct cells that hold the same fluid, and can be drawn from.
std::vector<CellPos> donors(WorldReader& cells, CellPos pos, Cell cell) {
  std::vector<CellPos> found;
  int units = cell.level;
  for (const CellPos step : sources) {
    const CellPos from = cells.world().borders().fold(pos + step);
    if (from == pos || cells.material(from) != cell.material || std::ranges::count(found, from) > 0) continue;
    found.push_back(from);
    units += cells.at(from).level;
    if (units >= full_level) return found;
  }
  return {};
}

class Judge {
 public:
  Judge(const Tick& tick, std::vector<CellWrite>& writes)
      : materials_(tick.world.materials()),
        cells_(tick.world),
        chance_(tick.chance(Chance::Use::transition)),
        writes_(writes) {}

  /// For a cell that may be beyond one of its temperatures. Returns whether it could change at some roll.
  bool judge(CellPos pos, Cell cell) {
    const Material& material = materials_[cell.material];
    Roll roll = chance_.at(pos);
    const bool may_catch = material.ignition != INT16_MAX && cell.burn == 0 &&
                           (cell.heat > material.ignition || faces_ember(pos, material)) &&
                           can_catch(cells_, pos, cell);
    if (may_catch && roll.passes(material.kindling * ThermalSystem::ticks_per_step)) {
      writes_.push_back({pos, cell, ignited(materials_, cell)});
      return true;
    }
    return change(pos, cell, roll) || may_catch;
  }

 private:
  /// Flames and the air about them are left out: they light things by the rule of fire. So is a block that may have no
  /// more than a flame's heat in it, or a fire would pass through a wall.
  bool lights(Cell cell, int gap, const Material& fuel) const {
    const Material& material = materials_[cell.material];
    const bool is_warmed = !materials_.is_fluid(cell.material) && material.heat <= 0 && material.flammability == 0;
    return cell.burn == 0 && cell.heat > ignition_across(gap, fuel.ignition) &&
           !(is_warmed && cell.heat <= fuel.flame_heat);
  }

  bool faces_ember(CellPos pos, const Material& fuel) {
    const Borders& borders = cells_.world().borders();
    return std::ranges::any_of(faces, [&](CellPos step) {
      CellPos at = pos;
      for (int gap = 0, crossings = 0; gap <= widest_gap; ++gap) {
        const ColumnPos left = column_of(borders.fold(at));
        at = at + step;
        // A change wakes only the columns beside its own, and one at a wrapping edge may be narrower than a gap.
        if (column_of(borders.fold(at)) != left && ++crossings > 1) return false;
        const Cell met = cells_.across(at);
        if (!materials_.is_gas(met.material)) return lights(met, gap, fuel);
      }
      return false;
    });
  }

  /// So that a pond freezes from the top down.
  bool can_shed_heat(CellPos pos, Cell cell, MaterialId into) {
    return std::ranges::any_of(faces, [&](CellPos step) {
      const Cell beside = cells_.across(pos + step);
      return materials_.is_gas(beside.material) || beside.material == into ||
             (beside.material != cell.material && beside.material != outside && beside.heat < cell.heat);
    });
  }

  bool change(CellPos pos, Cell cell, Roll& roll) {
    const Material& material = materials_[cell.material];
    const bool hot = cell.heat > material.hotter.point;
    if (cell.is_filler() || (!hot && cell.heat >= material.colder.point)) return false;
    const MaterialId into = (hot ? material.hotter : material.colder).into;
    const bool sets = materials_.is_fluid(cell.material) && is_solid(into);
    if (sets && !(can_shed_heat(pos, cell, into) && has_hold(pos))) return false;
    if (must_gather(materials_, cell, into) && donors(cells_, pos, cell).empty()) return false;
    if (!roll.passes(material.change * ThermalSystem::ticks_per_step)) return true;
    writes_.push_back({pos, cell, materials_.changed(cell, into, roll)});
    return true;
  }

  /// A solid grows only from a block or the floor. In open water it would sink as soon as it formed.
  bool has_hold(CellPos pos) {
    if (!materials_.is_fluid(cells_.material(pos - up)) && !cells_.at(pos - up).stands_in()) return true;
    return std::ranges::any_of(std::span(faces).subspan(1), [&](CellPos step) {
      const Cell beside = cells_.at(pos + step);
      return is_solid(beside.material) && beside.material != outside && !beside.stands_in();
    });
  }

  const Materials& materials_;
  WorldReader cells_;
  Chance chance_;
  std::vector<CellWrite>& writes_;
};

/// The cells of a layer that are hotter than this, and can light things. See Judge::faces_ember.
Footprint embers(const Tick& tick, CellPos in_layer, Heat ignition) {
  const Chunk& chunk = tick.world.chunk(chunk_of(in_layer));
  const int y = within_chunk(in_layer.y);
  if (chunk.is_ambient(y) && ignition >= 0) return {};
  Footprint found = tick.kernels.find_beyond(chunk, heat_planes, y, INT16_MIN, ignition);
  if (!found.any()) return found;
  found &= tick.kernels.find(chunk.layer(burn_plane, y), 0, 0);
  found &= tick.kernels.find(chunk.layer(material_plane, y), tick.world.materials().first_liquid(), outside);
  return found;
}

/// At least those cells of a layer that face an ember.
Footprint near_embers(const Tick& tick, CellPos corner, Heat ignition) {
  const Borders& borders = tick.world.borders();
  Footprint near = embers(tick, corner, ignition);
  for (int gap = 0; gap <= widest_gap && near.any(); ++gap) near = near.grown();
  for (int gap = 0; gap <= widest_gap; ++gap) {
    for (const int rise : {gap + 1, -gap - 1})
      near |= embers(tick, corner + CellPos{0, rise, 0}, ignition_across(gap, ignition));
  }
  const Box own = Box::of(chunk_of(corner)).clipped(borders.bounds());
  for (std::size_t side = 0; side < sides.size(); ++side) {
    const std::optional<ColumnPos> next = borders.beside(column_of(corner), side);
    const bool hot = next ? embers(tick, cell_at(*next, 0, corner.y), ignition).any()
                          : tick.world.materials()[borders.edge(side).material].heat > ignition;
    if (hot) near |= Footprint::of(own.side(sides[side]).grown(widest_gap).clipped(own));
  }
  return near;
}

/// Returns whether any cell of the layer could change at some roll.
bool judge_layer(const Tick& tick, CellPos corner, MaterialId id, Judge& judge) {
  const Material& material = tick.world.materials()[id];
  const Chunk& chunk = tick.world.chunk(chunk_of(corner));
  const int y = within_chunk(corner.y);
  const bool may_burn = material.ignition != INT16_MAX;
  if (!may_burn && chunk.is_ambient(y) && is_stable_at_ambient(material)) return false;
  Footprint cells = tick.kernels.find(chunk.layer(material_plane, y), id, id);
  const bool only_burns = material.hotter.point == INT16_MAX && material.colder.point == INT16_MIN;
  if (only_burns && cells.any()) cells &= tick.kernels.find(chunk.layer(burn_plane, y), 0, 0);
  if (!cells.any()) return false;
  Footprint affected = tick.kernels.find_beyond(chunk, heat_planes, y, material.colder.point, hottest_stable(material));
  if (may_burn) affected |= near_embers(tick, corner, material.ignition);
  cells &= affected;
  bool busy = false;
  cells.for_each_spot(
      [&](int spot) { busy |= judge.judge(cell_at(column_of(corner), spot, corner.y), chunk.at(spot, y)); });
  return busy;
}

/// The cells may have changed since the write was decided on, so it looks again.
void gather_and_set(World& world, const CellWrite& write) {
  WorldReader cells(world);
  const Cell cell = cells.at(write.pos);
  if (cell.material != write.before.material) return;
  const std::vector<CellPos> from = donors(cells, write.pos, cell);
  if (from.empty()) return;
  int lacking = full_level - cell.level;
  for (const CellPos pos : from) {
    const Cell donor = cells.at(pos);
    const int drawn = std::min<int>(lacking, donor.level);
    world.set(pos, donor.holding(donor.level - drawn));
    lacking -= drawn;
  }
  world.set(write.pos, write.after);
}

}  // namespace

Transitions::Transitions(const Materials& materials) : tables_(materials) {
  for (const MaterialId id : materials.ids()) {
    if (hottest_stable(materials[id]) != INT16_MAX || materials[id].colder.point != INT16_MIN) changeable_.seek(id);
  }
}

void Transitions::notice(const World& world, const Changes& changes) {
  changeable_.notice(changes);
  ever_warm_ |= changes.warm;
  const auto may_change = [&](MaterialId id) { return ever_warm_ || !is_stable_at_ambient(world.materials()[id]); };
  if (std::ranges::any_of(changeable_.placed(), may_change)) add_changes(changes);
}

void Transitions::step(const Tick& tick) {
  const Materials& materials = tick.world.materials();
  std::vector<ChunkLayers> awake = take_awake(tick, widest_gap);
  auto writes = tick.workers.gather_batches<CellWrite>(std::span(awake), 2, [&](auto batch, auto& decided) {
    Judge judge(tick, decided);
    for (ChunkLayers& entry : batch) {
      const LayerMask near_heat = layers_near_values(tick.world, entry.chunk, tables_, widest_gap + 1);
      for_each_bit(std::exchange(entry.layers, 0), [&](int y) {
        for (const MaterialId id : changeable_.placed()) {
          if ((near_heat & bit(y)) == 0 && is_stable_at_ambient(materials[id])) continue;
          if (judge_layer(tick, corner_of(entry.chunk) + CellPos{0, y, 0}, id, judge)) entry.layers |= bit(y);
        }
      });
    }
  });
  for (const ChunkLayers& entry : awake) keep_awake(entry.chunk, entry.layers);

  const auto gathering = std::stable_partition(writes.begin(), writes.end(), [&](const CellWrite& write) {
    return !must_gather(materials, write.before, write.after.material);
  });
  apply_writes(tick.world, std::span<const CellWrite>(writes.begin(), gathering), tick.workers);
  std::for_each(gathering, writes.end(), [&](const CellWrite& write) { gather_and_set(tick.world, write); });
}

}  // namespace cairn::sim
