#include "sim/structure/system/structure_system.hpp"

namespace cairn::sim {
namespace {

/// A player who looks around sends an input in every tick, so those count for little.
bool is_crowd(const TickTraffic& traffic) {
  constexpr int edits_of_a_crowd = 16, inputs_per_edit = 8;
  const auto inputs =
      std::ranges::count_if(traffic.edits, [](const Edit& edit) { return holds_alternative<SteerAvatar>(edit); });
  const auto allowed = std::ranges::count(traffic.receipts, false, &Receipt::is_refused);
  return allowed - inputs + inputs / inputs_per_edit >= edits_of_a_crowd;
}

}  // namespace

StructureSystem::StructureSystem(const Scene& scene, Structure& structure, Equilibrium& equilibrium,
                                 const Impacts& impacts, const Burdens& burdens, const std::vector<Box>& unfinished)
    : structure_(structure),
      equilibrium_(equilibrium),
      impacts_(impacts),
      burdens_(burdens),
      unfinished_(unfinished),
      collapses_(scene.collapse),
      has_rule_table_(!scene.rules.rules.empty()),
      solves_(solves_as_it_goes(scene)) {
  for (const MaterialId id : scene.materials.ids()) {
    const Material& material = scene.materials[id];
    if (material.power > 0 || (collapses_ && is_solid(id) && !material.anchor)) breakable_.seek(id);
  }
}

void StructureSystem::notice(const World&, const Changes& changes) {
  structure_.notice(changes);
  equilibrium_.notice(changes);
  breakable_.notice(changes);
}

void StructureSystem::screen(const Tick& tick) {
  for (const CellPos block : structure_.set_loads(impacts_, burdens_)) equilibrium_.notice(block);
  structure_.update(tick.workers, tick.traffic.events);
}

void StructureSystem::make_plan(Workers& workers) {
  // After a plan it looks again: some failures had to wait their turn, and a piece that stops where it came loose looks
  // unchanged to the analysis.
  const bool is_due = structure_.has_new_trouble() || (plan_ && !plan_->empty());
  plan_.reset();
  if (collapses_ && is_due) plan_ = plan_collapse(structure_.find_failures(equilibrium_.failures(), workers));
  if (plan_ && plan_->spare(unfinished_)) structure_.renew_trouble();
}

void StructureSystem::start(const Tick& tick) {
  screen(tick);
  if (solves_) equilibrium_.start(tick.workers, tick.kernels);
  if (!equilibrium_.failures().empty()) structure_.renew_trouble();
  make_plan(tick.workers);
}

void StructureSystem::step(const Tick& tick) {
  // With a rule table, while nothing could break, the blocks are analysed only on request.
  const bool is_watched = !has_rule_table_ || !breakable_.placed().empty() || plan_;
  if (is_watched) screen(tick);
  if (solves_) {
    equilibrium_.step(tick.number, tick.workers, tick.kernels, unfinished_, is_crowd(tick.traffic),
                      tick.traffic.events);
  } else {
    equilibrium_.forget_changes();
  }
  if (is_watched) make_plan(tick.workers);
}

void StructureSystem::list_pending(std::vector<ColumnPos>& columns) const {
  std::ranges::copy(structure_.needed_columns(collapses_), std::back_inserter(columns));
}

void StructureSystem::list_awake(const World&, std::vector<ChunkPos>& chunks) const {
  equilibrium_.list_awake(chunks);
  if (!plan_) return;
  std::ranges::transform(plan_->breaking, std::back_inserter(chunks), chunk_of);
  for (const std::vector<Run>& piece : plan_->loose)
    box_around(piece).for_each_chunk([&](ChunkPos chunk) { chunks.push_back(chunk); });
}

std::size_t StructureSystem::bytes(std::optional<ColumnPos> column) const {
  if (!column) return structure_.bytes();
  const StackField* field = structure_.find_field(*column);
  return field != nullptr ? field->bytes() : 0;
}

}  // namespace cairn::sim
