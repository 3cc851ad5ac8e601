#include "sim/structure/structure_system.hpp"

namespace cairn::sim {

StructureSystem::StructureSystem(const Scene& scene, Structure& structure, const Impacts& impacts)
    : structure_(structure),
      impacts_(impacts),
      collapses_(scene.collapse),
      has_rule_table_(!scene.rules.rules.empty()) {
  for (const MaterialId id : scene.materials.ids()) {
    const Material& material = scene.materials[id];
    if (material.power > 0 || (collapses_ && is_solid(id) && !material.anchor)) breakable_.seek(id);
  }
}

void StructureSystem::notice(const World&, const Changes& changes) {
  structure_.notice(changes);
  breakable_.notice(changes);
}

void StructureSystem::update(const Tick& tick) {
  structure_.set_impacts(impacts_);
  structure_.update(tick.workers, tick.traffic.events);
  // After a plan it looks again: some failures had to wait their turn, and a piece that stops where it came loose looks
  // unchanged to the analysis.
  const bool is_due = structure_.has_new_trouble() || (plan_ && !plan_->empty());
  plan_.reset();
  if (collapses_ && is_due) plan_ = plan_collapse(structure_.find_failures(tick.workers));
}

void StructureSystem::start(const Tick& tick) { update(tick); }

void StructureSystem::step(const Tick& tick) {
  // A rule table can change every block in every tick, so while nothing could break they are analysed only on request.
  if (!has_rule_table_ || !breakable_.placed().empty() || plan_) update(tick);
}

void StructureSystem::list_pending(std::vector<ColumnPos>& columns) const {
  std::ranges::copy(structure_.needed_columns(collapses_), std::back_inserter(columns));
}

void StructureSystem::list_awake(const World&, std::vector<ChunkPos>& chunks) const {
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
