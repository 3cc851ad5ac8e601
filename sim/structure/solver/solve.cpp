#include "sim/structure/solver/solve.hpp"

#include "core/assert.hpp"
#include "sim/structure/graph/impacts.hpp"
#include "sim/structure/graph/stack.hpp"
#include "sim/structure/solver/cracks.hpp"

namespace cairn::sim {
namespace {

/// Springs pull as well as push, and powder does not. Where that matters, it is solved again without those.
constexpr int most_releases = 3;
constexpr double pull_that_matters = 0.02;  ///< As a share of the block's bond.

/// What any step costs besides its blocks.
constexpr Solve::Work work_per_step = 32;

}  // namespace

Solve::Work Solve::next_work() const {
  if (stage_ == Stage::iterating) return static_cast<Work>(multigrid_->visits());
  return static_cast<Work>(stage_ == Stage::coarsening ? multigrid_->coarsest_size() : region_.size());
}

Solve::Work Solve::step(const Processor& on) {
  ++steps_;
  Work work = next_work();
  switch (stage_) {
    case Stage::joining:
      lattice_ = std::make_unique<Lattice>(region_, materials_);
      slipping_ = find_slipping_pieces(region_, *lattice_);
      for (const SlippingPiece& piece : slipping_) {
        for (const std::uint32_t block : piece.blocks) lattice_->unload(block);
      }
      pushed_ = find_pushed_pieces(region_, *lattice_);
      lattice_->prune();
      stage_ = Stage::springing;
      break;
    case Stage::springing:
      multigrid_ = std::make_unique<Multigrid>(*lattice_);
      stage_ = Stage::coarsening;
      break;
    case Stage::coarsening:
      work = static_cast<Work>(multigrid_->deepen(on));
      if (multigrid_->can_iterate()) stage_ = Stage::iterating;
      break;
    case Stage::iterating:
      if (!multigrid_->iterate(on)) break;
      multigrid_->finish(on);
      stage_ = release_powder() ? Stage::springing : Stage::stressing;
      break;
    case Stage::stressing:
      stresses_ = std::make_unique<Stresses>(region_, *lattice_, *multigrid_, on.workers);
      stage_ = Stage::judging;
      break;
    case Stage::judging:
      judge();
      stage_ = Stage::done;
      break;
    case Stage::done:
      CAIRN_ASSERT(false, "a solve that is done takes no step");
  }
  return work + work_per_step;
}

bool Solve::release_powder() {
  if (releases_ == most_releases) return false;
  // A piece that liquid moves comes off its powder altogether.
  std::vector<bool> moves(pushed_.empty() ? 0 : region_.size());
  for (const PushedPiece& piece : pushed_) {
    for (const std::uint32_t foot : piece.feet) moves[foot] = piece.utilisation > 1;
  }
  std::vector<std::uint32_t> pulling;
  bool matters = false;
  for (const Region::Hold& hold : region_.holds) {
    const Lattice::Block& block = lattice_->blocks()[hold.block];
    if (hold.face != lower_face || block.contacts[lower_face] != Contact::with_hold(air) ||
        block.stem != Lattice::in_core || (!moves.empty() && moves[hold.block])) {
      continue;
    }
    const double pull = -linear(Stresses::load_through(*lattice_, *multigrid_, hold.block, lower_face)).y;
    if (pull > 0) pulling.push_back(hold.block);
    matters = matters || pull > pull_that_matters * lattice_->strength(block.grade).bond;
  }
  if (!matters) return false;
  for (const std::uint32_t block : pulling) lattice_->release(block);
  multigrid_.reset();
  ++releases_;
  return true;
}

void Solve::show(std::span<const std::uint32_t> blocks, double utilisation) {
  for (const std::uint32_t block : blocks)
    verdict_.utilisations[block] = std::max(verdict_.utilisations[block], static_cast<float>(utilisation));
}

void Solve::add_moving(std::span<const std::uint32_t> blocks, Failure failure) {
  std::erase_if(verdict_.failures, [&](const Failure& crack) {
    return crack.moving.empty() &&
           std::ranges::binary_search(blocks, crack.at, UprightOrder{},
                                      [&](std::uint32_t block) { return lattice_->cell_of(block); });
  });
  verdict_.failures.push_back(std::move(failure));
}

void Solve::judge() {
  verdict_.failures = find_cracks(region_, *lattice_, *stresses_, materials_);
  verdict_.utilisations.resize(region_.size());
  for (std::uint32_t block = 0; block < region_.size(); ++block)
    verdict_.utilisations[block] = stresses_->utilisation(block);
  for (const PushedPiece& piece : pushed_) {
    show(piece.feet, piece.utilisation);
    if (fixed_utilisation(piece.utilisation) > breaking_point) add_moving(piece.blocks, failure_of(piece, *lattice_));
  }
  for (SlippingPiece& piece : slipping_) {
    show(piece.blocks, piece.utilisation);
    add_moving(piece.blocks, std::move(piece.failure));
  }
  stresses_.reset();
  multigrid_.reset();
  lattice_.reset();
}

}  // namespace cairn::sim
