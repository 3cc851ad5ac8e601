#include "sim/queries/what_if.hpp"

#include "sim/edits/edit.hpp"

namespace cairn::sim {
namespace {

/// One failure leads to the next for so many rounds, checks of a stack, or units of work. Then the count is of what
/// fails so far.
constexpr int most_rounds = 32;
constexpr std::uint64_t most_checks = 40'000;
constexpr Solve::Work most_work = 8'000'000;

}  // namespace

std::vector<Problem> find_problems(const Original& original, bool is_thorough, bool was_never_solved) {
  Trial trial(original);
  for (const ChunkPos chunk : is_thorough ? original.world.filled_chunks() : std::vector<ChunkPos>()) {
    if (!trial.structure().is_exact(chunk.column())) trial.structure().notice_whole(chunk.column());
  }
  trial.equilibrium().add_work_of(original.equilibrium);
  if (was_never_solved) trial.equilibrium().screen_everything(original.world);
  trial.solve(INT64_MAX);
  return problems_of(trial.findings());
}

WhatIf::WhatIf(const Original& original, const Place& edit) : trial_(original) {
  // Trouble that was there before counts as known only where it has been looked for.
  trial_.structure().examine(columns_of(edit, trial_.world().bounds()), trial_.workers());
  for (const Finding& old : trial_.findings()) known_.emplace(old.problem.kind, old.problem.place);
  for (const Placement& cell : edit.cells)
    trial_.put(cell.pos, trial_.world().materials().cell(cell.material, cell.variant));
}

bool WhatIf::run(Solve::Work most) {
  const Equilibrium& equilibrium = trial_.equilibrium();
  for (const Solve::Work before = equilibrium.work_done(); trial_.solve(most - (equilibrium.work_done() - before));) {
    if (!end_round()) return true;
  }
  return false;
}

bool WhatIf::end_round() {
  std::vector<Finding> findings = trial_.findings();
  std::erase_if(findings, [&](const Finding& each) {
    return known_.contains({each.problem.kind, each.problem.place});
  });
  const std::uint64_t checks = trial_.structure().stacks_checked();
  const Solve::Work work = trial_.equilibrium().work_done();
  if (rounds_ == 0) {
    forecast_.problems = problems_of(findings);
    last_check_ = checks + most_checks;
    last_work_ = work + most_work;
  }
  std::uint64_t taken = 0;
  if (++rounds_ <= most_rounds && checks < last_check_ && work < last_work_) {
    for (const Finding& finding : findings) {
      for (const CellPos pos : finding.giving_way) taken += trial_.put(pos, {}) ? 1 : 0;
    }
  }
  forecast_.blocks_down += taken;
  if (taken > 0) return true;
  for (const Finding& finding : findings) forecast_.blocks_down += finding.problem.blocks;
  return false;
}

}  // namespace cairn::sim
