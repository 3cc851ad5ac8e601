#include "sim/liquids/currents.hpp"

namespace cairn::sim {
namespace {

/// The slope of a surface that is further up than this pushes nothing.
constexpr int deepest_push = 16;
/// A pair of cells halves its difference every other tick.
constexpr double share_per_tick = 0.25;

void add(Velocity& velocity, CellPos step, double speed) {
  velocity = {velocity.x + step.x * speed, velocity.y + step.y * speed, velocity.z + step.z * speed};
}

/// The units of a fluid from this cell up to its free surface. None if it has no such surface within reach.
std::optional<int> depth_at(WorldReader& cells, CellPos pos, MaterialId fluid) {
  const Materials& materials = cells.world().materials();
  int units = 0;
  for (int height = 0; height < deepest_push; ++height, pos = pos + up) {
    const Cell cell = cells.across(pos);
    if (cell.material != fluid) {
      const bool free = height > 0 ? materials.is_fluid(cell.material) : cell.material == air;
      return free ? std::optional(units) : std::nullopt;
    }
    units += cell.level;
    if (cell.level < full_level || materials.is_gas(fluid)) return units;
  }
  return std::nullopt;
}

void add_rise_or_fall(WorldReader& cells, CellPos pos, Cell cell, Velocity& velocity) {
  const Materials& materials = cells.world().materials();
  const int rank = materials[cell.material].rank;
  const bool light = rank < materials[air].rank;
  const auto has_room = [&](Cell other) { return other.material == cell.material && other.level < full_level; };
  const Cell below = cells.at(pos - up);
  const Cell above = cells.at(pos + up);
  if ((materials.is_fluid(below.material) && materials[below.material].rank < rank) || (!light && has_room(below))) {
    velocity.y -= 1;
  }
  if (materials[above.material].rank > rank || (light && has_room(above))) velocity.y += 0.5;
}

void add_slope(WorldReader& cells, CellPos pos, MaterialId fluid, Velocity& velocity) {
  const Materials& materials = cells.world().materials();
  const std::optional<int> own = depth_at(cells, pos, fluid);
  if (!own) return;
  // A resting liquid may differ by one unit in each of two layers.
  const int least = least_step(materials, fluid) + (materials.is_liquid(fluid) ? 1 : 0);
  const double pace = share_per_tick * materials[fluid].fluidity / certain;
  for (const CellPos side : sides) {
    const std::optional<int> other = depth_at(cells, pos + side, fluid);
    if (other && std::abs(*own - *other) >= least) add(velocity, side, pace * (*own - *other) / std::max(*own, *other));
  }
}

}  // namespace

Currents::Trace Currents::trace(const Transfer& transfer, Move move) const {
  WorldReader cells(world_);
  Trace found;
  std::vector<CellPos> front = transfer.ends[move];
  for (const CellPos pos : front) found.steps[pos] = 1;
  std::size_t traced = front.size();
  while (!front.empty() && traced < most_traced_cells) {
    found.cells_at_step.push_back(static_cast<int>(front.size()));
    const auto step = static_cast<std::int16_t>(found.cells_at_step.size() + 1);
    for (const CellPos pos : std::exchange(front, {})) {
      for (const CellPos face : faces) {
        const CellPos next = world_.borders().fold(pos + face);
        std::int16_t& known = found.steps[next];
        if (known != 0) continue;
        known = cells.material(next) == transfer.liquid ? step : std::int16_t{-1};
        if (known == step) front.push_back(next);
      }
    }
    traced += front.size();
  }
  found.cells_at_step.push_back(static_cast<int>(front.size()));
  return found;
}

// Toward the low end and away from the high one. In a backwater the two cancel.
void Currents::add_transfer(const Transfer& transfer, CellPos pos, Velocity& velocity) {
  if (!traces_.contains(&transfer)) {
    if (traces_.size() == most_traced_bodies) return;
    traces_[&transfer] = {trace(transfer, rise), trace(transfer, sink)};
  }
  CellPos heading;
  int cross_section = 0;
  for (const Move move : moves) {
    auto& [steps, cells_at_step] = traces_[&transfer][move];
    const int own = steps[pos];
    if (own <= 0) continue;
    cross_section = std::max(cross_section, cells_at_step[own - 1]);
    for (const CellPos face : faces) {
      const int other = steps[world_.borders().fold(pos + face)];
      if (other <= 0 || other == own) continue;
      heading = (other < own) == (move == rise) ? heading + face : heading - face;
    }
  }
  if (heading == CellPos{}) return;
  const double speed = static_cast<double>(transfer.units) / (Pressure::ticks_per_step * full_level * cross_section);
  add(velocity, heading, std::min(speed, 1.0) / std::hypot(heading.x, heading.y, heading.z));
}

Velocity Currents::at(CellPos pos) {
  if (std::exchange(traced_step_, pressure_.steps_taken()) != pressure_.steps_taken()) traces_.clear();
  WorldReader cells(world_);
  const Cell cell = cells.at(pos);
  Velocity velocity;
  if (cell.material == air || !world_.materials().is_fluid(cell.material)) return velocity;
  add_rise_or_fall(cells, pos, cell, velocity);
  if (velocity.y < 0) return velocity;
  add_slope(cells, pos, cell.material, velocity);
  for (const Transfer& transfer : pressure_.transfers()) {
    if (transfer.liquid == cell.material && std::ranges::binary_search(transfer.columns, column_of(pos))) {
      add_transfer(transfer, pos, velocity);
    }
  }
  return {std::clamp(velocity.x, -1.0, 1.0), std::clamp(velocity.y, -1.0, 1.0), std::clamp(velocity.z, -1.0, 1.0)};
}

}  // namespace cairn::sim
