#include "sim/structure/structure.hpp"

namespace cairn::sim {

void Structure::notice(const Changes& changes) {
  for (const ColumnChange& change : changes.columns) analysis_.graph.notice(change.column, change.weights);
}

std::vector<Lean> Structure::find_sure_leans(const Seeds& seeds, Workers& workers) {
  while (true) {
    LeanSearch search = find_leans(seeds, workers, coverage_->sureness());
    if (search.unsure.empty()) return std::move(search.leans);
    coverage_->widen(analysis_, {search.unsure.begin(), search.unsure.end()}, {}, workers);
  }
}

bool Structure::note_leans(const Seeds& seeds, Workers& workers) {
  bool is_trouble = false;
  for (const Lean& lean : find_sure_leans(seeds, workers)) {
    if (lean.is_bonded) {
      analysis_.doubts.leans.push_back(lean);
    } else {
      analysis_.trouble.leaning_feet.insert(lean.foot);
      is_trouble = true;
    }
  }
  return is_trouble;
}

void Structure::update(Workers& workers, std::vector<Event>& events) {
  const StackGraph& graph = analysis_.graph;
  if (graph.is_current()) return;
  const bool leans = note_leans(coverage_->update(analysis_, workers), workers);
  const bool lost_protection = analysis_.power.update(
      graph.world().materials(), [&](ColumnPos pos) { return graph.find_field(pos); }, workers, events);
  if (leans || lost_protection) renew_trouble();
}

void Structure::examine(std::span<const ColumnPos> columns, Workers& workers) {
  std::vector<Event> unheard;
  update(workers, unheard);
  // What is wrong only for want of its neighbours is no new trouble.
  analysis_.quietly([&] {
    for (const ColumnPos column : coverage_->widen(analysis_, {columns.begin(), columns.end()}, {}, workers)) {
      if (troubled_stacks(column).empty()) analysis_.trouble.columns.erase(column);
    }
  });
}

void Structure::rescreen(std::span<const ColumnPos> columns, Workers& workers) {
  examine(columns, workers);
  Seeds hanging{.highest_cut = world().bounds().size().y};
  for (const ColumnPos column : columns) {
    StackField* field = analysis_.graph.find_field(column);
    if (field == nullptr) continue;
    analysis_.doubts.suspect.insert(column);
    field->for_each_stack([&](Stack& stack) {
      if (stack.hangs()) hanging.stacks.push_back(&stack);
    });
  }
  if (note_leans(hanging, workers)) renew_trouble();
}

void Structure::note_restressed(ColumnPos column, int low_y, int high_y) {
  analysis_.note_restressed(column, low_y - world().bounds().low.y, high_y - world().bounds().low.y);
}

std::vector<Stack*> Structure::troubled_stacks(ColumnPos column) const {
  std::vector<Stack*> found;
  if (!is_exact(column)) return found;
  analysis_.graph.find_field(column)->for_each_stack([&](Stack& stack) {
    if (stack.floats()) found.push_back(&stack);
  });
  return found;
}

std::vector<Lean> Structure::leans(Workers& workers) {
  Seeds feet;
  for (const CellPos foot : std::exchange(analysis_.trouble.leaning_feet, {})) {
    if (Stack* stack = analysis_.graph.stack_at(foot)) feet.stacks.push_back(stack);
    feet.highest_cut = std::max(feet.highest_cut, foot.y - analysis_.graph.world().bounds().low.y);
  }
  std::vector<Lean> found = find_sure_leans(feet, workers);
  std::erase_if(found, [](const Lean& lean) { return lean.is_bonded; });
  for (const Lean& lean : found) analysis_.trouble.leaning_feet.insert(lean.foot);
  return found;
}

Failures Structure::find_failures(std::span<const Failure> verdicts, Workers& workers) {
  CAIRN_ASSERT(analysis_.graph.is_current(), "failures are looked for only in an analysis that is up to date");
  std::vector<ColumnPos> judged;
  for (const Failure& failure : verdicts) {
    judged.push_back(column_of(failure.at));
    std::ranges::transform(failure.breaking, std::back_inserter(judged), column_of);
    std::ranges::transform(failure.moving, std::back_inserter(judged), column_of);
  }
  if (!judged.empty()) examine(distinct(judged), workers);
  // A lean off a bonded footing matters only where a solve has that fail.
  Seeds cracked;
  for (const Failure& failure : verdicts) {
    if (Stack* stack = analysis_.graph.stack_at(failure.at)) cracked.stacks.push_back(stack);
    cracked.highest_cut = std::max(cracked.highest_cut, failure.at.y + 1 - world().bounds().low.y);
  }
  std::vector<Lean> leaning = find_sure_leans(cracked, workers);
  std::erase_if(leaning, [](const Lean& lean) { return !lean.is_bonded || lean.utilisation <= breaking_point; });
  append(leaning, leans(workers));

  Trouble& trouble = analysis_.trouble;
  const std::vector<ColumnPos> columns(trouble.columns.begin(), trouble.columns.end());
  const std::vector<Stack*> troubled = workers.gather<Stack*>(
      columns, 2, [&](ColumnPos column, std::vector<Stack*>& found) { append(found, troubled_stacks(column)); });
  trouble.columns.clear();
  for (const StackField* field = nullptr; const Stack* stack : troubled) {
    if (std::exchange(field, stack->field) != stack->field) trouble.columns.insert(field->pos());
  }
  Failures failures = failures_among(troubled, leaning, verdicts, analysis_, workers);
  trouble.is_new = false;
  return failures;
}

void Structure::use_window(Workers& workers) {
  examine({}, workers);
  const std::set<ColumnPos> needed = needed_columns(true);
  coverage_ = windowed_coverage(analysis_.graph.world().bounds());
  examine(std::vector(needed.begin(), needed.end()), workers);
}

void Structure::analyse(std::span<const ColumnPos> columns, Workers& workers) {
  examine({}, workers);
  for (const ColumnPos column : columns) notice_whole(column);
  analysis_.quietly([&] { coverage_->widen(analysis_, {}, analysis_.reanalyse(workers), workers); });
}

std::set<ColumnPos> Structure::needed_columns(bool with_trouble) const {
  std::set<ColumnPos> needed;
  if (with_trouble) {
    for (const ColumnPos column : analysis_.trouble.columns) {
      if (!troubled_stacks(column).empty()) needed.insert(column);
    }
    for (const CellPos foot : analysis_.trouble.leaning_feet) needed.insert(column_of(foot));
  }
  for (const auto& [pos, impact] : impacts()) needed.insert(column_of(pos));
  for (const auto& [column, sources] : power().placed()) needed.insert(column);
  return needed;
}

std::set<ColumnPos> Structure::narrow(bool with_trouble, const std::function<bool(ColumnPos)>& is_in_use,
                                      Workers& workers) {
  const std::set<ColumnPos> needed = needed_columns(with_trouble);
  examine(std::vector(needed.begin(), needed.end()), workers);
  return coverage_->narrow(analysis_, [&](ColumnPos column) {
    return needed.contains(column) || power().covers(column) || is_in_use(column);
  });
}

void Structure::drop(std::span<const ColumnPos> columns, Workers& workers) {
  analysis_.quietly([&] { coverage_->widen(analysis_, {}, analysis_.drop(columns, workers), workers); });
}

}  // namespace cairn::sim
