#include "sim/structure/structure.hpp"

#include <utility>

#include "sim/structure/labels.hpp"
#include "sim/structure/loads.hpp"

namespace cairn::sim {

/// The stacks that an update must look at, each once.
struct Structure::Touched {
  std::vector<Stack*> stacks;
  std::vector<Stack*> reweighed;
  int highest_change = 0;
  bool has_all = false;  ///< In a first analysis there are no neighbours left to add.

  void add(Stack* stack) {
    if (stack->claim(Stack::touched)) stacks.push_back(stack);
  }

  template <class Items, class ForEachNeighbour>
  void add_neighbours(const Items& items, Workers& workers, ForEachNeighbour neighbours_of) {
    if (has_all) return;
    const auto found = workers.gather<Stack*>(items, stack_batch, [&](const auto& item, std::vector<Stack*>& out) {
      neighbours_of(item, [&](Stack& other) {
        if (!other.has(Stack::touched)) out.push_back(&other);
      });
    });
    for (Stack* stack : found) add(stack);
  }
};

Structure::Structure(const World& world) : world_(world) {
  if (world.cache() != nullptr) window_.emplace(world.bounds());
}

void Structure::notice(const Changes& changes) {
  for (const ColumnChange& change : changes.columns) pending_[change.column] |= change.weights;
}

WeightChange Structure::whole_column() const {
  return {Footprint::of(Box::of({})), {}, world_.bounds().low.y, world_.bounds().high.y};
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
    StackField* field;
    const WeightChange* change;
    StackField::Rebuilt rebuilt;
  };
  Touched touched;
  touched.has_all = fields_.empty();
  std::vector<Work> work;
  const auto pending = pending_.take();
  work.reserve(pending.size());
  for (const auto& [pos, change] : pending) work.push_back({&make_field(pos), &change, {}});
  for (const Work& each : work) bytes_ -= each.field->bytes();
  workers.for_each(work.size(), [&](std::size_t i) { work[i].rebuilt = work[i].field->rebuild(*work[i].change); });

  std::size_t fresh = 0;
  for (const Work& done : work) fresh += done.rebuilt.fresh.size();
  touched.stacks.reserve(fresh);
  std::vector<Stack> vanished;
  for (Work& done : work) {
    bytes_ += done.field->bytes();
    const StackField::Rebuilt rebuilt = std::move(done.rebuilt);
    if (!rebuilt.spots.any()) continue;
    for (Stack* stack : rebuilt.fresh) touched.add(stack);
    touched.reweighed.insert(touched.reweighed.end(), rebuilt.reweighed.begin(), rebuilt.reweighed.end());
    touched.highest_change = std::max(touched.highest_change, done.change->highest - done.field->floor());
    vanished.insert(vanished.end(), rebuilt.vanished.begin(), rebuilt.vanished.end());
    for (const Stack& stack : rebuilt.vanished) note_checked(stack);
    if (rebuilt.sources_changed) power_.set_sources(*done.field);
    power_.touch(done.field->pos(), rebuilt.spots);
  }

  touched.add_neighbours(touched.stacks, workers,
                         [](const Stack* fresh, auto add) { for_each_neighbour(*fresh, add); });
  touched.add_neighbours(vanished, workers, [](const Stack& gone, auto add) {
    for_each_joint(gone, [&](const Joint& joint) { add(joint.other); });
    for (Stack& other : gone.field->stacks(gone.spot)) {
      if (other.top + 1 >= gone.bottom && other.bottom <= gone.top + 1) add(other);
    }
  });
  return touched;
}

Structure::Seeds Structure::reanalyse(Workers& workers) {
  last_noted_ = {};
  Touched touched = rebuild_stacks(workers);
  const std::vector<Relabelled> renumbered = update_generations(touched.stacks, workers);
  const std::vector<Relabelled> regrounded = update_groundings(touched.stacks, workers);

  // A change reaches a cut above it only through a stack that hangs, or used to hang, at that cut.
  int highest_cut = touched.highest_change + 1;
  for (const auto& [stack, before] : regrounded) {
    if (window_ && reaches_far(*stack)) suspects_.insert(stack->field->pos());
    const int old_height = static_cast<int>(before >> grounding_step_bits);
    if (old_height == stack->grounding_height()) continue;
    highest_cut = std::max(highest_cut, old_height);
    touched.add(stack);
    if (stack->under_stack) touched.add(stack->above());
  }
  for (Stack* stack : touched.reweighed) touched.add(stack);
  const std::size_t seeds = touched.stacks.size();

  for (const Relabelled& change : renumbered) touched.add(change.stack);
  touched.add_neighbours(renumbered, workers, [](const Relabelled& r, auto add) { for_each_neighbour(*r.stack, add); });
  for (Stack* stack : touched.stacks) {
    stack->clear(Stack::touched);
    power_.touch(*stack);
  }
  update_loads(touched.stacks, workers, [&](const Stack& stack) { note_checked(stack); });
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

void Structure::note_checked(const Stack& stack) {
  ++stacks_checked_;
  if (last_noted_.field != stack.field) {
    last_noted_ = {stack.field, &restressed_[stack.field->pos()]};
    if (window_) suspects_.insert(stack.field->pos());
  }
  if ((stack.floats() || stack.overloaded) && !std::exchange(last_noted_.troubled, true)) {
    troubled_columns_.insert(stack.field->pos());
    alarmed_ = true;
  }
  Heights& heights = *last_noted_.heights;
  heights = {std::min<int>(heights.low, stack.bottom), std::max<int>(heights.high, stack.top)};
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

std::vector<Stack*> Structure::troubled_stacks() {
  std::vector<Stack*> troubled;
  std::erase_if(troubled_columns_, [&](ColumnPos pos) {
    if (window_ && !window_->trusts(pos)) return true;
    const std::size_t before = troubled.size();
    find_field(pos)->for_each_stack([&](Stack& stack) {
      if (stack.floats() || stack.overloaded) troubled.push_back(&stack);
    });
    return troubled.size() == before;
  });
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
