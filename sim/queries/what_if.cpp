// A trial has a world of its own, whose terrain is the real one, and an analysis that starts as the real one. Both copy
// a column when they first come to it, so a question costs what it affects, and the columns that are in trouble
// already.
#include "sim/queries/what_if.hpp"

#include "sim/edits/edit.hpp"

namespace cairn::sim {
namespace {

/// One failure leads to the next for so many rounds, or checks of a stack. Then the count is of what fails so far.
constexpr int most_rounds = 32;
constexpr std::uint64_t most_checks = 40'000;

class Copier final : public Generator {
 public:
  explicit Copier(const World& world) : world_(world) {}

  [[nodiscard]] std::vector<ChunkCopy> generate(ColumnPos pos) const override {
    std::vector<ChunkCopy> chunks;
    const Column* column = world_.find_column(pos);
    if (column == nullptr) return chunks;
    for (int y = column->lowest_chunk(); y <= column->highest_chunk(); ++y) {
      if (!column->chunk(y).is_blank()) chunks.push_back(ChunkCopy::of({pos.x, y, pos.z}, column->chunk(y)));
    }
    return chunks;
  }
  [[nodiscard]] int highest() const override { return world_.bounds().high.y; }

 private:
  const World& world_;
};

class Trial {
 public:
  Trial(const World& world, const Structure& structure)
      : world_(world.bounds(), world.materials(), {}, std::make_shared<Copier>(world)), structure_(structure, world_) {}

  Forecast run(const Place& edit) {
    // Trouble that was there before counts as known only where it has been looked for.
    structure_.examine(columns_of(edit, world_.bounds()), alone_);
    for (const Finding& old : structure_.findings(alone_)) known_.emplace(old.problem.kind, old.problem.place);
    for (const Placement& cell : edit.cells) put(cell.pos, world_.materials().cell(cell.material, cell.variant));
    std::vector<Finding> findings = new_findings();
    Forecast forecast{problems_of(findings)};

    const std::uint64_t last_check = structure_.stacks_checked() + most_checks;
    for (int round = 0; round < most_rounds && structure_.stacks_checked() < last_check; ++round) {
      const std::size_t before = changed_;
      for (const Finding& finding : findings) {
        for (const CellPos pos : finding.giving_way) put(pos, {});
      }
      if (changed_ == before) break;
      forecast.blocks_down += changed_ - before;
      findings = new_findings();
    }
    for (const Finding& finding : findings) forecast.blocks_down += finding.problem.blocks;
    return forecast;
  }

 private:
  void put(CellPos pos, Cell cell) {
    if (world_.at(pos) == cell) return;
    ++changed_;
    world_.set(pos, cell);
  }

  std::vector<Finding> new_findings() {
    structure_.notice(world_.collect_changes(alone_));
    structure_.examine({}, alone_);
    std::vector<Finding> findings = structure_.findings(alone_);
    std::erase_if(findings, [&](const Finding& each) {
      return known_.contains({each.problem.kind, each.problem.place});
    });
    return findings;
  }

  World world_;
  Structure structure_;
  Workers alone_{1};
  std::set<std::pair<FailureKind, Box>> known_;
  std::size_t changed_ = 0;
};

}  // namespace

std::vector<Problem> find_problems(const World& world, const Structure& structure, bool is_thorough) {
  Workers alone(1);
  Structure trial(structure, world);
  for (const ChunkPos chunk : is_thorough ? world.filled_chunks() : std::vector<ChunkPos>()) {
    if (!trial.is_exact(chunk.column())) trial.notice_whole(chunk.column());
  }
  trial.examine({}, alone);
  return problems_of(trial.findings(alone));
}

Forecast try_out(const Place& edit, const World& world, const Structure& structure) {
  return Trial(world, structure).run(edit);
}

}  // namespace cairn::sim
