// Foliage that reaches as far as a crown must is strong enough to carry a trunk as well. Were it weaker, a felled trunk
// would still pull its neighbour's crown off before it slipped out of its own. So what foliage holds of other solids
// has a rule of its own, by whole pieces.
#include "sim/structure/solver/foliage.hpp"

#include <map>

#include "sim/grid/disjoint_sets.hpp"
#include "sim/structure/graph/stack.hpp"

namespace cairn::sim {
namespace {

/// What a block of foliage holds, in its own weights: lying on it, or touching it anywhere. The first lets leaves bear
/// one layer of wood, and so no branch can make up for its trunk.
constexpr double borne_on_top = 12.5, borne_by_touch = 2;

SlippingPiece weigh_up(std::vector<std::uint32_t> blocks, const Lattice& lattice) {
  const CellPos first = lattice.cell_of(blocks.front());
  Failure failure{{FailureKind::floating, {first, first}, blocks.size()}, first};
  double weight = 0, under = 0, touching = 0;
  for (const std::uint32_t block : blocks) {
    const CellPos cell = lattice.cell_of(block);
    failure.moving.push_back(cell);
    failure.problem.place = failure.problem.place.joined({cell, cell});
    weight -= linear(lattice.load(block)).y;
    for (Face face = 0; face < face_count; ++face) {
      const Contact contact = lattice.blocks()[block].contacts[face];
      if (!contact.exists() || !lattice.strength(lattice.grade_beyond(contact)).is_foliage) continue;
      const double foliage = lattice.strength(lattice.grade_beyond(contact)).weight;
      touching += foliage;
      if (face == lower_face) under += foliage;
    }
  }
  if (under > 0) failure.toward = CellPos{} - up;
  const double capacity = std::max(borne_on_top * under, borne_by_touch * touching);
  return {std::move(blocks), capacity > 0 ? weight / capacity : 0, std::move(failure)};
}

}  // namespace

std::vector<SlippingPiece> find_slipping_pieces(const Region& region, const Lattice& lattice) {
  if (!lattice.has_foliage()) return {};
  const std::span<const Lattice::Block> blocks = lattice.blocks();
  const auto is_firm = [&](Grade grade) { return !lattice.strength(grade).is_foliage; };
  const auto ground = static_cast<std::uint32_t>(blocks.size());
  DisjointSets pieces(blocks.size() + 1);
  for (std::uint32_t block = 0; block < blocks.size(); ++block) {
    if (!is_firm(blocks[block].grade)) continue;
    const Region::Strand& strand = region.strands[blocks[block].strand];
    if (!strand.judges(lattice.cell_of(block).y) || (strand.on_powder && block == strand.first))
      pieces.join(block, ground);
    for (const Contact contact : blocks[block].contacts) {
      if (contact.exists() && is_firm(lattice.grade_beyond(contact)))
        pieces.join(block, contact.is_block() ? contact.block() : ground);
    }
  }
  std::map<std::uint32_t, std::vector<std::uint32_t>> by_root;
  for (std::uint32_t block = 0; block < blocks.size(); ++block) {
    if (is_firm(blocks[block].grade) && pieces.root(block) != pieces.root(ground))
      by_root[pieces.root(block)].push_back(block);
  }
  std::vector<SlippingPiece> slipping;
  for (auto& [root, members] : by_root) {
    SlippingPiece piece = weigh_up(std::move(members), lattice);
    if (fixed_utilisation(piece.utilisation) > breaking_point) slipping.push_back(std::move(piece));
  }
  return slipping;
}

}  // namespace cairn::sim
