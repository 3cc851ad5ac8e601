// A structure is solved when
//
// - a block beside it or on it changes, and it has marks from an earlier solve;
// - the screen condemns a stack or a lean that has none;
// - the screen suspects one that has none, near a change or near its way to the ground; or
// - the screen for liquid says so.
//
// Each of these is a function of the cells and of this tick's changes. Which stacks the analysis happened to check is
// not, in a paged world. That is why a mere suspect must be near a change: untouched terrain has some, and they would
// otherwise be solved whenever someone looked at them.
#include "sim/structure/equilibrium/triggers.hpp"
#include "sim/structure/loads/loads.hpp"

namespace cairn::sim {
namespace {

/// As far from a changed column as the analysis of a paged world is exact.
constexpr int near_change = 2 * local_reach;
/// Moving liquid changes heads in every tick, and a wall need not be solved as often.
constexpr std::uint64_t ticks_between_heads = 8;

void add_seed(const Stack& stack, std::vector<CellPos>& seeds) {
  const int height = highest_breakable(stack);
  if (stack.held() && height >= stack.solid_from) seeds.push_back(cell_of(stack, height));
}

bool has_mark(const Stack& stack, WorldReader& cells) {
  for (int height = stack.top; height >= stack.solid_from; --height) {
    if (cells.mark(cell_of(stack, height))) return true;
  }
  return false;
}

void add_marked(ColumnPos column, const WeightChange& change, const Structure& structure, std::vector<CellPos>& seeds) {
  WorldReader cells(structure.world());
  const auto add_within = [&](ColumnPos pos, const Footprint& spots) {
    if (!spots.any() || cells.column(pos) == nullptr || !may_have_marks(*cells.column(pos))) return;
    const StackField* field = structure.find_field(pos);
    if (field == nullptr) return;
    const int low = change.lowest - field->floor() - 1, high = change.highest - field->floor() + 1;
    spots.for_each_spot([&](int spot) {
      // From the top, since a change in a pile is felt by all that is under it.
      bool bears_change = false;
      const std::span<const Stack> stacks = field->stacks(spot);
      for (std::size_t i = stacks.size(); i-- > 0;) {
        const Stack& stack = stacks[i];
        bears_change = (bears_change && stack.under_stack) || (stack.top >= low && stack.bottom <= high);
        if (bears_change && has_mark(stack, cells)) add_seed(stack, seeds);
      }
    });
  };
  add_within(column, change.blocks.grown());
  const auto& rows = change.blocks.rows;
  Footprint east, west, south, north;
  for (int z = 0; z < chunk_edge; ++z) {
    east.rows[z] = rows[z] >> chunk_last;
    west.rows[z] = rows[z] << chunk_last;
  }
  south.rows.front() = rows.back();
  north.rows.back() = rows.front();
  add_within({column.x + 1, column.z}, east);
  add_within({column.x - 1, column.z}, west);
  add_within({column.x, column.z + 1}, south);
  add_within({column.x, column.z - 1}, north);
}

/// Calls `visit` for the stacks of a column that are at least so strained, and were never solved.
template <class Visit>
void for_each_unmarked(const Structure& structure, ColumnPos column, Strain least, Visit visit) {
  WorldReader cells(structure.world());
  const StackField* field = structure.find_field(column);
  for (int spot = 0; field != nullptr && spot < layer_cells; ++spot) {
    for (const Stack& stack : field->stacks(spot)) {
      if (stack.strain >= least && !cells.mark(cell_of(stack, highest_breakable(stack)))) visit(stack);
    }
  }
}

/// Calls `visit` for a cell here and there on one way from a change to the ground, while that is far off.
template <class Visit>
void for_each_far_bearer(ColumnPos column, const WeightChange& change, const Structure& structure, Visit visit) {
  const StackField* field = structure.find_field(column);
  if (field == nullptr) return;
  const Stack* stack = nullptr;
  change.blocks.grown().for_each_spot([&](int spot) {
    for (const Stack& each : field->stacks(spot)) {
      const bool is_touched =
          field->floor() + each.top + 1 >= change.lowest && field->floor() + each.bottom <= change.highest + 1;
      if (is_touched && each.held() && (stack == nullptr || each.generation > stack->generation)) stack = &each;
    }
  });
  while (stack != nullptr && stack->generation > local_reach) {
    if (stack->generation % near_change == local_reach + 1) visit(cell_of(*stack, stack->top));
    const Stack* next = stack->rests() ? stack->below() : nullptr;
    for_each_joint(*stack, [&](const Joint& joint) {
      if (next == nullptr && is_parent(*stack, joint)) next = &joint.other;
    });
    stack = next;
  }
}

void add_doubted(const ColumnChanges& changes, Structure& structure, std::vector<CellPos>& seeds) {
  Doubts& doubts = structure.doubts();
  std::erase_if(doubts.overloaded, [&](ColumnPos column) {
    if (!structure.is_exact(column)) return false;
    for_each_unmarked(structure, column, Strain::overloaded, [&](const Stack& stack) { add_seed(stack, seeds); });
    return true;
  });
  if (doubts.suspect.empty() && doubts.leans.empty()) return;

  const Box& bounds = structure.world().bounds();
  ColumnMap<std::vector<Box>> near;
  const auto add_near = [&](const Box& box) {
    Box around = box.grown(near_change).clipped(bounds);
    std::tie(around.low.y, around.high.y) = std::tie(bounds.low.y, bounds.high.y);
    around.for_each_column([&](ColumnPos each) { near[each].push_back(around); });
  };
  for (const auto& [column, change] : changes) {
    add_near(box_of(column, change));
    for_each_far_bearer(column, change, structure, [&](CellPos pos) { add_near({pos, pos}); });
  }
  const auto is_near = [&](CellPos pos) {
    const std::vector<Box>* boxes = near.find(column_of(pos));
    return boxes != nullptr && std::ranges::any_of(*boxes, [&](const Box& box) { return box.contains(pos); });
  };
  for (const auto& entry : near.entries()) {
    if (!doubts.suspect.contains(entry.first)) continue;
    bool any_left = false;
    for_each_unmarked(structure, entry.first, Strain::suspect, [&](const Stack& stack) {
      any_left = true;
      if (is_near(cell_of(stack, 0))) add_seed(stack, seeds);
    });
    if (!any_left) doubts.suspect.erase(entry.first);
  }
  WorldReader cells(structure.world());
  for (const Lean& lean : std::exchange(doubts.leans, {})) {
    if (!cells.mark(lean.foot) && (lean.utilisation > breaking_point || is_near(lean.foot))) seeds.push_back(lean.foot);
  }
}

}  // namespace

Box box_of(ColumnPos column, const WeightChange& change) {
  Footprint spots = change.blocks;
  spots |= change.liquid;
  const std::uint32_t along_x = spots.any_row(), along_z = spots.used_rows().bits;
  const CellPos corner = cell_at(column, 0, 0);
  return {
      corner + CellPos{std::countr_zero(along_x), change.lowest, std::countr_zero(along_z)},
      corner + CellPos{chunk_last - std::countl_zero(along_x), change.highest, chunk_last - std::countl_zero(along_z)}};
}

Triggers::Triggers(const Materials& materials) {
  for (const MaterialId id : materials.ids()) {
    if (materials.is_liquid(id)) liquids_.seek(id);
    if (is_solid(id) && !materials[id].anchor) breakables_.seek(id);
  }
}

void Triggers::notice(const Impacts& impacts) {
  for (const auto& [pos, impact] : impacts) changed_[column_of(pos)].add_block(pos);
}

void Triggers::notice(const Changes& changes) {
  liquids_.notice(changes);
  breakables_.notice(changes);
  changed_.reserve(changes.columns.size());
  for (const ColumnChange& change : changes.columns) changed_[change.column] |= change.weights;
}

void Triggers::add_to_backlog(std::span<const ColumnPos> columns) {
  std::ranges::copy_if(columns, std::back_inserter(backlog_), [&](ColumnPos column) {
    const WeightChange* change = changed_.find(column);
    return change == nullptr || !change->blocks.any();
  });
}

void Triggers::add_work_of(const Triggers& other) {
  for (const auto& [column, patch] : other.heads_) heads_[column].add(patch.spots, patch.lowest, patch.highest);
  append(backlog_, other.backlog_);
}

void Triggers::learn_materials_of(const Triggers& other) {
  liquids_ = other.liquids_;
  breakables_ = other.breakables_;
}

ColumnChanges Triggers::take_changes(Structure& structure, Workers& workers, std::size_t from_backlog) {
  const auto taken = std::span(backlog_).last(std::min(from_backlog, backlog_.size()));
  if (!taken.empty()) structure.rescreen(taken, workers);
  for (const ColumnPos column : taken) changed_[column] |= WeightChange::of_whole_column(structure.world().bounds());
  backlog_.resize(backlog_.size() - taken.size());
  return changed_.empty() ? ColumnChanges{} : changed_.take();
}

std::vector<CellPos> Triggers::screen_liquid(const ColumnChanges& changes, const World& world, Workers& workers,
                                             const Kernels& kernels, std::optional<std::uint64_t> tick) {
  struct Task {
    const WeightChange* walls = nullptr;
    std::optional<WetPatch> heads;
  };
  // What was ever placed is not saved, so it may only spare work that would find nothing.
  const bool may_break = !breakables_.placed().empty();
  std::map<ColumnPos, Task> by_column;
  for (const auto& [column, change] : changes) {
    if (change.liquid.any()) heads_[column].add(change.liquid, change.lowest, change.highest);
    if (may_break && may_be_wet() && change.blocks.any()) by_column[column].walls = &change;
  }
  std::erase_if(heads_, [&](const auto& entry) {
    const auto& [column, patch] = entry;
    // Columns take turns, in squares of four, so that no tick has them all and a wall is not solved for each.
    const auto turn = static_cast<std::uint32_t>((column.x >> 1) + 3 * (column.z >> 1));
    if (tick && (*tick + turn) % ticks_between_heads != 0) return false;
    if (may_break) by_column[column].heads = patch;
    return true;
  });
  const std::vector<std::pair<ColumnPos, Task>> tasks(by_column.begin(), by_column.end());
  return workers.gather<CellPos>(tasks, 1, [&](const auto& entry, std::vector<CellPos>& found) {
    const auto& [column, task] = entry;
    WetScreen screen(world, kernels);
    if (task.walls != nullptr) screen.screen_walls(column, *task.walls);
    if (task.heads) screen.screen_heads(column, *task.heads);
    append(found, screen.take_found());
  });
}

std::vector<CellPos> Triggers::find_seeds(const ColumnChanges& changes, Structure& structure, Workers& workers,
                                          const Kernels& kernels, std::optional<std::uint64_t> tick) {
  std::vector<CellPos> seeds = screen_liquid(changes, structure.world(), workers, kernels, tick);
  // Then the analysis may be out of date, too.
  if (breakables_.placed().empty()) return {};
  // One block stands for all in its spot that touch it.
  std::ranges::sort(seeds, UprightOrder{});
  seeds.erase(std::unique(seeds.begin(), seeds.end()), seeds.end());
  std::size_t kept = 0;
  for (std::size_t i = 0; i < seeds.size(); ++i) {
    if (i + 1 == seeds.size() || seeds[i + 1] != seeds[i] + up) seeds[kept++] = seeds[i];
  }
  seeds.resize(kept);
  for (const auto& [column, change] : changes) {
    if (change.blocks.any()) add_marked(column, change, structure, seeds);
  }
  if (!changes.empty() || !structure.doubts().leans.empty()) add_doubted(changes, structure, seeds);
  return seeds;
}

void Triggers::list_awake(const Box& bounds, std::vector<ChunkPos>& chunks) const {
  for (const auto& [column, patch] : heads_) chunks.push_back({column.x, chunk_index(patch.highest), column.z});
  for (const ColumnPos column : backlog_) chunks.push_back({column.x, chunk_index(bounds.low.y), column.z});
}

void Triggers::save(StateWriter& writer) const {
  writer(heads_.size());
  for (const auto& [column, patch] : heads_) {
    writer(column.x, column.z, patch.lowest, patch.highest);
    for (const std::uint32_t row : patch.spots.rows) writer(row);
  }
  writer(backlog_.size());
  for (const ColumnPos column : backlog_) writer(column.x, column.z);
}

void Triggers::restore(StateReader& reader, const Box& bounds) {
  const auto require = [](bool met) {
    if (!met) throw std::invalid_argument("a column that waits to be screened is outside the world");
  };
  const auto read_columns = [&](auto read_more) {
    std::size_t count = 0;
    for (reader(count); count > 0; --count) {
      ColumnPos column;
      reader(column.x, column.z);
      require(bounds.reaches(column));
      read_more(column);
    }
  };
  read_columns([&](ColumnPos column) {
    WetPatch& patch = heads_[column];
    reader(patch.lowest, patch.highest);
    require(bounds.low.y - chunk_edge <= patch.lowest && patch.lowest <= patch.highest &&
            patch.highest <= bounds.high.y + chunk_edge);
    for (std::uint32_t& row : patch.spots.rows) reader(row);
  });
  read_columns([&](ColumnPos column) { backlog_.push_back(column); });
}

}  // namespace cairn::sim
