#include "sim/structure/structure.hpp"

#include <utility>

#include "sim/structure/graph/labels.hpp"

namespace cairn::sim {

/// The stacks that an update must look at, each once.
struct Structure::Touched {
  std::vector<Stack*> stacks;
  std::vector<Stack*> reweighed, remade;
  int highest_change = 0;
  bool has_all = false;  ///< In a first analysis there are no neighbours left to add.

  /// Calls `reach(item, add)` for each item, in parallel.
  template <class Items, class Reach>
  void add_all(const Items& items, std::size_t batch, Workers& workers, Reach reach) {
    if (has_all) return;
    append(stacks, workers.gather<Stack*>(items, batch, [&](const auto& item, std::vector<Stack*>& out) {
      reach(item, [&](Stack& stack) {
        if (stack.claim(Stack::touched)) out.push_back(&stack);
      });
    }));
  }
};

Structure::Structure(const World& world) : world_(world) {
  if (world.cache() != nullptr) window_.emplace(world.bounds());
}

void Structure::notice(const Changes& changes) {
  for (const ColumnChange& change : changes.columns) pending_[change.column] |= change.weights;
}

WeightChange Structure::whole_column() const {
  return {Footprint::whole(), {}, world_.bounds().low.y, world_.bounds().high.y};
}

void Structure::notice_everything() {
  for (const Column* column : world_.columns()) pending_[column->pos()] = whole_column();
}

void Structure::set_impacts(Impacts impacts) {
  for (const Impacts* changed : {&impacts_, &impacts}) {
    for (const auto& [pos, weight] : *changed) {
      WeightChange& change = pending_[column_of(pos)];
      change.blocks.add(spot_of(pos.x, pos.z));
      change.add_heights(pos.y, pos.y);
    }
  }
  impacts_ = std::move(impacts);
}

StackField* Structure::find_field(ColumnPos pos) const {
  const auto found = fields_.find(pos);
  return found == fields_.end() ? nullptr : found->second.get();
}

const Stack* Structure::stack_at(CellPos pos) const {
  StackField* field = find_field(column_of(pos));
  return field != nullptr ? field->stack_at(pos) : nullptr;
}

StackField& Structure::make_field(ColumnPos pos) {
  std::unique_ptr<StackField>& field = fields_[pos];
  if (field) return *field;
  field = std::make_unique<StackField>(world_, *world_.find_column(pos), impacts_);
  bytes_ += field->bytes();
  for (std::size_t side = 0; side < sides.size(); ++side) {
    StackField* other = find_field({pos.x + sides[side].x, pos.z + sides[side].z});
    field->neighbours[side] = other;
    if (other != nullptr) other->neighbours[(side + 2) % sides.size()] = field.get();
  }
  return *field;
}

Structure::Touched Structure::rebuild_stacks(Workers& workers) {
  struct Work {
    ColumnPos pos;
    const WeightChange* change;
    StackField* field = nullptr;
    StackField::Rebuilt rebuilt{};
    std::vector<Checked> gone{};
    std::size_t growth = 0;  ///< In bytes. It wraps round if the field shrank.
  };
  constexpr int spots_worth_sharing = 64;
  Touched touched;
  touched.has_all = fields_.empty();
  std::vector<Work> work;
  const auto pending = pending_.take();
  work.reserve(pending.size());
  int spots = 0;
  for (const auto& [pos, change] : pending) {
    work.push_back({pos, &change});
    if (spots < spots_worth_sharing) spots += change.blocks.count() + change.liquid.count();
  }
  workers.visit_all(work, 256, [&](Work& each) { each.field = find_field(each.pos); });
  for (Work& each : work) {
    if (each.field == nullptr) each.field = &make_field(each.pos);
  }
  const auto rebuild = [&](std::size_t i) {
    Work& each = work[i];
    const std::size_t bytes_before = each.field->bytes();
    each.rebuilt = each.field->rebuild(*each.change);
    each.growth = each.field->bytes() - bytes_before;
    for (const Stack& stack : each.rebuilt.vanished) note_checked(stack, each.gone);
  };
  workers.for_each(work.size(), rebuild, spots >= spots_worth_sharing);

  std::size_t fresh = 0;
  for (const Work& done : work) fresh += done.rebuilt.all_fresh ? done.field->places() : done.rebuilt.fresh.size();
  touched.stacks.reserve(fresh);
  std::vector<std::span<const Stack>> vanished;
  for (Work& done : work) {
    bytes_ += done.growth;
    StackField::Rebuilt& rebuilt = done.rebuilt;
    if (!rebuilt.spots.any()) continue;
    append(touched.stacks, rebuilt.fresh);
    if (rebuilt.all_fresh) {
      for (Stack& stack : done.field->first_stacks()) touched.stacks.push_back(&stack);
    }
    append(touched.reweighed, rebuilt.reweighed);
    append(touched.remade, rebuilt.remade);
    touched.highest_change = std::max(touched.highest_change, done.change->highest - world_.bounds().low.y);
    if (!rebuilt.vanished.empty()) vanished.emplace_back(rebuilt.vanished);
    take_in(done.gone);
    if (rebuilt.sources_changed) power_.set_sources(*done.field);
    power_.touch(done.field->pos(), rebuilt.spots);
  }

  touched.add_all(touched.stacks, stack_batch, workers,
                  [](const Stack* fresh, auto add) { for_each_neighbour(*fresh, add); });
  touched.add_all(vanished, spots >= spots_worth_sharing ? 1 : SIZE_MAX, workers, [](auto of_field, auto add) {
    for (const Stack& gone : of_field) {
      for_each_joint(gone, [&](const Joint& joint) { add(joint.other); });
      for (Stack& other : gone.field->stacks(gone.spot)) {
        if (other.top + 1 >= gone.bottom && other.bottom <= gone.top + 1) add(other);
      }
    }
  });
  return touched;
}

Structure::Seeds Structure::reanalyse(Workers& workers) { return reanalyse(rebuild_stacks(workers), workers); }

Structure::Seeds Structure::reanalyse(Touched touched, Workers& workers) {
  const std::vector<Relabelled> renumbered = update_generations(touched.stacks, workers);
  const std::vector<Relabelled> regrounded = update_groundings(touched.stacks, workers);

  // A change reaches a cut above it only through a stack that hangs, or used to hang, at that cut.
  int highest_cut = touched.highest_change + 1;
  const auto moves_height = [](const Relabelled& r) { return (r.before ^ r.after) >> grounding_step_bits != 0; };
  for (const Relabelled& change : regrounded) {
    if (window_ && reaches_far(*change.stack)) suspects_.insert(change.stack->field->pos());
    if (moves_height(change))
      highest_cut = std::max(highest_cut, static_cast<int>(change.before >> grounding_step_bits));
  }
  touched.add_all(regrounded, stack_batch, workers, [&](const Relabelled& change, auto add) {
    if (!moves_height(change)) return;
    add(*change.stack);
    if (change.stack->under_stack) add(*change.stack->above());
  });
  touched.add_all(touched.reweighed, stack_batch, workers, [](Stack* stack, auto add) { add(*stack); });
  touched.add_all(touched.remade, stack_batch, workers, [](Stack* stack, auto add) {
    add(*stack);
    // Beside it, only its parents and children feel what it is made of.
    for_each_neighbour(*stack, [&](Stack& other) {
      if (other.spot == stack->spot || other.generation != stack->generation) add(other);
    });
  });
  const std::size_t seeds = touched.stacks.size();

  touched.add_all(renumbered, stack_batch, workers, [](const Relabelled& change, auto add) {
    add(*change.stack);
    for_each_neighbour(*change.stack, add);
  });
  workers.visit_all(touched.stacks, 8 * stack_batch, [](Stack* stack) { stack->clear(Stack::touched); });
  power_.touch(touched.stacks);
  take_in(update_loads(touched.stacks, workers));
  touched.stacks.resize(seeds);
  return {std::move(touched.stacks), highest_cut};
}

void Structure::update(Workers& workers, std::vector<Event>& events) {
  if (pending_.empty()) return;
  const std::vector<Lean> leans = find_sure_leans(window_ ? reanalyse_on_demand(workers) : reanalyse(workers), workers);
  for (const Lean& lean : leans) leaning_feet_.insert(lean.foot);
  alarmed_ |= !leans.empty();
  alarmed_ |= power_.update(
      world_.materials(), [&](ColumnPos pos) { return find_field(pos); }, workers, events);
}

void Structure::quietly(const std::function<void()>& work) {
  const bool was_alarmed = alarmed_;
  auto restressed = std::exchange(restressed_, {});
  work();
  alarmed_ = was_alarmed;
  restressed_ = std::move(restressed);
}

void Structure::drop(std::span<const ColumnPos> columns, Workers& workers) {
  std::vector<std::pair<ColumnPos, std::size_t>> bared;
  for (const ColumnPos column : columns) {
    const auto entry = fields_.extract(column);
    if (!entry) continue;
    for (std::size_t side = 0; side < sides.size(); ++side) {
      StackField* beside = entry.mapped()->neighbours[side];
      if (beside == nullptr) continue;
      beside->neighbours[opposite(side)] = nullptr;
      bared.emplace_back(beside->pos(), opposite(side));
    }
    bytes_ -= entry.mapped()->bytes();
    troubled_columns_.erase(column);
    suspects_.erase(column);
  }
  std::erase_if(leaning_feet_, [&](CellPos foot) { return find_field(column_of(foot)) == nullptr; });

  // What is not analysed counts as air, so the stacks beside it have lost their neighbours.
  Touched touched;
  for (const auto& [column, side] : bared) {
    StackField* field = find_field(column);
    if (field == nullptr) continue;
    Footprint::of(Box::of({}).side(sides[side])).for_each_spot([&](int spot) {
      for (Stack& stack : field->stacks(spot)) {
        if (stack.claim(Stack::touched)) touched.stacks.push_back(&stack);
      }
    });
  }
  quietly([&] {
    reanalyse(std::move(touched), workers);
    if (window_) widen({}, workers);
  });
}

void Structure::take_in(std::span<const Checked> notes) {
  const StackField* field = nullptr;
  Heights* heights = nullptr;
  for (const Checked& note : notes) {
    stacks_checked_ += note.count;
    if (heights == nullptr || note.field != field) {
      field = note.field;
      heights = &restressed_[field->pos()];
      if (window_) suspects_.insert(field->pos());
    }
    *heights = {std::min(heights->low, note.low), std::max(heights->high, note.high)};
    if (!note.troubled) continue;
    troubled_columns_.insert(field->pos());
    alarmed_ = true;
  }
}

std::vector<ChunkPos> Structure::take_restressed() {
  std::vector<ChunkPos> chunks;
  const int floor = world_.bounds().low.y;
  for (const auto& [column, heights] : std::exchange(restressed_, {})) {
    for (int y = chunk_index(floor + heights.low); y <= chunk_index(floor + heights.high); ++y) {
      chunks.push_back({column.x, y, column.z});
    }
  }
  std::ranges::sort(chunks);
  return chunks;
}

std::vector<Stack*> Structure::troubled_stacks(Workers& workers) {
  std::vector<std::pair<ColumnPos, bool>> columns;
  for (const ColumnPos pos : troubled_columns_) columns.emplace_back(pos, false);
  auto troubled = workers.gather_batches<Stack*>(std::span(columns), 2, [&](auto batch, std::vector<Stack*>& found) {
    for (auto& [pos, is_troubled] : batch) {
      if (window_ && !window_->trusts(pos)) continue;
      const std::size_t before = found.size();
      find_field(pos)->for_each_stack([&](Stack& stack) {
        if (stack.floats() || stack.overloaded) found.push_back(&stack);
      });
      is_troubled = found.size() > before;
    }
  });
  for (const auto& [pos, is_troubled] : columns) {
    if (!is_troubled) troubled_columns_.erase(pos);
  }
  return troubled;
}

std::vector<Lean> Structure::leans(Workers& workers) {
  std::vector<Stack*> feet;
  int highest_cut = 0;
  for (const CellPos foot : std::exchange(leaning_feet_, {})) {
    if (Stack* stack = find_field(column_of(foot))->stack_at(foot)) feet.push_back(stack);
    highest_cut = std::max(highest_cut, foot.y - world_.bounds().low.y);
  }
  std::vector<Lean> found = find_sure_leans({feet, highest_cut}, workers);
  for (const Lean& lean : found) leaning_feet_.insert(lean.foot);
  return found;
}

}  // namespace cairn::sim
