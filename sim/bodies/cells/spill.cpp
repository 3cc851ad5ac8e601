// Liquid cannot be squeezed, so what a body displaces raises the surface at once. A search goes outward through the
// liquid, one upright stretch at a time, until it has enough open surface to take the amount as a low wave.
#include "sim/bodies/cells/spill.hpp"

#include "sim/grid/cell_map.hpp"

namespace cairn::sim::rigid {
namespace {

/// The height of the wave, where there is room for it to be so low.
constexpr int wave_units = 96;
constexpr std::size_t fewest_surfaces = 8, least_steps = 8192, steps_per_seed = 16;

/// Calls `change(surface, share)` round and round, until `left()` is 0 or no longer falls.
template <class Left, class Change>
void share_out(std::vector<CellPos> surfaces, Left left, Change change) {
  for (std::int64_t before = INT64_MAX; !surfaces.empty() && left() > 0 && left() < before;) {
    before = left();
    const std::int64_t share = std::min<std::int64_t>((before - 1) / std::ssize(surfaces) + 1, full_level);
    for (CellPos& surface : surfaces) change(surface, static_cast<int>(std::min(share, left())));
  }
}

}  // namespace

void Spill::Amount::add(Cell fluid, int more) {
  if (units == 0) like = fluid;
  units += more;
  heat += std::int64_t{fluid.heat} * more;
}

Cell Spill::Amount::take(int fewer) {
  Cell taken = like.holding(fewer);
  taken.heat = static_cast<Heat>(heat / units);
  units -= fewer;
  heat -= std::int64_t{taken.heat} * fewer;
  return taken;
}

void Spill::add(CellPos from, Cell fluid) {
  if (fluid.material == air || fluid.level == 0) return;
  Amount& amount = amounts_[fluid.material];
  amount.add(fluid, fluid.level);
  amount.sources.push_back(from);
}

void Spill::hand_to(Spill& other) {
  for (auto& [id, amount] : amounts_) {
    while (amount.units > 0) {
      other.add(amount.sources.back(), amount.take(static_cast<int>(std::min<std::int64_t>(amount.units, full_level))));
      amount.sources.pop_back();
    }
  }
}

void Spill::write(CellPos pos, Cell cell) {
  const bool is_new = cells_.column(column_of(pos)) == nullptr;
  world_.shift(pos, cell);
  if (is_new) cells_.forget();
}

int Spill::pour_into(CellPos pos, int level, Amount& amount) {
  const Cell there = cells_.at(pos);
  const int units = static_cast<int>(std::min<std::int64_t>(amount.units, level - there.level));
  if (units <= 0 || (there.material != air && there.material != amount.like.material)) return 0;
  const Cell poured = amount.take(units);
  Cell filled = (there.material == air ? poured : there).holding(there.level + units);
  filled.heat = blended(filled.heat, poured.heat, units, filled.level);
  write(pos, filled);
  return units;
}

void Spill::pour_into(CellPos pos, int level) {
  for (auto& [id, amount] : amounts_) pour_into(pos, level, amount);
}

std::vector<CellPos> Spill::surfaces_near(std::span<const CellPos> seeds, std::int64_t units) {
  const Materials& materials = world_.materials();
  const auto is_liquid = [&](CellPos pos) { return materials.is_liquid(cells_.material(pos)) && !dry_.has(pos); };
  CellMap<bool> seen;
  std::vector<CellPos> entries, surfaces;
  const auto enter = [&](CellPos pos) {
    if (is_liquid(pos) && !std::exchange(seen[pos], true)) entries.push_back(pos);
  };
  for (const CellPos seed : seeds) {
    for (const CellPos face : faces) enter(seed + face);
  }
  const std::size_t wanted = std::max<std::size_t>(fewest_surfaces, units / wave_units), first_entries = entries.size();
  const std::size_t steps = least_steps + steps_per_seed * seeds.size();
  // All that is beside the seeds has its share, or the wave would be on one side.
  for (std::size_t next = 0;
       next < std::min(entries.size(), steps) && (next < first_entries || surfaces.size() < wanted); ++next) {
    const CellPos entry = entries[next];
    for (const CellPos side : sides) enter(entry + side);
    CellPos top = entry;
    while (is_liquid(top + up) && !std::exchange(seen[top + up], true)) ++top.y;
    if (is_liquid(top + up)) continue;
    if (cells_.at(top).level < full_level || (materials.is_gas(cells_.material(top + up)) && !dry_.has(top + up)))
      surfaces.push_back(top);
    for (const CellPos side : sides)
      enter(materials.is_gas(cells_.material(top + side)) ? top + side - up : top + side);
  }
  return surfaces;
}

void Spill::raise(CellPos& surface, int units, Amount& amount) {
  for (; units > 0 && world_.materials().is_fluid(cells_.material(surface)) && !dry_.has(surface); ++surface.y) {
    units -= pour_into(surface, std::min<int>(full_level, cells_.at(surface).level + units), amount);
    if (units == 0) return;
  }
}

void Spill::lower(CellPos& surface, int units, Amount& amount) {
  while (units > 0 && cells_.material(surface) == amount.like.material) {
    const Cell there = cells_.at(surface);
    const int drawn = std::min<int>(units, there.level);
    amount.add(there, drawn);
    write(surface, there.holding(there.level - drawn));
    units -= drawn;
    if (drawn == there.level) --surface.y;
  }
}

void Spill::fill(std::span<const PlacedCell> wants) {
  std::map<MaterialId, std::vector<PlacedCell>> by_liquid;
  for (const PlacedCell& want : wants) by_liquid[want.cell.material].push_back(want);
  for (auto& [id, own] : by_liquid) {
    Amount& amount = amounts_.try_emplace(id, Amount{own.front().cell}).first->second;
    std::int64_t needed = 0;
    std::vector<CellPos> places;
    places.reserve(own.size());
    for (const auto& [pos, cell] : own) {
      needed += cell.level;
      places.push_back(pos);
    }
    if (needed > amount.units) {
      share_out(
          surfaces_near(places, needed - amount.units), [&] { return needed - amount.units; },
          [&](CellPos& surface, int units) { lower(surface, units, amount); });
    }
    std::ranges::stable_sort(own, {}, [](const PlacedCell& want) { return want.pos.y; });
    for (const auto& [pos, cell] : own) pour_into(pos, cell.level, amount);
  }
}

std::vector<PlacedCell> Spill::finish() {
  std::vector<PlacedCell> homeless;
  for (auto& entry : std::exchange(amounts_, {})) {
    Amount& amount = entry.second;
    const auto spread_over = [&](std::vector<CellPos> surfaces) {
      share_out(
          std::move(surfaces), [&] { return amount.units; },
          [&](CellPos& surface, int units) { raise(surface, units, amount); });
    };
    if (amount.units > 0 && world_.materials().is_liquid(entry.first))
      spread_over(surfaces_near(amount.sources, amount.units));
    if (amount.units == 0) continue;
    std::vector<CellPos> open;
    for (const CellPos source : amount.sources) {
      for (const CellPos face : faces) {
        if (world_.materials().is_gas(cells_.material(source + face))) open.push_back(source + face);
      }
    }
    spread_over(std::move(open));
    for (; amount.units > 0; amount.sources.pop_back())
      homeless.push_back(
          {amount.sources.back(), amount.take(static_cast<int>(std::min<std::int64_t>(amount.units, full_level)))});
  }
  return homeless;
}

}  // namespace cairn::sim::rigid
