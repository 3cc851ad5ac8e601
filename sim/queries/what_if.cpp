// The analysis is a function of the cells, so putting them back puts it back. No rule hears of either change.
#include "sim/queries/what_if.hpp"

namespace cairn::sim {
namespace {

/// One failure leads to the next for so many rounds, or checks of a stack. Then the count is of what fails so far.
constexpr int most_rounds = 32;
constexpr std::uint64_t most_checks = 40'000;

class Trial {
 public:
  Trial(World& world, Structure& structure, Workers& workers)
      : world_(world), structure_(structure), workers_(workers) {
    for (const Problem& problem : find_problems(structure, workers)) known_.emplace(problem.kind, problem.place);
  }

  Forecast run(const Place& edit) {
    for (const Placement& cell : edit.cells) put(cell.pos, world_.materials().cell(cell.material, cell.variant));
    std::vector<Finding> findings = new_findings();
    Forecast forecast;
    for (const Finding& finding : findings) forecast.problems.push_back(finding.problem);

    const std::uint64_t last_check = structure_.stacks_checked() + most_checks;
    for (int round = 0; round < most_rounds && structure_.stacks_checked() < last_check; ++round) {
      const std::size_t before = originals_.size();
      for (const Finding& finding : findings) {
        for (const CellPos pos : finding.giving_way) put(pos, {});
      }
      if (originals_.size() == before) break;
      forecast.blocks_down += originals_.size() - before;
      findings = new_findings();
    }
    for (const Finding& finding : findings) forecast.blocks_down += finding.problem.blocks;
    return forecast;
  }

  void undo() {
    for (; !originals_.empty(); originals_.pop_back()) world_.set(originals_.back().first, originals_.back().second);
    analyse();
  }

 private:
  void put(CellPos pos, Cell cell) {
    const Cell original = world_.at(pos);
    if (original == cell) return;
    originals_.emplace_back(pos, original);
    world_.set(pos, cell);
  }

  void analyse() {
    structure_.notice(world_.collect_changes(workers_));
    structure_.examine({}, workers_);
  }

  std::vector<Finding> new_findings() {
    analyse();
    std::vector<Finding> findings = find_what_gives_way(structure_, workers_);
    std::erase_if(findings, [&](const Finding& each) {
      return known_.contains({each.problem.kind, each.problem.place});
    });
    return findings;
  }

  World& world_;
  Structure& structure_;
  Workers& workers_;
  std::set<std::pair<FailureKind, Box>> known_;
  std::vector<std::pair<CellPos, Cell>> originals_;
};

}  // namespace

Forecast try_out(const Place& edit, World& world, Structure& structure, Workers& workers) {
  Forecast forecast;
  const std::size_t columns = world.columns_made();
  structure.quietly([&] {
    // Trouble that was there before counts as known only where it has been looked for.
    structure.examine(columns_of(edit, world.bounds()), workers);
    Trial trial(world, structure, workers);
    forecast = trial.run(edit);
    trial.undo();
  });
  structure.drop(world.made_since(columns), workers);
  world.drop_made_since(columns);
  return forecast;
}

}  // namespace cairn::sim
