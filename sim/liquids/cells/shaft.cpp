#include "sim/liquids/cells/shaft.hpp"

#include "sim/liquids/graph/survey.hpp"

namespace cairn::sim::hydro {

void Shaft::open(RunRef run) {
  thread_local std::vector<Cell> cells(tallest_world), before(tallest_world);
  cells_ = cells.data();
  before_ = before.data();
  run_ = run;
  place_ = run.run();
  held_ = static_cast<int>(run[Node::held]);
  is_simple_ = is_simple(run);
  is_alone_ = run[Node::others] == 0 && run[Node::roof] == static_cast<float>(place_.top * full_level);
  low_ = high_ = 0;
}

void Shaft::load(int height) {
  CAIRN_ASSERT(height >= place_.bottom && height < place_.top, "liquid stays within its run");
  const auto read = [&](int each) {
    cells_[each] = before_[each] = column_.at(place_.spot, world_.bounds().low.y + each);
  };
  if (low_ == high_) low_ = high_ = height;
  while (low_ > height) read(--low_);
  while (high_ <= height) read(high_++);
}

void Shaft::close() {
  Extents& extents = run_.tile->extents;
  const auto own_units = [&](Cell cell) { return cell.material == liquid_ ? cell.level : 0; };
  int gained = 0;
  for (int height = low_; height < high_; ++height) {
    if (cells_[height] == before_[height]) continue;
    gained += own_units(cells_[height]) - own_units(before_[height]);
    column_.shift(place_.spot, world_.bounds().low.y + height, cells_[height]);
    extents.is_laden |= (cells_[height].variant | cells_[height].burn | cells_[height].heat) != 0;
    if (!materials_.is_liquid(cells_[height].material)) continue;
    extents.lowest_liquid = std::min(extents.lowest_liquid, height);
    extents.highest_liquid = std::max(extents.highest_liquid, height);
  }
  if (is_simple_) {
    run_[Node::held] = static_cast<float>(held_);
  } else if (is_alone_) {
    int held = std::min(held_, static_cast<int>(run_[Node::held])) / full_level * full_level;
    for (int height = place_.bottom + held / full_level, units = full_level; units == full_level && height < place_.top;
         ++height)
      held += units = own_units(column_.at(place_.spot, world_.bounds().low.y + height));
    run_[Node::falling] += run_[Node::held] + static_cast<float>(gained - held);
    run_[Node::held] = static_cast<float>(held);
    extents.has_falling |= run_[Node::falling] > 0;
    // Where it is jammed matters only to the next step.
    run_.tile->stale.rows.bits |= bit(chunk_index(place_.spot));
  } else {
    read_run(world_, column_, liquid_, run_);
  }
}

int Shaft::resting_to() {
  if (is_simple_) return place_.bottom + (held_ + full_level - 1) / full_level;
  int height = place_.bottom;
  for (MaterialId part_full = air; height < place_.top; ++height) {
    const Cell cell = at(height);
    if (!materials_.is_liquid(cell.material) || cell.material == part_full) break;
    part_full = cell.level < full_level ? cell.material : air;
  }
  return height;
}

int Shaft::top_own() {
  int height = resting_to() - 1;
  while (height >= place_.bottom && at(height).material != liquid_) --height;
  return height;
}

Cell Shaft::top_cell() {
  const int height = top_own();
  return height >= place_.bottom ? at(height) : materials_.cell(liquid_);
}

void Shaft::take(int units) {
  if (units == 0) return;
  int end = resting_to();
  held_ -= units;
  std::uint8_t burn = 0;
  for (int height = end - 1; height >= place_.bottom; --height) {
    if (at(height).material != liquid_) continue;
    // Fire stays on the surface as that sinks.
    if (at(height).burn == 0) at(height).burn = burn;
    burn = at(height).burn;
    const int taken = std::min<int>(units, at(height).level);
    units -= taken;
    at(height) = at(height).holding(at(height).level - taken);
    if (at(height).material != air) break;
    std::rotate(&cells_[height], &cells_[height + 1], &cells_[end--]);
  }
  CAIRN_ASSERT(units == 0, "no more leaves a run than rests in it");
}

bool Shaft::is_under(MaterialId id) const {
  return materials_.is_liquid(id) && std::pair(materials_[id].rank, id) > std::pair(materials_[liquid_].rank, liquid_);
}

void Shaft::add(int units, Cell like) {
  if (units == 0) return;
  const int own = top_own();
  int height = own >= place_.bottom ? own : resting_to();
  while (own < place_.bottom && height > place_.bottom && !is_under(at(height - 1).material)) --height;
  const bool was_simple = is_simple_;
  const std::uint8_t burn = own >= place_.bottom ? std::exchange(at(own).burn, 0) : 0;
  const std::uint8_t brought = std::exchange(like.burn, 0);
  drop(height, units, like);
  is_simple_ = was_simple;
  held_ += units;
  // Fire stays on the surface as that rises, and comes along to where there was none of the liquid.
  if (const std::uint8_t now = own >= place_.bottom ? burn : brought; now != 0) {
    if (const int top = top_own(); top >= place_.bottom) at(top).burn = now;
  }
}

void Shaft::drop(int height, int units, Cell like) {
  is_simple_ = false;
  for (height = std::max<int>(height, place_.bottom); units > 0 && height < place_.top; ++height) {
    // To lift a heavier liquid would let the two pump each other round for ever.
    if (is_under(at(height).material)) continue;
    if (at(height).material == liquid_ || make_room(height)) units = top_up(height, units, like);
  }
  for (height = place_.top - 1; units > 0; --height) {
    if (materials_.is_gas(at(height).material)) displace(height);
    if (at(height).material == air || at(height).material == liquid_) units = top_up(height, units, like);
  }
}

/// Lifts what is in a cell and above it, as far as the first air. Failing that, the first gas must leave.
bool Shaft::make_room(int height) {
  int first_gas = -1, free = height;
  for (; free < place_.top && at(free).material != air; ++free) {
    if (first_gas < 0 && materials_.is_gas(at(free).material)) first_gas = free;
  }
  if (free == place_.top && first_gas < 0) return false;
  if (free == place_.top) displace(free = first_gas);
  std::rotate(&cells_[height], &cells_[free], &cells_[free + 1]);
  return true;
}

void Shaft::displace(int height) {
  if (at(height).material == air) return;
  displaced_.push_back(
      {cell_at(column_.pos(), place_.spot, world_.bounds().low.y + height), std::exchange(at(height), {})});
}

int Shaft::top_up(int height, int units, Cell like) {
  Cell& cell = at(height);
  if (cell.material == air) cell = {liquid_, 0, like.variant, like.burn, like.heat};
  const int added = std::min(units, full_level - cell.level);
  cell.level += added;
  cell.heat = blended(cell.heat, like.heat, added, cell.level);
  return units - added;
}

}  // namespace cairn::sim::hydro
