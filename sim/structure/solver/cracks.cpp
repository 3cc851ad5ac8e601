// An overloaded beam is beyond its strength along much of its length, but it breaks in one place. So a crack starts
// only at a peak, a face that is worked as hard as any of its two blocks, and runs in that face's plane for as long as
// the faces there are overloaded too. Every separate overloaded place cracks in the same verdict. Within one, peaks
// that are far below its worst wait for the next, since they may well be relieved.
#include "sim/structure/solver/cracks.hpp"

#include "sim/grid/disjoint_sets.hpp"
#include "sim/structure/graph/stack.hpp"

namespace cairn::sim {
namespace {

constexpr auto limit = static_cast<float>(to_double(breaking_point));
constexpr float share_of_worst = 0.5;

class Cracking {
 public:
  Cracking(const Region& region, const Lattice& lattice, const Stresses& stresses, const Materials& materials)
      : region_(region), lattice_(lattice), blocks_(lattice.blocks()), stresses_(stresses), materials_(materials) {}

  std::vector<Failure> run() {
    std::vector<std::uint32_t> overloaded;
    for (std::uint32_t block = 0; block < blocks_.size(); ++block) {
      if (worst(block) > limit && is_judged(block)) overloaded.push_back(block);
    }
    if (overloaded.empty()) return {};
    DisjointSets places(blocks_.size());
    for (const std::uint32_t block : overloaded) {
      for (const Contact contact : blocks_[block].contacts) {
        if (contact.is_block() && worst(contact.block()) > limit) places.join(block, contact.block());
      }
    }
    std::vector<float> worst_of_place(blocks_.size());
    for (const std::uint32_t block : overloaded)
      worst_of_place[places.root(block)] = std::max(worst_of_place[places.root(block)], worst(block));
    std::erase_if(overloaded, [&](std::uint32_t block) {
      return worst(block) < share_of_worst * worst_of_place[places.root(block)] || !is_peak(block);
    });
    std::ranges::stable_sort(overloaded, std::greater<>{}, [&](std::uint32_t block) { return worst(block); });

    is_cracked_.resize(blocks_.size());
    std::vector<Failure> failures;
    for (const std::uint32_t block : overloaded) {
      if (!is_cracked_[block]) failures.push_back(crack_from(block));
    }
    return failures;
  }

 private:
  [[nodiscard]] float worst(std::uint32_t block) const { return std::ranges::max(stresses_.ways(block)); }
  [[nodiscard]] Face worst_way(std::uint32_t block) const {
    return static_cast<Face>(std::ranges::max_element(stresses_.ways(block)) - stresses_.ways(block).begin());
  }
  [[nodiscard]] const Region::Strand& strand(std::uint32_t block) const {
    return region_.strands[blocks_[block].strand];
  }
  [[nodiscard]] bool is_judged(std::uint32_t block) const { return strand(block).judges(lattice_.cell_of(block).y); }

  [[nodiscard]] bool is_peak(std::uint32_t block) const {
    return std::ranges::none_of(blocks_[block].contacts, [&](Contact contact) {
      return contact.is_block() && is_judged(contact.block()) && worst(contact.block()) > worst(block);
    });
  }

  /// The weaker side of a face, or of equals the one that is further from the ground.
  [[nodiscard]] CellPos giving_way(std::uint32_t block, Face way, StressKind stress) const {
    const CellPos own = lattice_.cell_of(block);
    if (way == Stresses::crushed) return own;
    const Contact contact = blocks_[block].contacts[way];
    const double bond = lattice_.strength(blocks_[block].grade).bond;
    bool other_gives = lattice_.bond(blocks_[block], way) < bond;
    if (!contact.is_block()) {
      other_gives = other_gives && !material_of_grade(materials_, contact.holder()).anchor;
    } else if (lattice_.strength(blocks_[contact.block()].grade).bond == bond) {
      const Face outward = stress == StressKind::tension ? lower_face : upper_face;
      const std::uint32_t near = strand(block).generation, far = strand(contact.block()).generation;
      other_gives = near != far ? far > near : (faces[way].y != 0 ? way == outward : contact.block() > block);
    }
    return other_gives ? own + faces[way] : own;
  }

  Failure crack_from(std::uint32_t peak) {
    const Face way = worst_way(peak);
    const StressKind stress = stresses_.kind(peak, way);
    const Face across = way == Stresses::crushed ? lower_face : way;
    std::vector<std::uint32_t> crack{peak};
    is_cracked_[peak] = true;
    std::vector<CellPos> breaking;
    for (std::size_t next = 0; next < crack.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows.
      const std::uint32_t block = crack[next];
      breaking.push_back(giving_way(block, way, stress));
      for (Face face = 0; face < face_count; ++face) {
        const Contact contact = blocks_[block].contacts[face];
        if (!contact.is_block() || is_cracked_[contact.block()] || face == opposite_face(across)) continue;
        if (face == across) {
          is_cracked_[contact.block()] = way != Stresses::crushed;
        } else if (stresses_.ways(contact.block())[way] > limit && is_judged(contact.block())) {
          is_cracked_[contact.block()] = true;
          crack.push_back(contact.block());
        }
      }
    }
    std::ranges::sort(breaking);
    Box place{breaking.front(), breaking.front()};
    for (const CellPos pos : breaking) place = place.joined({pos, pos});
    const bool is_torn = stress == StressKind::tension && faces[across].y != 0;
    const FailureKind kind =
        way == Stresses::crushed ? FailureKind::crushing : (is_torn ? FailureKind::tearing : FailureKind::joint);
    return {{kind, place, breaking.size(), fixed_utilisation(worst(peak)), stress}, lattice_.cell_of(peak), breaking};
  }

  const Region& region_;
  const Lattice& lattice_;
  std::span<const Lattice::Block> blocks_;
  const Stresses& stresses_;
  const Materials& materials_;
  std::vector<bool> is_cracked_;
};

}  // namespace

std::vector<Failure> find_cracks(const Region& region, const Lattice& lattice, const Stresses& stresses,
                                 const Materials& materials) {
  return Cracking(region, lattice, stresses, materials).run();
}

}  // namespace cairn::sim
