#include "sim/structure/liquid/wet_faces.hpp"

namespace cairn::sim {
namespace {

/// Powder resists being pushed with this many times the weight on it: Rankine's figure for a friction of 30°.
constexpr int passive_pressure = 3;
/// A roof is screened as if it spanned this far. A wider one is suspect for its own weight.
constexpr double assumed_span = 16;

}  // namespace

WetFace::WetFace(Heads& heads, CellPos block, CellPos inward) : heads_(heads), block_(block), inward_(inward) {
  WorldReader& cells = heads.cells();
  const Materials& materials = cells.world().materials();
  for (CellPos pos = block; !is_backed_ && cells.is_fixed(pos); pos = pos + inward) {
    is_backed_ = materials[cells.material(pos)].anchor || ++thickness_ == ground_width;
    bond_ = std::min(bond_, materials.charred(cells.material(pos)).bond);
  }
}

Fixed WetFace::backing(CellPos behind) const {
  WorldReader& cells = heads_.cells();
  const Materials& materials = cells.world().materials();
  Fixed resistance = 0;
  for (; materials.is_powder(cells.material(behind)); ++behind.y)
    resistance += passive_pressure * materials[cells.material(behind)].weight;
  if (resistance > 0 && materials.is_liquid(cells.material(behind))) resistance += heads_.push(behind, CellPos{} - up);
  return resistance;
}

Fixed WetFace::push() const {
  const Fixed full = heads_.push(block_ - inward_, inward_);
  if (is_backed_ || inward_.y != 0) return full;
  const CellPos behind = block_ + CellPos{inward_.x * thickness_, 0, inward_.z * thickness_};
  return heads_.cells().material(behind) == outside ? 0 : std::max<Fixed>(0, full - backing(behind));
}

Strain WetFace::screen() const {
  if (is_backed_ || thickness_ == 0) return Strain::slight;
  WorldReader& cells = heads_.cells();
  // Under the open sky, what presses down is the liquid's weight, and the stack's screen has that.
  if (inward_.y < 0 && (!heads_.run_at(block_ + up).is_roofed ||
                        !cells.world().materials().is_fluid(cells.material(block_ - CellPos{0, thickness_, 0})))) {
    return Strain::slight;
  }
  const Materials& materials = cells.world().materials();
  const double pressure = to_double(push());
  // A wall is taken as one that only its foot holds, whatever is on its other side.
  const double head = pressure / to_double(materials[cells.material(block_ - inward_)].weight);
  const double tension = pressure * (inward_.y != 0 ? assumed_span * assumed_span / 2 : (head + 1) * (head + 1));
  const double utilisation = tension / (pull_per_bond * to_double(bond_) * thickness_ * thickness_);
  if (utilisation > to_double(breaking_point)) return Strain::overloaded;
  const bool may_slide =
      inward_.y == 0 && head > 0.4 && thickness_ <= 2 * head + 1 && materials.is_powder(cells.material(block_ - up));
  return may_slide || utilisation > to_double(suspect_point) ? Strain::suspect : Strain::slight;
}

}  // namespace cairn::sim
