// How the analysis of a paged world grows and shrinks. window.hpp has the argument.
#include <utility>

#include "sim/structure/structure.hpp"

namespace cairn::sim {

std::vector<ColumnPos> Structure::widen(std::set<ColumnPos> wanted, Workers& workers) {
  std::vector<ColumnPos> added;
  while (!wanted.empty() || !suspects_.empty()) {
    std::vector<ColumnPos> missing;
    for (const ColumnPos column : std::exchange(wanted, {})) {
      if (!world_.bounds().reaches(column) || !window_->trust(column)) continue;
      added.push_back(column);
      troubled_columns_.insert(column);
      for_each_column_around(column, 1, [&](ColumnPos near) {
        if (!world_.bounds().reaches(near)) return;
        suspects_.insert(near);
        if (find_field(near) != nullptr || pending_.find(near) != nullptr) return;
        pending_[near] = whole_column();
        missing.push_back(near);
      });
    }
    world_.preload(missing, workers);
    if (!missing.empty()) reanalyse(workers);
    for (const ColumnPos column : std::exchange(suspects_, {})) {
      StackField& field = *find_field(column);
      if (!window_->trusts(column) && window_->must_trust(field)) wanted.insert(column);
      for (const PowerSource& source : field.sources()) {
        Box::around(source.pos, world_.materials()[source.material].radius)
            .clipped(world_.bounds())
            .for_each_column([&](ColumnPos covered) {
              if (!window_->trusts(covered)) wanted.insert(covered);
            });
      }
    }
  }
  return added;
}

Structure::Seeds Structure::reanalyse_on_demand(Workers& workers) {
  std::set<ColumnPos> changed;
  std::map<ColumnPos, Footprint> unwatched;
  for (const auto& [column, change] : pending_.take()) {
    changed.insert(column);
    if (!window_->trusts(column)) (unwatched[column] = change.blocks) |= change.liquid;
    if (find_field(column) != nullptr) pending_[column] = change;
  }
  Seeds seeds = reanalyse(workers);
  const std::vector<ColumnPos> added = widen(changed, workers);
  if (added.empty()) return seeds;

  // How these were before the change is not known, so look at all that it could have reached, at every height.
  alarmed_ = true;
  seeds.highest_cut = world_.bounds().size().y;
  const auto seed = [&](ColumnPos column, const Footprint& spots) {
    spots.for_each_spot([&](int spot) {
      for (Stack& stack : find_field(column)->stacks(spot)) seeds.stacks.push_back(&stack);
    });
  };
  for (const ColumnPos column : added) {
    find_field(column)->for_each_stack([&](Stack& stack) {
      if (reaches_far(stack)) seeds.stacks.push_back(&stack);
    });
  }
  for (const auto& [column, spots] : unwatched) {
    std::optional<Box> hull;
    spots.for_each_spot([&, own = column](int spot) {
      const Box around =
          Box::around(cell_at(own, spot, world_.bounds().low.y), local_reach + 1).clipped(world_.bounds());
      hull = hull.value_or(around).joined(around);
    });
    if (!hull) continue;
    hull->for_each_column([&](ColumnPos near) {
      seed(near, Footprint::of(hull->clipped(Box::of({near.x, chunk_index(hull->low.y), near.z}))));
    });
  }
  return seeds;
}

std::vector<Lean> Structure::find_sure_leans(const Seeds& seeds, Workers& workers) {
  while (true) {
    LeanSearch search = find_leans(seeds.stacks, seeds.highest_cut, workers, window_ ? &*window_ : nullptr);
    if (search.unsure.empty()) return std::move(search.leans);
    widen({search.unsure.begin(), search.unsure.end()}, workers);
  }
}

void Structure::examine(std::span<const ColumnPos> columns, Workers& workers) {
  std::vector<Event> unheard;
  update(workers, unheard);
  if (!window_) return;
  // What is wrong only for want of its neighbours is no cause for alarm.
  quietly([&] {
    for (const ColumnPos column : widen({columns.begin(), columns.end()}, workers)) check_trouble(column);
  });
}

void Structure::start_paging(Workers& workers) {
  examine({}, workers);
  const std::set<ColumnPos> needed = needed_columns(true);
  window_.emplace(world_.bounds());
  examine(std::vector(needed.begin(), needed.end()), workers);
}

std::vector<ColumnPos> Structure::lacking(Survey& survey) const {
  const auto want = [&](ColumnPos column) {
    survey.columns.insert(column);
    if (window_->trusts(column) || !survey.window.trust(column)) return;
    for_each_column_around(column, 1, [&](ColumnPos near) {
      if (!world_.bounds().reaches(near)) return;
      survey.columns.insert(near);
      survey.front.insert(near);
    });
  };
  std::ranges::for_each(survey.wanted, want);
  std::vector<ColumnPos> missing;
  while (!survey.front.empty()) {
    std::ranges::copy_if(survey.front, std::back_inserter(missing),
                         [&](ColumnPos column) { return find_field(column) == nullptr; });
    if (!missing.empty()) break;
    for (const ColumnPos column : std::exchange(survey.front, {})) {
      if (!survey.window.trusts(column) && survey.window.must_trust(*find_field(column))) want(column);
    }
  }
  return missing;
}

void Structure::analyse(std::span<const ColumnPos> columns, Workers& workers) {
  for (const ColumnPos column : columns) pending_[column] = whole_column();
  quietly([&] {
    reanalyse(workers);
    widen({}, workers);
  });
}

bool Structure::check_trouble(ColumnPos column) const {
  bool found = false;
  if (is_exact(column))
    find_field(column)->for_each_stack([&](const Stack& stack) { found |= stack.floats() || stack.overloaded; });
  if (!found) troubled_columns_.erase(column);
  return found;
}

std::set<ColumnPos> Structure::needed_columns(bool with_trouble) const {
  std::set<ColumnPos> needed;
  if (with_trouble) {
    for (const ColumnPos column : std::set(troubled_columns_)) {
      if (check_trouble(column)) needed.insert(column);
    }
    for (const CellPos foot : leaning_feet_) needed.insert(column_of(foot));
  }
  for (const auto& [pos, weight] : impacts_) needed.insert(column_of(pos));
  for (const auto& [column, field] : fields_) {
    if (!field->sources().empty()) needed.insert(column);
  }
  return needed;
}

std::set<ColumnPos> Structure::narrow(const std::set<ColumnPos>& needed,
                                      const std::function<bool(ColumnPos)>& is_in_use, Workers& workers) {
  examine(std::vector(needed.begin(), needed.end()), workers);
  Survey survey({}, world_.bounds());
  std::ranges::copy_if(window_->trusted(), std::back_inserter(survey.wanted), [&](ColumnPos column) {
    return needed.contains(column) || power_.covers(column) || is_in_use(column);
  });
  // All that these depend on is analysed already, so the survey ends at once.
  window_.emplace(world_.bounds());
  lacking(survey);
  window_ = std::move(survey.window);
  return std::move(survey.columns);
}

}  // namespace cairn::sim
