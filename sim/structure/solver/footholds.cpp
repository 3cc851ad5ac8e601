#include "sim/structure/solver/footholds.hpp"

#include <cmath>
#include <map>

#include "sim/grid/disjoint_sets.hpp"
#include "sim/structure/graph/stack.hpp"

namespace cairn::sim {
namespace {

/// Liquid may lift nearly all of a piece's weight. It still takes some push to move it.
constexpr double least_share_of_weight = 0.05;

Box box_of_blocks(std::span<const std::uint32_t> blocks, const Lattice& lattice) {
  Box box{lattice.cell_of(blocks.front()), lattice.cell_of(blocks.front())};
  for (const std::uint32_t block : blocks) box = box.joined({lattice.cell_of(block), lattice.cell_of(block)});
  return box;
}

CellPos nearest_side(double x, double z) {
  return std::abs(x) >= std::abs(z) ? CellPos{x > 0 ? 1 : -1, 0, 0} : CellPos{0, 0, z > 0 ? 1 : -1};
}

/// Returns false if nothing pushes it sideways.
bool weigh_up(PushedPiece& piece, const Lattice& lattice) {
  const Box footing = box_of_blocks(piece.feet, lattice);
  const Vector half = Vector::of(footing.size()) * 0.5;
  Six total{};
  double own_weight = 0;
  for (const std::uint32_t block : piece.blocks) {
    const Vector to_middle =
        Vector::of(footing.low - lattice.cell_of(block)) + Vector{half.x - 0.5, -0.5, half.z - 0.5};
    add_to(total, load_at(lattice.load(block), to_middle));
    own_weight += lattice.strength(lattice.blocks()[block].grade).weight;
  }
  const Vector force = linear(total), moment = angular(total);
  const double push = std::sqrt(force.x * force.x + force.z * force.z);
  if (push < least_share_of_weight * powder_friction * own_weight / 2) return false;
  const double weight = std::max(-force.y, least_share_of_weight * own_weight);
  // Where the resultant meets the footing, from its middle and as a share of the way to its edge.
  const double along_x = -moment.z / weight / half.x, along_z = moment.x / weight / half.z;
  const double tipping = std::max(std::abs(along_x), std::abs(along_z)), sliding = push / (powder_friction * weight);
  piece.slides = sliding > tipping;
  piece.utilisation = std::max(sliding, tipping);
  piece.toward = piece.slides ? nearest_side(force.x, force.z) : nearest_side(along_x, along_z);
  return true;
}

}  // namespace

std::vector<PushedPiece> find_pushed_pieces(const Region& region, const Lattice& lattice) {
  if (std::ranges::none_of(region.holds, [](const Region::Hold& hold) { return hold.holder == air; }) ||
      std::ranges::none_of(region.loads, [](const Region::Load& load) { return load.x != 0 || load.z != 0; })) {
    return {};
  }
  const std::span<const Lattice::Block> blocks = lattice.blocks();
  DisjointSets pieces(blocks.size());
  for (std::uint32_t block = 0; block < blocks.size(); ++block) {
    for (const Contact contact : blocks[block].contacts) {
      if (contact.is_block() && contact.block() < block) pieces.join(block, contact.block());
    }
  }
  std::map<std::uint32_t, PushedPiece> by_root;
  for (const Region::Hold& hold : region.holds) {
    if (hold.holder == air) by_root[pieces.root(hold.block)].feet.push_back(hold.block);
  }
  for (const Region::Hold& hold : region.holds) {
    if (hold.holder != air) by_root.erase(pieces.root(hold.block));
  }
  for (std::uint32_t block = 0; block < blocks.size(); ++block) {
    // Nothing can be said of a piece of which a part was left out.
    if (region.strands[blocks[block].strand].unjudged > 0) by_root.erase(pieces.root(block));
    if (const auto piece = by_root.find(pieces.root(block)); piece != by_root.end())
      piece->second.blocks.push_back(block);
  }
  std::vector<PushedPiece> pushed;
  for (auto& [root, piece] : by_root) {
    if (weigh_up(piece, lattice)) pushed.push_back(std::move(piece));
  }
  return pushed;
}

Failure failure_of(const PushedPiece& piece, const Lattice& lattice) {
  Failure failure{{piece.slides ? FailureKind::sliding : FailureKind::toppling, box_of_blocks(piece.feet, lattice),
                   piece.blocks.size(), fixed_utilisation(piece.utilisation)},
                  lattice.cell_of(piece.feet.front())};
  failure.toward = piece.toward;
  for (const std::uint32_t block : piece.blocks) {
    // As in any toppling, the feet crumble.
    const bool crumbles = !piece.slides && lattice.blocks()[block].contacts[lower_face].is_powder();
    (crumbles ? failure.breaking : failure.moving).push_back(lattice.cell_of(block));
  }
  return failure;
}

}  // namespace cairn::sim
