// How the analysis of a paged world grows and shrinks. window.hpp has the argument.
#include "sim/structure/paging/coverage.hpp"

namespace cairn::sim {
namespace {

/// Adds the columns in which a stack may have come to reach far, or a power source to stand.
void add_suspects(const Reanalysis& pass, std::set<ColumnPos>& suspects) {
  suspects.insert(pass.checked.begin(), pass.checked.end());
  for (const Relabelled& change : pass.regrounded) {
    if (reaches_far(*change.stack)) suspects.insert(change.stack->field->pos());
  }
}

/// Adds the stacks that a change in these spots could reach, if they are held from close by.
void seed_around(const StackGraph& graph, ColumnPos column, const Footprint& spots, Seeds& seeds) {
  const Box& bounds = graph.world().bounds();
  std::optional<Box> hull;
  spots.for_each_spot([&](int spot) {
    const Box around = Box::around(cell_at(column, spot, bounds.low.y), local_reach + 1).clipped(bounds);
    hull = hull.value_or(around).joined(around);
  });
  if (!hull) return;
  hull->for_each_column([&](ColumnPos near) {
    StackField& field = *graph.find_field(near);
    Footprint::of(hull->clipped(Box::of({near.x, chunk_index(hull->low.y), near.z}))).for_each_spot([&](int spot) {
      for (Stack& stack : field.stacks(spot)) seeds.stacks.push_back(&stack);
    });
  });
}

class WindowedCoverage final : public Coverage {
 public:
  explicit WindowedCoverage(const Box& bounds) : bounds_(bounds), window_(bounds) {}
  [[nodiscard]] std::unique_ptr<Coverage> copy() const override { return std::make_unique<WindowedCoverage>(*this); }

  [[nodiscard]] bool trusts(ColumnPos column) const override { return window_.trusts(column); }
  [[nodiscard]] IsSure sureness() const override {
    return [this](const Stack& stack) { return window_.is_sure(stack); };
  }

  Seeds update(Analysis& analysis, Workers& workers) override {
    StackGraph& graph = analysis.graph;
    std::set<ColumnPos> changed;
    std::map<ColumnPos, Footprint> unwatched;
    for (const auto& [column, change] : graph.take_pending()) {
      changed.insert(column);
      if (!trusts(column)) (unwatched[column] = change.blocks) |= change.liquid;
      if (graph.find_field(column) != nullptr) graph.notice(column, change);
    }
    Reanalysis pass = analysis.reanalyse(workers);
    const std::vector<ColumnPos> added = widen(analysis, changed, pass, workers);
    Seeds seeds = std::move(pass.seeds);
    if (added.empty()) return seeds;

    // How these were before the change is not known, so look at all that it could have reached, at every height.
    analysis.trouble.is_new = true;
    seeds.highest_cut = bounds_.size().y;
    for (const ColumnPos column : added) {
      graph.find_field(column)->for_each_stack([&](Stack& stack) {
        if (reaches_far(stack)) seeds.stacks.push_back(&stack);
      });
    }
    for (const auto& [column, spots] : unwatched) seed_around(graph, column, spots, seeds);
    return seeds;
  }

  std::vector<ColumnPos> widen(Analysis& analysis, const std::set<ColumnPos>& columns, const Reanalysis& last,
                               Workers& workers) override {
    StackGraph& graph = analysis.graph;
    std::vector<ColumnPos> added;
    std::set<ColumnPos> wanted = columns, suspects;
    add_suspects(last, suspects);
    while (!wanted.empty() || !suspects.empty()) {
      bool is_missing = false;
      for (const ColumnPos column : std::exchange(wanted, {})) {
        if (!bounds_.reaches(column) || !window_.trust(column)) continue;
        added.push_back(column);
        analysis.trouble.columns.insert(column);
        for_each_column_around(column, 1, [&](ColumnPos near) {
          if (!bounds_.reaches(near)) return;
          suspects.insert(near);
          if (graph.find_field(near) != nullptr) return;
          graph.notice_whole(near);
          is_missing = true;
        });
      }
      if (is_missing) add_suspects(analysis.reanalyse(workers), suspects);
      for (const ColumnPos column : std::exchange(suspects, {})) add_needs(*graph.find_field(column), wanted);
    }
    return added;
  }

  std::vector<ColumnPos> lacking(const Analysis& analysis, Survey& survey) const override {
    const auto want = [&](ColumnPos column) {
      survey.columns.insert(column);
      if (window_.trusts(column) || !survey.window.trust(column)) return;
      for_each_column_around(column, 1, [&](ColumnPos near) {
        if (!bounds_.reaches(near)) return;
        survey.columns.insert(near);
        survey.front.insert(near);
      });
    };
    std::ranges::for_each(survey.wanted, want);
    std::vector<ColumnPos> missing;
    while (!survey.front.empty()) {
      std::ranges::copy_if(survey.front, std::back_inserter(missing),
                           [&](ColumnPos column) { return analysis.graph.find_field(column) == nullptr; });
      if (!missing.empty()) break;
      for (const ColumnPos column : std::exchange(survey.front, {})) {
        if (!survey.window.trusts(column) && survey.window.must_trust(*analysis.graph.find_field(column))) want(column);
      }
    }
    return missing;
  }

  std::set<ColumnPos> narrow(const Analysis& analysis, const std::function<bool(ColumnPos)>& is_kept) override {
    Survey survey({}, bounds_);
    std::ranges::copy_if(window_.trusted(), std::back_inserter(survey.wanted), is_kept);
    // All that these depend on is analysed already, so the survey ends at once.
    window_ = Window(bounds_);
    lacking(analysis, survey);
    window_ = std::move(survey.window);
    return std::move(survey.columns);
  }

 private:
  /// The column itself, if a trusted one depends on it, and all that its power sources cover.
  void add_needs(const StackField& field, std::set<ColumnPos>& wanted) const {
    if (!trusts(field.pos()) && window_.must_trust(field)) wanted.insert(field.pos());
    for (const PowerSource& source : field.sources()) {
      Box::around(source.pos, field.materials()[source.material].radius)
          .clipped(bounds_)
          .for_each_column([&](ColumnPos covered) {
            if (!trusts(covered)) wanted.insert(covered);
          });
    }
  }

  Box bounds_;
  Window window_;
};

}  // namespace

std::unique_ptr<Coverage> windowed_coverage(const Box& bounds) { return std::make_unique<WindowedCoverage>(bounds); }

}  // namespace cairn::sim
