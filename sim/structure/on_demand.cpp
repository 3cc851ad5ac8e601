// How the analysis of a generated world grows and shrinks. window.hpp has the argument.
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
  const bool was_alarmed = alarmed_;
  widen({columns.begin(), columns.end()}, workers);
  alarmed_ = was_alarmed;
}

std::set<ColumnPos> Structure::needed_columns() const {
  std::set<ColumnPos> needed;
  for (const ColumnPos column : troubled_columns_) {
    if (!window_->trusts(column)) continue;
    find_field(column)->for_each_stack([&](const Stack& stack) {
      if (stack.floats() || stack.overloaded) needed.insert(column);
    });
  }
  for (const CellPos foot : leaning_feet_) needed.insert(column_of(foot));
  for (const auto& [pos, weight] : impacts_) needed.insert(column_of(pos));
  for (const auto& [column, field] : fields_) {
    if (!field->sources().empty()) needed.insert(column);
  }
  return needed;
}

std::vector<ColumnPos> Structure::island_of(ColumnPos start, std::set<ColumnPos>& unvisited) const {
  std::vector<ColumnPos> island{start};
  unvisited.erase(start);
  for (std::size_t next = 0; next != island.size();) {
    for (const StackField* beside : find_field(island[next++])->neighbours) {
      if (beside != nullptr && unvisited.erase(beside->pos()) != 0) island.push_back(beside->pos());
    }
  }
  return island;
}

void Structure::shrink(const std::set<ColumnPos>& in_use, Workers& workers) {
  const std::set<ColumnPos> needed = needed_columns();
  std::set<ColumnPos> kept, unvisited, again;
  for (const auto* columns : {&needed, &in_use}) {
    for (const ColumnPos column : *columns)
      for_each_column_around(column, 1, [&](ColumnPos near) { kept.insert(near); });
  }
  for (const auto& entry : fields_) unvisited.insert(entry.first);
  while (!unvisited.empty()) {
    // Nothing outside an island points into it, so it can simply go, and its needed parts be analysed afresh.
    const std::vector<ColumnPos> island = island_of(*unvisited.begin(), unvisited);
    const auto is_kept = [&](ColumnPos column) { return kept.contains(column) || power_.covers(column); };
    if (2 * std::ranges::count_if(island, is_kept) > std::ssize(island)) continue;
    for (const ColumnPos column : island) {
      bytes_ -= find_field(column)->bytes();
      fields_.erase(column);
      restressed_.erase(column);
      troubled_columns_.erase(column);
      window_->distrust(column);
      if (needed.contains(column)) again.insert(column);
    }
  }
  examine(std::vector(again.begin(), again.end()), workers);
}

}  // namespace cairn::sim
