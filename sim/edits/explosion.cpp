// Each block in range has a ray of its own from the centre, all judged on the cells as they were. Blocks then break,
// and powder is thrown, from the top down. A few grains fly as bodies, and the rest go at once to where they would be.
#include "sim/edits/explosion.hpp"

#include <cmath>
#include <cstdlib>

#include "sim/bodies/system/body_edits.hpp"
#include "sim/bodies/system/boulders.hpp"
#include "sim/grid/corners.hpp"

namespace cairn::sim {
namespace {

int steps_in(CellPos offset) { return std::max({std::abs(offset.x), std::abs(offset.y), std::abs(offset.z)}); }

/// The cell `step` of `steps` along the straight line to `offset`. Halves round outward, so no direction is favoured.
CellPos along(CellPos offset, int step, int steps) {
  const auto part = [&](int length) { return (2 * length * step + (length < 0 ? -steps : steps)) / (2 * steps); };
  return {part(offset.x), part(offset.y), part(offset.z)};
}

/// In 256ths of a cell. A square root is correctly rounded on every machine.
Fixed length_of(CellPos offset) {
  return static_cast<Fixed>(256 * std::sqrt(offset.x * offset.x + offset.y * offset.y + offset.z * offset.z));
}

constexpr std::size_t most_fragments = 48;

/// More than any blast has.
constexpr Fixed impassable = 2 * fixed_one * Explode::greatest_force;

Fixed resistance_at(WorldReader& cells, CellPos pos) {
  const Material& material = cells.world().materials()[cells.material(pos)];
  return material.anchor ? impassable : material.resistance;
}

/// What a step takes from a blast for passing between blocks, beyond what the cell that it leaves took. So a wall
/// resists as much where its blocks meet at their edges, and solid rock is no harder along a diagonal.
Fixed toll_between(WorldReader& cells, CellPos from, CellPos to, Fixed taken) {
  std::optional<Fixed> easiest;
  for_each_way_round(from, to - from, [&](CellPos first, CellPos second) {
    if (easiest && *easiest <= taken) return;
    const Fixed hardest = std::max(resistance_at(cells, first), second == first ? 0 : resistance_at(cells, second));
    easiest = std::min(easiest.value_or(hardest), hardest);
  });
  return std::max<Fixed>(0, easiest.value_or(0) - taken);
}

/// What is left of a blast once it has passed through a cell.
Fixed force_beyond(const Explode& blast, CellPos offset, WorldReader& cells) {
  const Fixed reach = Fixed{256} * blast.radius + 128;
  Fixed left = blast.force * fixed_one * (reach - length_of(offset)) / reach;
  CellPos from = blast.centre;
  // A blast that is set off in an anchor starts from its faces.
  Fixed taken = resistance_at(cells, from) % impassable;
  left -= taken;
  const int steps = steps_in(offset);
  for (int step = 1; step <= steps && left > 0; ++step) {
    const CellPos to = blast.centre + along(offset, step, steps);
    left -= toll_between(cells, from, to, taken);
    taken = resistance_at(cells, to);
    left -= taken;
    from = to;
  }
  return left;
}

/// Away from the centre, and upward.
CellPos heading_from(const Explode& blast, CellPos pos) {
  const CellPos away = pos - blast.centre;
  return {away.x, std::abs(away.y) + (blast.radius + 1) / 2, away.z};
}

/// Fast enough to rise by one or two radii. Returns false if it cannot be.
bool throw_fragment(const Tick& tick, const Explode& blast, CellPos pos) {
  if (tick.world.at(pos + up).material != air) return false;
  Roll roll = tick.chance(Chance::Use::shattering).at(pos);
  const CellPos heading = heading_from(blast, pos);
  const double speed = std::sqrt((20 + roll.below(20)) * blast.radius) * 256 / static_cast<double>(length_of(heading));
  const auto any_spin = [&] { return roll.below(13) - 6.0; };
  return rigid::throw_grain(tick, pos, {speed * heading.x, speed * heading.y, speed * heading.z},
                            {any_spin(), any_spin(), any_spin()});
}

/// Moves a grain through open air, as far as it is free to go.
void throw_out(World& world, const Explode& blast, CellPos pos) {
  const CellPos heading = heading_from(blast, pos);
  const int steps = steps_in(heading);
  CellPos landing = pos;
  for (int step = 1; step <= 2 * blast.radius; ++step) {
    const CellPos next = pos + along(heading, step, steps);
    // Up first and then across, so that it cannot slip through a wall that meets only at edges.
    const auto is_open = [&](CellPos p) { return world.at(p).material == air; };
    if (!is_open({landing.x, next.y, landing.z}) || !is_open({next.x, next.y, landing.z}) || !is_open(next)) break;
    landing = next;
  }
  const Cell grain = world.at(pos);
  if (landing == pos) return;
  world.shift(pos, {});
  world.shift(landing, grain);
}

}  // namespace

EditFault fault_of(const Explode& blast, const Box& bounds, const Materials&) {
  if (blast.radius < 1 || blast.radius > Explode::widest_radius || blast.force < 1 ||
      blast.force > Explode::greatest_force)
    return EditFault::out_of_range;
  return bounds.contains(blast.centre) ? EditFault::none : EditFault::outside_world;
}

void perform(const Explode& blast, const Tick& tick) {
  World& world = tick.world;
  const Materials& materials = world.materials();
  const Box place = Box::around(blast.centre, blast.radius).clipped(world.bounds());
  blast_bodies(tick, blast, [&](CellPos pos) {
    WorldReader cells(world);
    const bool is_reached = length_of(pos - blast.centre) <= Fixed{256} * blast.radius;
    const Fixed own = cells.at(pos).stands_in() ? resistance_at(cells, pos) : 0;
    return is_reached ? to_double(force_beyond(blast, pos - blast.centre, cells) + own) : 0;
  });
  std::vector<Box> layers;  // From the top, so that what lies above is out of the way first.
  for (int y = place.high.y; y >= place.low.y; --y) {
    layers.push_back({{place.low.x, y, place.low.z}, {place.high.x, y, place.high.z}});
  }
  const auto hit = tick.workers.gather<CellPos>(layers, 4, [&](const Box& layer, std::vector<CellPos>& found) {
    WorldReader cells(world);
    layer.for_each_cell([&](CellPos pos) {
      const MaterialId material = cells.material(pos);
      if (materials.is_fluid(material) || materials[material].anchor) return;
      if (force_beyond(blast, pos - blast.centre, cells) > 0) found.push_back(pos);
    });
  });

  Event event{Event::Kind::exploded, place};
  for (const CellPos pos : hit) {
    if (!is_solid(world.at(pos).material)) continue;
    world.set(pos, materials.broken(world.at(pos)));
    ++event.blocks;
  }
  for (std::size_t i = 0; i < hit.size(); ++i) {
    if (!materials.is_powder(world.at(hit[i]).material)) continue;
    const bool may_fly = i % (hit.size() / most_fragments + 1) == 0;
    if (!may_fly || !throw_fragment(tick, blast, hit[i])) throw_out(world, blast, hit[i]);
  }
  tick.report(event);
}

}  // namespace cairn::sim
