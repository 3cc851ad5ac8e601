#include "sim/structure/liquid/wet_faces.hpp"

namespace cairn::sim {
namespace {

/// Powder resists being pushed with this many times the weight on it: Rankine's figure for a friction of 30°.
constexpr int passive_pressure = 3;
/// A roof is screened as if it spanned this far. A wider one is suspect for its own weight.
constexpr double assumed_span = 16;

/// At the foot of a wall, one block thick, that nothing else holds.
double tension_in_wall(double pressure, double head) { return pressure * (head + 1) * (head + 1); }

double strength_of(Fixed bond, int thickness) { return pull_per_bond * to_double(bond) * thickness * thickness; }

/// Whether a wall that is this thick is also high enough, over one of its blocks, to hold a head that would strain it.
bool may_hold_too_much(WorldReader& cells, CellPos block, int thickness) {
  const Materials& materials = cells.world().materials();
  const double most = to_double(suspect_point) * strength_of(materials.charred(cells.material(block)).bond, thickness);
  int head = thickness / 2;
  while (head < 2 * thickest_wall && tension_in_wall(head, head) < most) head += head / 4;
  const MaterialId id = cells.material({block.x, block.y + head / 2, block.z});
  return id != outside && !materials.is_gas(id);
}

}  // namespace

CellPos far_side_of_wall(WorldReader& cells, CellPos pos, CellPos step) {
  for (int depth = 0; depth < thickest_wall && is_solid(cells.material(pos)); ++depth, pos = pos + step) {
    if (depth > 0 && depth % ground_width == 0 && !may_hold_too_much(cells, pos, depth)) break;
  }
  return pos;
}

int WetFace::thickness() const {
  if (thickness_) return *thickness_;
  WorldReader& cells = heads_.cells();
  const Materials& materials = cells.world().materials();
  int depth = 0;
  const auto go_on_to = [&](Fixed most) {
    while (depth < most && cells.is_fixed(at_depth(depth)) && !materials[cells.material(at_depth(depth))].anchor)
      ++depth;
  };
  go_on_to(ground_width);
  if (depth == ground_width && inward_.y == 0 && materials.is_liquid(cells.material(at_depth(-1))))
    go_on_to(std::min<Fixed>(2 * heads_.push(at_depth(-1), inward_) / fixed_one, thickest_wall));
  return thickness_.emplace(depth);
}

std::optional<WetFace> WetFace::opposite() const {
  const int depth = thickness();
  WorldReader& cells = heads_.cells();
  if (depth == 0 || is_backed(depth) || !cells.world().materials().is_liquid(cells.material(at_depth(depth))))
    return std::nullopt;
  return WetFace(heads_, at_depth(depth - 1), CellPos{} - inward_);
}

Fixed WetFace::backing(CellPos behind) const {
  WorldReader& cells = heads_.cells();
  const Materials& materials = cells.world().materials();
  if (!materials.is_powder(cells.material(behind))) return 0;
  Fixed resistance = 0;
  CellPos above = behind;
  for (; materials.is_powder(cells.material(above)); ++above.y)
    resistance += passive_pressure * materials[cells.material(above)].weight;
  if (materials.is_liquid(cells.material(above))) resistance += heads_.push(above, CellPos{} - up);

  // A bank that ends soon holds by friction alone.
  Fixed weight = 0;
  for (int width = 0; width < ground_width; ++width, behind = behind + inward_) {
    const MaterialId id = cells.material(behind);
    if (id == outside || materials[id].anchor) break;
    if (!materials.is_fluid(id)) {
      weight += materials[id].weight;
      continue;
    }
    const Fixed balanced = materials.is_liquid(id) ? heads_.push(behind, CellPos{} - inward_) : 0;
    return std::min(resistance, to_fixed(powder_friction * to_double(weight))) + balanced;
  }
  return resistance;
}

Fixed WetFace::push() const {
  const Fixed full = heads_.push(at_depth(-1), inward_);
  if (inward_.y != 0 || full == 0) return full;
  const int depth = thickness();
  if (is_backed(depth)) return full;
  return heads_.cells().material(at_depth(depth)) == outside ? 0 : std::max<Fixed>(0, full - backing(at_depth(depth)));
}

bool WetFace::is_ample(int surface) const {
  WorldReader& cells = heads_.cells();
  const Materials& materials = cells.world().materials();
  if (inward_.y != 0 || materials.is_powder(cells.material(block_ - up))) return false;
  CellPos pos = at_depth(-1);
  Fixed pressure = 0;
  for (; materials.is_liquid(cells.material(pos)); ++pos.y) pressure += materials[cells.material(pos)].weight;
  if (!materials.is_fluid(cells.material(pos))) return false;
  const int head = std::max(pos.y - 1, surface) + 1 - block_.y;
  // What has gone is taken as water.
  pressure += (block_.y + head - pos.y) * fixed_one;
  const auto needed_for = [&](Fixed more) {
    return tension_in_wall(to_double(pressure + more), head) / to_double(suspect_point);
  };
  // To ask for the liquid's speed costs more than to read a few more blocks.
  const double most_needed = needed_for(hardest_impact(materials, cells.material(at_depth(-1))));
  Fixed bond = INT64_MAX;
  double strongest = 0;
  for (int depth = 0; depth < ground_width && cells.is_fixed(at_depth(depth)); ++depth) {
    bond = std::min(bond, materials.charred(cells.material(at_depth(depth))).bond);
    strongest = std::max(strongest, strength_of(bond, depth + 1));
    if (strongest >= most_needed) return true;
  }
  return strongest >= needed_for(0) && strongest >= needed_for(impact(cells, at_depth(-1), inward_));
}

Strain WetFace::screen() const {
  const int depth = is_ample() ? 0 : thickness();
  if (depth == 0 || is_backed(depth)) return Strain::slight;
  WorldReader& cells = heads_.cells();
  const Materials& materials = cells.world().materials();
  // Under the open sky, what presses down is the liquid's weight, and the stack's screen has that.
  if (inward_.y < 0 && (!heads_.run_at(block_ + up).is_roofed || !materials.is_fluid(cells.material(at_depth(depth)))))
    return Strain::slight;

  const double density = to_double(materials[cells.material(at_depth(-1))].weight);
  double pressure = to_double(push());
  const double head = pressure / density;
  if (const std::optional<WetFace> other = opposite()) {
    // Ripples and buoyancy are left out. What remains is as great at the top of a wall as at its foot.
    pressure -= to_double(other->push()) + density * (inward_.y > 0 ? depth + 1 : 1);
    if (pressure <= 0) return Strain::slight;
    if (inward_.y == 0) pressure = std::min(3 * pressure, density * head);
  }
  Fixed bond = INT64_MAX;
  for (int each = 0; each < depth; ++each)
    bond = std::min(bond, materials.charred(cells.material(at_depth(each))).bond);
  const double tension = inward_.y != 0 ? pressure * assumed_span * assumed_span / 2 : tension_in_wall(pressure, head);
  const double utilisation = tension / strength_of(bond, depth);
  if (utilisation > to_double(breaking_point)) return Strain::overloaded;
  const bool may_slide =
      inward_.y == 0 && head > 0.4 && depth <= 2 * head + 1 && materials.is_powder(cells.material(block_ - up));
  return may_slide || utilisation > to_double(suspect_point) ? Strain::suspect : Strain::slight;
}

}  // namespace cairn::sim
