#include "sim/structure/graph/stack_graph.hpp"

namespace cairn::sim {
namespace {

ColumnPos column_beside(ColumnPos pos, std::size_t side) { return {pos.x + sides[side].x, pos.z + sides[side].z}; }

}  // namespace

StackField* StackField::fetch_neighbour(std::size_t side) const {
  return trial_->find_field(column_beside(pos_, side));
}

StackField* StackGraph::own_field(ColumnPos pos) const {
  const auto found = fields_.find(pos);
  return found == fields_.end() ? nullptr : found->second.get();
}

StackField* StackGraph::find_field(ColumnPos pos) const {
  if (StackField* own = own_field(pos); own != nullptr || original_ == nullptr) return own;
  const StackField* field = original_->find_field(pos);
  return field != nullptr ? &link(field->copy()) : nullptr;
}

Stack* StackGraph::stack_at(CellPos pos) const {
  StackField* field = find_field(column_of(pos));
  return field != nullptr ? field->stack_at(pos) : nullptr;
}

StackField& StackGraph::link(std::unique_ptr<StackField> field) const {
  bytes_ += field->bytes();
  if (original_ != nullptr) field->trial_ = this;
  for (std::size_t side = 0; side < sides.size(); ++side) {
    StackField* other = own_field(column_beside(field->pos(), side));
    field->neighbours_[side] = other;
    if (other != nullptr) other->neighbours_[opposite(side)] = field.get();
  }
  const ColumnPos pos = field->pos();
  return *(fields_[pos] = std::move(field));
}

void StackGraph::detach() {
  original_ = nullptr;
  for (const auto& [pos, field] : fields_) {
    field->trial_ = nullptr;
    field->column_ = &world_.store().load(pos);
    field->impacts_ = &loads_;
  }
}

std::vector<CellPos> StackGraph::set_loads(const Impacts& impacts, const Burdens& burdens) {
  if (impacts_.empty() && impacts.empty() && burdens_ == burdens) return {};
  for (const Impacts* changed : {&std::as_const(impacts_), &impacts}) {
    for (const auto& [pos, impact] : *changed) pending_[column_of(pos)].add_block(pos);
  }
  std::vector<CellPos> shifted;
  for (const auto& [one, other] : {std::pair(&std::as_const(burdens_), &burdens), {&burdens, &burdens_}}) {
    for (const auto& [pos, weight] : *one) {
      if (const auto found = other->find(pos); found == other->end() || found->second != weight)
        pending_[column_of(pos)].add_block(shifted.emplace_back(pos));
    }
  }
  loads_ = impacts_ = impacts;
  burdens_ = burdens;
  for (const auto& [pos, weight] : burdens) loads_[pos].weight += weight;
  return shifted;
}

Touched StackGraph::rebuild(Workers& workers, const RebuiltField& tell) {
  struct Work {
    ColumnPos pos;
    const WeightChange* change;
    StackField* field = nullptr;
    StackField::Rebuilt rebuilt{};
    std::size_t growth = 0;  ///< In bytes. It wraps round if the field shrank.
  };
  constexpr int spots_worth_sharing = 64;
  Touched touched;
  touched.has_all = fields_.empty() && original_ == nullptr;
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
    if (each.field == nullptr) each.field = &link(std::make_unique<StackField>(world_, each.pos, loads_));
  }
  const auto rebuild = [&](std::size_t i) {
    Work& each = work[i];
    const std::size_t bytes_before = each.field->bytes();
    each.rebuilt = each.field->rebuild(world_.store().load(each.pos), *each.change);
    each.growth = each.field->bytes() - bytes_before;
  };
  workers.for_each(work.size(), rebuild, spots >= spots_worth_sharing);

  std::size_t fresh = 0;
  for (const Work& done : work) fresh += done.rebuilt.all_fresh ? done.field->places() : done.rebuilt.fresh.size();
  touched.stacks.reserve(fresh);
  std::vector<const Work*> vanished;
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
    if (!rebuilt.vanished.empty()) vanished.push_back(&done);
    tell(*done.field, rebuilt);
  }

  touched.add_all(touched.stacks, stack_batch, workers,
                  [](const Stack* fresh, auto add) { for_each_neighbour(*fresh, add); });
  touched.add_all(vanished, spots >= spots_worth_sharing ? 1 : SIZE_MAX, workers, [](const Work* done, auto add) {
    for (const auto [spot, bottom, solid_from, top] : done->rebuilt.vanished) {
      const Stack gone{.field = done->field, .bottom = bottom, .solid_from = solid_from, .top = top, .spot = spot};
      for_each_joint(gone, [&](const Joint& joint) { add(joint.other); });
      for (Stack& other : gone.field->stacks(gone.spot)) {
        if (other.top + 1 >= gone.bottom && other.bottom <= gone.top + 1) add(other);
      }
    }
  });
  return touched;
}

Touched StackGraph::drop(std::span<const ColumnPos> columns) {
  CAIRN_ASSERT(original_ == nullptr, "a trial drops no field, since it would copy that again");
  std::vector<std::pair<ColumnPos, std::size_t>> bared;
  for (const ColumnPos column : columns) {
    const auto entry = fields_.extract(column);
    if (!entry) continue;
    for (std::size_t side = 0; side < sides.size(); ++side) {
      StackField* beside = entry.mapped()->neighbours_[side];
      if (beside == nullptr) continue;
      beside->neighbours_[opposite(side)] = nullptr;
      bared.emplace_back(beside->pos(), opposite(side));
    }
    bytes_ -= entry.mapped()->bytes();
  }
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
  return touched;
}

}  // namespace cairn::sim
