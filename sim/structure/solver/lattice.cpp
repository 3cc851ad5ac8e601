#include "sim/structure/solver/lattice.hpp"

#include <limits>

#include "sim/structure/graph/impacts.hpp"

namespace cairn::sim {
namespace {

/// Stiffness is in proportion to bond, so all materials break at one strain, and a weak one leaves the load to a strong
/// one beside it. A greater contrast than this would slow the solve and change little.
constexpr double least_stiffness = 1e-5;
/// As shares of the stiffness of the block that stands on it.
constexpr double powder_stiffness = 1e-2, released_stiffness = 1e-6;

}  // namespace

Lattice::Lattice(const Region& region, const Materials& materials) : origin_(region.box().low) {
  find_strengths(region, materials);
  blocks_.reserve(region.size());
  loads_.reserve(region.size());
  for (std::uint32_t number = 0; number < region.strands.size(); ++number) {
    const Region::Strand& strand = region.strands[number];
    for (int y = 0; y < strand.length; ++y) {
      const auto own = static_cast<std::uint32_t>(blocks_.size());
      Block& block =
          blocks_.emplace_back(Block{{}, strand.bottom - origin_ + CellPos{0, y, 0}, number, region.grades[own]});
      if (y > 0) block.contacts[lower_face] = Contact::with_block(own - 1);
      if (y + 1 < strand.length) block.contacts[upper_face] = Contact::with_block(own + 1);
      loads_.push_back(six_of({0, -strengths_[block.grade].weight, 0}, {}));
    }
  }
  join_strands(region, face_of_side(0));
  join_strands(region, face_of_side(1));
  for (const auto& [block, face, holder] : region.holds) {
    Contact& contact = blocks_[block].contacts[face];
    if (!contact.exists()) contact = Contact::with_hold(holder);
  }
  for (const Region::Load& load : region.loads) {
    add_to(loads_[load.block], six_of({to_double(load.x), to_double(load.y), to_double(load.z)},
                                      {to_double(load.about_x), 0, to_double(load.about_z)}));
  }
}

void Lattice::find_strengths(const Region& region, const Materials& materials) {
  double greatest_bond = 0;
  const auto find = [&](Grade grade) {
    if (strengths_[grade].bond != 0) return;
    const Material& material = material_of_grade(materials, grade);
    strengths_[grade] = {to_double(material.weight), to_double(material.bond), to_double(material.bearing), 0,
                         material.foliage};
    greatest_bond = std::max(greatest_bond, strengths_[grade].bond);
  };
  std::ranges::for_each(region.grades, find);
  for (Strength& strength : strengths_) strength.stiffness = std::max(strength.bond / greatest_bond, least_stiffness);
  for (const Region::Hold& hold : region.holds) find(hold.holder);
  strengths_[outside].bond = std::numeric_limits<double>::max();
}

void Lattice::join_strands(const Region& region, Face face) {
  const std::vector<Region::Strand>& strands = region.strands;
  std::size_t ahead = 0;
  for (std::size_t own = 0; own < strands.size(); ++own) {
    const CellPos bottom = strands[own].bottom + faces[face], top = strands[own].top() + faces[face];
    while (ahead < strands.size() && UprightOrder{}(strands[ahead].top(), bottom)) ++ahead;
    for (std::size_t other = ahead; other < strands.size() && !UprightOrder{}(top, strands[other].bottom); ++other) {
      for (int y = std::max(bottom.y, strands[other].bottom.y); y <= std::min(top.y, strands[other].top().y); ++y) {
        const std::uint32_t near = strands[own].first + (y - bottom.y),
                            far = strands[other].first + (y - strands[other].bottom.y);
        blocks_[near].contacts[face] = Contact::with_block(far);
        blocks_[far].contacts[opposite_face(face)] = Contact::with_block(near);
      }
    }
  }
}

void Lattice::prune() {
  for (std::uint32_t tip = 0; tip < blocks_.size(); ++tip) {
    if (std::ranges::count(blocks_[tip].contacts, Contact{}) != faces.size() - 1) continue;
    for (std::uint32_t next = tip; blocks_[next].stem == in_core;) {
      Block& block = blocks_[next];
      int paths = 0;
      Face stem = 0;
      for (Face face = 0; face < face_count; ++face) {
        const Contact contact = block.contacts[face];
        if (!contact.exists() || (contact.is_block() && blocks_[contact.block()].stem != in_core)) continue;
        ++paths;
        stem = face;
      }
      if (paths != 1) break;
      block.stem = stem;
      if (!block.contacts[stem].is_block()) break;
      const std::uint32_t bearer = block.contacts[stem].block();
      add_to(loads_[bearer], load_at(loads_[next], Vector::of(faces[stem])));
      next = bearer;
    }
  }
}

double Lattice::stiffness(const Block& block, Face face) const {
  const Contact contact = block.contacts[face];
  const double own = strengths_[block.grade].stiffness;
  if (contact.is_powder()) return own * (contact == Contact::released() ? released_stiffness : powder_stiffness);
  // Two half blocks lie in a row, and a hold has only one.
  if (!contact.is_block()) return 2 * own;
  const Grade grade = blocks_[contact.block()].grade;
  return grade == block.grade ? own : 2 * (own * strengths_[grade].stiffness) / (own + strengths_[grade].stiffness);
}

}  // namespace cairn::sim
