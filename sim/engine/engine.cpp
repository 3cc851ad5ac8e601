#include "sim/engine/engine.hpp"

#include "sim/bodies/system/body_edits.hpp"
#include "sim/structure/system/structure_system.hpp"
#include "sim/worldgen/terrain/on_demand.hpp"
#include "sim/worldgen/terrain/terrain.hpp"

namespace cairn::sim {
namespace {

Scene with_debris_colours(Scene scene) {
  scene.materials.tint_debris(scene.palette);
  return scene;
}

}  // namespace

Engine::Parts::Parts(const Scene& scene, World& world, Workers& workers, const Settings& settings)
    : structure(world),
      equilibrium(world, structure),
      systems(make_systems(scene, world, objects, structure, equilibrium)),
      pager(world, structure, systems.phases, workers,
            {settings.memory_cap, settings.swap != nullptr, scene.collapse}) {}

Engine::Engine(Empty, Scene scene, Settings settings)
    : settings_(std::move(settings)),
      scene_(with_debris_colours(std::move(scene))),
      script_(std::exchange(scene_.edits, {})),
      workers_(settings_.threads),
      world_(scene_.bounds, scene_.materials, scene_.edges, generator_of(scene_), settings_.swap) {
  if (settings_.kernels == nullptr) settings_.kernels = &supported_kernels().front();
  for (const TimedEdit& timed : script_) require_valid(timed.edit);
  std::ranges::stable_sort(script_, {}, &TimedEdit::tick);
  make_parts();
}

Engine::Engine(Scene scene, Settings settings) : Engine(Empty{}, std::move(scene), std::move(settings)) { build(); }

void Engine::make_parts() {
  parts_.reset();
  parts_ = std::make_unique<Parts>(scene_, world_, workers_, settings_);
  world_.set_currents(parts_->systems.currents.get());
  notice({.placed = on_demand_materials(scene_)});
}

void Engine::schedule(std::uint64_t first) {
  scheduled_.assign(std::ranges::lower_bound(script_, first, {}, &TimedEdit::tick), script_.end());
  for (TimedEdit& timed : scheduled_) timed.tick += std::min(reset_at_, UINT64_MAX - timed.tick);
}

void Engine::build() {
  schedule(1);
  build_terrain();
  TickTraffic unheard;
  for (const TimedEdit& timed : script_) {
    if (timed.tick == 0) apply_edit(make_tick(unheard), timed.edit);
  }
  const Changes changes = world_.collect_changes(workers_);
  ledger_.enter(start_cause, changes.tally);
  start(changes);
  while (settled_ticks_ < scene_.settle && !systems_rest()) {
    ++settled_ticks_;
    run_phases({}, false);
  }
  settings_.after_phase("settling");
}

void Engine::build_terrain() {
  if (!scene_.terrain || scene_.terrain->on_demand) return;
  const Terrain terrain(*scene_.terrain, scene_.bounds, scene_.materials);
  std::vector<ColumnPos> columns;
  scene_.bounds.for_each_column([&](ColumnPos column) { columns.push_back(column); });
  const auto chunks = workers_.gather<ChunkCopy>(columns, 1, [&](ColumnPos column, auto& made) {
    std::ranges::move(terrain.generate(column), std::back_inserter(made));
  });
  world_.exchange(chunks, workers_);
  notice(world_.collect_changes(workers_));
  parts_->equilibrium.forget_changes();  // As when it is made on demand, terrain is solved only near what changes.
  Tally tally;
  for (MaterialId id = 0; const std::uint64_t amount : count_holdings(world_).amounts)
    tally.add(id++, static_cast<std::int64_t>(amount));
  ledger_.enter(start_cause, tally);
}

void Engine::start(const Changes& changes) {
  notice(changes);
  wake_at_edges();
  settings_.after_phase("edits");
  TickTraffic unheard;
  for (const Phase& phase : parts_->systems.phases) {
    phase.system->start(make_tick(unheard));
    const Changes made = world_.collect_changes(workers_);
    ledger_.enter(phase.cause, made.tally);
    if (made.any()) notice(made);
  }
  settings_.after_phase("analysis");
}

void Engine::finish_solves() {
  examine();
  if (!solves_as_it_goes(scene_)) parts_->equilibrium.screen_everything(world_);
  parts_->equilibrium.finish(workers_, *settings_.kernels);
  world_.collect_changes(workers_);
}

void Engine::wake_at_edges() {
  Changes supplied;
  for (std::size_t side = 0; side < sides.size(); ++side) {
    const MaterialId material = world_.borders().edge(side).material;
    if (material == air) continue;
    supplied.placed.set(material).set(air);
    supplied.warm |= world_.materials()[material].heat != 0;
    world_.borders().rim(side).for_each_chunk([&](ChunkPos chunk) { supplied.chunks.push_back(all_of(chunk)); });
  }
  notice(supplied);
}

void Engine::wake_everything() {
  std::vector<ColumnPos> columns;
  for (const ChunkPos chunk : world_.filled_chunks()) columns.push_back(chunk.column());
  notice(as_if_changed(world_.bounds(), distinct(columns)));
  wake_at_edges();
  parts_->structure.renew_trouble();
}

void Engine::require_valid(const Edit& edit) const {
  if (!has_start_ && std::holds_alternative<Reset>(edit))
    throw std::invalid_argument("the starting world is not known");
  if (check(edit, world_.bounds(), world_.materials()) != EditFault::none) {
    throw std::invalid_argument("an edit is outside the world, out of range, or of an unknown material");
  }
}

void Engine::note_edited() {
  edited_ = true;
  std::erase_if(scheduled_, [](const TimedEdit& timed) { return timed.unless_edited; });
}

std::vector<Awake> Engine::awake() const {
  std::vector<Awake> all;
  for (const Phase& phase : parts_->systems.phases) {
    if (phase.system->at_rest()) continue;
    if (all.empty() || all.back().phase != phase.awake_as) all.push_back({phase.awake_as, {}});
    phase.system->list_awake(world_, all.back().chunks);
  }
  for (auto& [phase, chunks] : all) {
    std::erase_if(chunks, [&](ChunkPos chunk) { return !world_.bounds().reaches(chunk); });
    sort_and_merge(chunks);
  }
  // A system that has only been told of changes far from its materials has no part in them.
  std::erase_if(all, [](const Awake& each) { return each.chunks.empty(); });
  if (!scheduled_.empty()) all.insert(all.begin(), {"edits", {}});
  return all;
}

const Avatar* Engine::avatar(ObjectId id) const {
  const ObjectRows<Avatar>& rows = parts_->objects.rows<Avatar>();
  const auto row = rows.find(id);
  return row != rows.end() ? &row->second.object : nullptr;
}

bool Engine::has_avatar(Author player) const {
  return std::ranges::any_of(parts_->objects.rows<Avatar>(),
                             [&](const auto& row) { return row.second.object.player == player; });
}

std::vector<MaterialId> Engine::body_blocks_dug_by(const Edit& edit) const {
  return blocks_dug_from_bodies(parts_->objects, edit);
}

Holdings Engine::holdings() const {
  Holdings held = count_holdings(world_);
  parts_->objects.count_matter(held);
  return held;
}

std::vector<Problem> Engine::problems() const {
  // Where nothing ever falls, trouble is no reason to keep a column analysed.
  return find_problems({world_, parts_->structure, parts_->equilibrium, *settings_.kernels}, !scene_.collapse,
                       !solves_as_it_goes(scene_));
}

Forecast Engine::what_if(const Place& edit) const { return begin_what_if(edit)->finish(); }

std::unique_ptr<WhatIf> Engine::begin_what_if(const Place& edit) const {
  require_valid(edit);
  return std::make_unique<WhatIf>(Original{world_, parts_->structure, parts_->equilibrium, *settings_.kernels}, edit);
}

}  // namespace cairn::sim
