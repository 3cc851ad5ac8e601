// A pass works outward from what changed, and each step stops where nothing differs:
//
// 1. The graph finds the stacks again in the spots that changed.
// 2. Generations and groundings are mended around them (graph/labels.cpp).
// 3. Loads are recomputed inward, from each stack whose blocks, label or neighbours changed (loads/loads.cpp).
//
// Each figure is a function of the cells and the impacts, so whatever edits led there, it equals a full analysis.
#include "sim/structure/incremental/analysis.hpp"

#include "sim/structure/loads/loads.hpp"

namespace cairn::sim {

Reanalysis Analysis::reanalyse(Workers& workers) {
  Reanalysis pass;
  const auto tell = [&](const StackField& field, const StackField::Rebuilt& rebuilt) {
    take_in(rebuilt.gone, pass);
    if (rebuilt.sources_changed) power.set_sources(field);
    power.touch(field.pos(), rebuilt.spots);
  };
  propagate(graph.rebuild(workers, tell), workers, pass);
  return pass;
}

Reanalysis Analysis::drop(std::span<const ColumnPos> columns, Workers& workers) {
  Touched bared = graph.drop(columns);
  for (const ColumnPos column : columns) {
    for (std::set<ColumnPos>* listed : {&trouble.columns, &doubts.suspect, &doubts.overloaded}) listed->erase(column);
  }
  std::erase_if(trouble.leaning_feet, [&](CellPos foot) { return graph.find_field(column_of(foot)) == nullptr; });
  Reanalysis pass;
  propagate(std::move(bared), workers, pass);
  return pass;
}

void Analysis::propagate(Touched touched, Workers& workers, Reanalysis& pass) {
  const std::vector<Relabelled> renumbered = update_generations(touched.stacks, workers);
  const std::vector<Relabelled>& regrounded = pass.regrounded = update_groundings(touched.stacks, workers);

  // A change reaches a cut above it only through a stack that hangs, or used to hang, at that cut.
  int highest_cut = touched.highest_change + 1;
  const auto moves_height = [](const Relabelled& r) { return (r.before ^ r.after) >> grounding_step_bits != 0; };
  for (const Relabelled& change : regrounded) {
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
  power.touch(touched.stacks);
  take_in(update_loads(touched.stacks, workers), pass);
  touched.stacks.resize(seeds);
  pass.seeds = {std::move(touched.stacks), highest_cut};
}

void Analysis::quietly(const std::function<void()>& work) {
  const bool was_new = trouble.is_new;
  auto restressed = std::exchange(restressed_, {});
  work();
  trouble.is_new = was_new;
  restressed_ = std::move(restressed);
}

void Analysis::take_in(std::span<const Checked> notes, Reanalysis& pass) {
  const StackField* field = nullptr;
  Heights* heights = nullptr;
  for (const Checked& note : notes) {
    stacks_checked_ += note.count;
    if (heights == nullptr || note.field != field) {
      field = note.field;
      heights = &restressed_[field->pos()];
      pass.checked.push_back(field->pos());
    }
    *heights = {std::min(heights->low, note.low), std::max(heights->high, note.high)};
    if (note.strain != Strain::slight) doubts.suspect.insert(field->pos());
    if (note.strain == Strain::overloaded) doubts.overloaded.insert(field->pos());
    if (!note.floats) continue;
    trouble.columns.insert(field->pos());
    trouble.is_new = true;
  }
}

void Analysis::note_restressed(ColumnPos column, int low, int high) {
  Heights& heights = restressed_[column];
  heights = {std::min(heights.low, low), std::max(heights.high, high)};
}

std::vector<ChunkPos> Analysis::take_restressed() {
  std::vector<ChunkPos> chunks;
  const int floor = graph.world().bounds().low.y;
  for (const auto& [column, heights] : std::exchange(restressed_, {})) {
    for (int y = chunk_index(floor + heights.low); y <= chunk_index(floor + heights.high); ++y) {
      chunks.push_back({column.x, y, column.z});
    }
  }
  std::ranges::sort(chunks);
  return chunks;
}

}  // namespace cairn::sim
