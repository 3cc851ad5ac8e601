// Under an open surface, the pressure is the weight of the liquid above. Under a roof, it comes from the nearest open
// surface that the liquid is joined to. If there is none, it is 0 at the highest point.
#include "sim/structure/liquid/heads.hpp"

namespace cairn::sim {
namespace {

/// A ripple under a roof does not take the pressure off it.
constexpr int brimming = full_level - 15;
constexpr double ticks_per_second = 20;
/// In cells of head. A ripple is no reason to judge a wall otherwise.
constexpr double least_impact = 0.05;

/// The speed is in cells a tick.
Fixed impact_at(double speed, const Materials& materials, MaterialId id) {
  speed *= ticks_per_second;
  const double head = speed * speed / (2 * materials.climate().gravity);
  return head < least_impact ? 0 : to_fixed(head * to_double(materials[id].weight));
}

}  // namespace

Heads::Run& Heads::run_at(CellPos pos) {
  if (recent_ == nullptr || recent_->first != column_of(pos)) recent_ = &*by_column_.try_emplace(column_of(pos)).first;
  Run*& first = recent_->second[spot_of(pos.x, pos.z)];
  for (Run* run = first; run != nullptr; run = run->next_in_spot) {
    if (run->bottom() <= pos.y && pos.y <= run->top.y) return *run;
  }
  const Column& column = *cells_.column(column_of(pos));
  const int spot = spot_of(pos.x, pos.z);
  const Box& bounds = cells_.world().bounds();
  int low = pos.y;
  while (low > bounds.low.y && materials_.is_liquid(column.material(spot, low - 1))) --low;
  while (pos.y < bounds.high.y && materials_.is_liquid(column.material(spot, pos.y + 1))) ++pos.y;

  const std::size_t count = pos.y - low + 2;
  Run& run = runs_.emplace_back(Run{pos, {std::pmr::polymorphic_allocator<Fixed>(&memory_).allocate(count), count}});
  run.weights[0] = 0;
  for (int y = pos.y, i = 0; y >= low; --y, ++i) {
    const Fixed weight = materials_[column.material(spot, y)].weight;
    run.weights[i + 1] = run.weights[i] + weight * column.layer(level_plane, y)[spot] / full_level;
  }
  run.is_roofed = !materials_.is_fluid(cells_.material(pos + up)) && column.layer(level_plane, pos.y)[spot] >= brimming;
  run.is_falling = materials_.is_gas(cells_.material({pos.x, low - 1, pos.z}));
  if (!run.is_roofed) run.on_top = 0;
  run.next_in_spot = std::exchange(first, &run);
  return run;
}

void Heads::find_pressure(Run& start) {
  // Each with the pressure on its top, less that on the start's.
  std::vector<std::pair<Run*, Fixed>> found{{&start, 0}};
  start.search = ++searches_;
  std::optional<Fixed> on_start;
  Fixed least = 0;
  for (std::size_t next = 0; next < found.size() && found.size() < most_searched && !on_start; ++next) {
    const Run& run = *found[next].first;
    const Fixed on_top = found[next].second;
    for_each_beside(run, [&](Run& other, int y) {
      if (other.is_falling || std::exchange(other.search, searches_) == searches_) return;
      const Fixed on_other = on_top + run.weight_above(y) - other.weight_above(y);
      if (other.on_top) {
        on_start = std::max(on_start.value_or(INT64_MIN), *other.on_top - on_other);
      } else {
        found.emplace_back(&other, on_other);
        least = std::min(least, on_other);
      }
    });
  }
  for (const auto& [run, on_top] : found) run->on_top = on_start.value_or(-least) + on_top;
}

Fixed Heads::push(CellPos pos, CellPos toward) {
  Run& run = run_at(pos);
  if (run.is_falling) return 0;
  if (!run.on_top) find_pressure(run);
  const Fixed above = run.weight_above(pos.y + 1), below = run.weight_above(pos.y);
  const Fixed on_top = run.on_top.value_or(0);
  if (toward.y != 0) return std::max<Fixed>(0, on_top + (toward.y > 0 ? above : below));
  // The top cell wets only as much of a wall as it fills.
  const int level = pos.y == run.top.y ? cells_.matter(pos).level : full_level;
  return (std::max<Fixed>(0, on_top + (above + below) / 2) + impact(cells_, pos, toward)) * level / full_level;
}

Fixed impact(WorldReader& cells, CellPos pos, CellPos toward) {
  const Currents* currents = cells.world().currents();
  const MaterialId id = cells.material(pos);
  return currents != nullptr ? impact_at(currents->approach(id, pos, toward), cells.world().materials(), id) : 0;
}

Fixed hardest_impact(const Materials& materials, MaterialId id) {
  return materials.is_liquid(id) ? impact_at(1, materials, id) : 0;
}

}  // namespace cairn::sim
