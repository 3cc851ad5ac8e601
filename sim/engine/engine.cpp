#include "sim/engine/engine.hpp"

#include <stdexcept>
#include <utility>

#include "sim/world/census.hpp"
#include "sim/worldgen/terrain/terrain.hpp"

namespace cairn::sim {

std::vector<ChunkLayers> TickResult::changed_or_conducted() const {
  WakeList both;
  for (const auto* changes : {&changed, &conducted}) {
    for (const ChunkLayers& change : *changes) both.add(change.chunk, change.layers);
  }
  return both.take();
}

Engine::Engine(Empty, Scene scene, Settings settings)
    : settings_(std::move(settings)),
      scene_(std::move(scene)),
      scheduled_(std::make_move_iterator(scene_.edits.begin()), std::make_move_iterator(scene_.edits.end())),
      workers_(settings_.threads),
      world_(scene_.bounds, scene_.materials, scene_.edges, generator_of(scene_), settings_.swap),
      rules_(make_rules(world_, scene_)),
      oozes_(find_rule<Oozes>("oozes")),
      currents_(world_, find_rule<Pressure>("pressure")),
      structure_(world_) {
  scene_.edits = std::vector<TimedEdit>();
  for (const TimedEdit& timed : scheduled_) require_valid(timed.edit);
  std::ranges::stable_sort(scheduled_, {}, &TimedEdit::tick);
  for (const MaterialId id : scene_.materials.ids()) {
    const Material& material = scene_.materials[id];
    if (material.power > 0 || (scene_.collapse && is_solid(id) && !material.anchor)) breakable_.seek(id);
  }
}

Engine::Engine(Scene scene, Settings settings) : Engine(Empty{}, std::move(scene), std::move(settings)) {
  std::vector<Event> unheard;
  build_terrain();
  apply_due_edits(make_tick(unheard), nullptr);
  const Changes changes = world_.collect_changes(workers_);
  ledger_.enter(Cause::start, changes.tally);
  start(changes);

  while (settled_ticks_ < scene_.settle && !rules_rest()) {
    ++settled_ticks_;
    run_phases({}, false);
  }
  settings_.after_phase("settling");
}

void Engine::build_terrain() {
  if (world_.generator() != nullptr) return notice({.placed = world_.generator()->materials()});
  if (!scene_.terrain) return;
  const Terrain terrain(*scene_.terrain, scene_.bounds, scene_.materials);
  std::vector<ColumnPos> columns;
  scene_.bounds.for_each_column([&](ColumnPos column) { columns.push_back(column); });
  const auto chunks = workers_.gather<LooseChunk>(columns, 1, [&](ColumnPos column, auto& made) {
    std::ranges::move(terrain.generate(column), std::back_inserter(made));
  });
  world_.exchange(chunks, workers_);
  Tally tally;
  for (MaterialId id = 0; const std::uint64_t amount : count_holdings(world_).amounts)
    tally.add(id++, static_cast<std::int64_t>(amount));
  ledger_.enter(Cause::start, tally);
}

void Engine::start(const Changes& changes) {
  notice(changes);
  wake_at_edges();
  settings_.after_phase("edits");
  std::vector<Event> unheard;
  structure_.update(workers_, unheard);
  settings_.after_phase("analysis");
}

bool Engine::analysis_can_wait() const {
  return !scene_.rules.rules.empty() && world_.cache() == nullptr && breakable_.placed().empty();
}

Tick Engine::make_tick(std::vector<Event>& events) {
  return {settled_ticks_ + tick_, scene_.seed, world_, workers_, *settings_.kernels, events, &oozes_};
}

TickResult Engine::step(std::span<const Edit> edits) {
  for (const Edit& edit : edits) require_valid(edit);
  if (!edited_ && std::ranges::any_of(edits, [](const Edit& edit) { return size_of(edit) > 0; })) note_edited();
  tend_memory();
  ++tick_;
  return run_phases(edits, true);
}

void Engine::skip_rest(std::uint64_t last) {
  if (!scheduled_.empty()) last = std::min(last, scheduled_.front().tick - 1);
  if (rules_rest()) tick_ = std::max(tick_, last);
}

void Engine::run_to(std::uint64_t last) {
  for (skip_rest(last); tick_ < last; skip_rest(last)) step();
}

void Engine::notice(const Changes& changes) {
  constexpr std::size_t chunks_worth_sharing = 128;
  const auto tell = [&](std::size_t i) {
    i < rules_.size() ? rules_[i].rule->notice(world_, changes) : structure_.notice(changes);
  };
  workers_.for_each(rules_.size() + 1, tell, changes.chunks.size() >= chunks_worth_sharing);
  breakable_.notice(changes);
  if (world_.cache() == nullptr) return;
  const std::vector<ChunkPos> introduced = introductions_.make(world_, changes, tick_ + settled_ticks_, workers_);
  for (const RulePhase& each : rules_) each.rule->meet(introduced);
}

bool Engine::rules_rest() const {
  return std::ranges::all_of(rules_, [](const RulePhase& each) { return each.rule->at_rest(); }) &&
         (!scene_.collapse || collapse_.at_rest(structure_));
}

bool Engine::at_rest() const { return scheduled_.empty() && rules_rest(); }

std::vector<Awake> Engine::awake() {
  std::vector<Awake> all;
  if (!scheduled_.empty()) all.push_back({"edits", {}});
  for (const RulePhase& each : rules_) {
    if (!each.rule->at_rest()) each.rule->list_awake(world_, all.emplace_back(Awake{each.name, {}}).chunks);
  }
  if (scene_.collapse && !collapse_.at_rest(structure_)) {
    examine();
    collapse_.list_awake(structure_, workers_, all.emplace_back(Awake{"collapse", {}}).chunks);
  }
  for (auto& [phase, chunks] : all) {
    std::erase_if(chunks, [&](ChunkPos chunk) { return !world_.bounds().overlaps(Box::of(chunk)); });
    std::ranges::sort(chunks);
    chunks.erase(std::unique(chunks.begin(), chunks.end()), chunks.end());
  }
  // A rule that has only been told of changes far from its materials has no part in them.
  std::erase_if(all, [](const Awake& each) { return each.chunks.empty() && each.phase != "edits"; });
  return all;
}

void Engine::require_valid(const Edit& edit) const {
  if (check(edit, world_.bounds(), world_.materials()) != EditFault::none) {
    throw std::invalid_argument("an edit is outside the world, out of range, or of an unknown material");
  }
}

void Engine::note_edited() {
  edited_ = true;
  std::erase_if(scheduled_, [](const TimedEdit& timed) { return timed.unless_edited; });
}

void Engine::apply_due_edits(const Tick& tick, Displacement* displacement) {
  for (; !scheduled_.empty() && scheduled_.front().tick <= tick_; scheduled_.pop_front()) {
    apply_edit(tick, scheduled_.front().edit, displacement);
  }
}

std::uint64_t Engine::hash(std::vector<ChunkHash>* differing) {
  std::uint64_t hash = combine(world_.hash(workers_, differing), collapse_.hash(structure_));
  if (const std::uint64_t of_oozes = oozes_.hash(); of_oozes != 0) hash = combine(hash, of_oozes);
  if (const Focus::Regions& focus = world_.focus().regions()) {
    hash = combine(hash, focus->size());
    for (const Box& region : *focus) hash = combine(combine(hash, region.low), region.high);
  }
  const Wind wind = world_.wind();
  return wind == Wind{} ? hash : combine(hash, CellPos{wind.x, 0, wind.z});
}

std::vector<Problem> Engine::problems() {
  // Where nothing ever falls, trouble is no reason to keep a column in memory, so it may have been forgotten.
  if (!scene_.collapse && world_.cache() != nullptr) structure_.notice_everything();
  examine();
  return find_problems(structure_, workers_);
}

Forecast Engine::forecast(const Place& edit) {
  require_valid(edit);
  examine();
  return try_out(edit, world_, structure_, workers_);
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
  for (const Column* column : world_.columns()) columns.push_back(column->pos());
  notice(as_if_changed(world_, columns));
  wake_at_edges();
  structure_.set_alarmed(true);
}

}  // namespace cairn::sim
