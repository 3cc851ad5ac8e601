// What a simulation does about terrain: building it whole, or keeping one that is made on demand within its memory.
#include "sim/simulation.hpp"
#include "sim/terrain/terrain.hpp"
#include "sim/world/census.hpp"

namespace cairn::sim {
namespace {

/// Edits and floods make columns grow, which only counting them again finds out.
constexpr std::uint64_t ticks_between_counts = 64;

}  // namespace

std::shared_ptr<const Generator> generator_of(const Scene& scene) {
  if (!scene.terrain || !scene.terrain->on_demand) return nullptr;
  if (std::ranges::any_of(scene.edges, [](const Edge& edge) { return edge.kind != Edge::Kind::wall; })) {
    throw std::invalid_argument("terrain that is made on demand needs walls for edges");
  }
  return std::make_shared<Terrain>(*scene.terrain, scene.bounds, scene.materials);
}

void Simulation::build_terrain() {
  if (world_.cache() != nullptr) return notice({.placed = world_.cache()->generator().materials()});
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

std::vector<ColumnPos> Simulation::restless_columns() const {
  std::set<ColumnPos> columns = introductions_.recent(tick_ + settled_ticks_);
  columns.merge(structure_.needed_columns());
  std::vector<ChunkPos> awake;
  for (const RulePhase& each : rules_) each.rule->list_awake(world_, awake);
  for (const ChunkPos chunk : awake) columns.insert(chunk.column());
  std::erase_if(columns, [&](ColumnPos column) { return !world_.bounds().reaches(column); });
  return {columns.begin(), columns.end()};
}

void Simulation::tend_memory() {
  ColumnCache* cache = world_.cache();
  if (cache == nullptr) return;
  cache->age();
  const bool over = cache->bytes() + structure_.bytes() > settings_.memory_cap;
  if (++since_trim_ < (over ? Introductions::recent_ticks : ticks_between_counts) || (!over && !changed_since_trim_))
    return;
  trim_memory(settings_.memory_cap, true);
}

void Simulation::trim_memory(std::size_t cap, bool spare_recent) {
  if (world_.cache() == nullptr) return;
  since_trim_ = 0;
  changed_since_trim_ = false;
  // The analysis holds its columns in memory too, which about doubles what it costs.
  if (structure_.bytes() > cap / 3) {
    structure_.shrink(spare_recent ? introductions_.recent(tick_ + settled_ticks_) : std::set<ColumnPos>(), workers_);
  }
  const std::size_t room = cap - cap / 8;
  const auto is_analysed = [&](ColumnPos column) { return structure_.find_field(column) != nullptr; };
  const std::vector<ColumnPos> dropped = world_.trim(workers_, room - std::min(room, structure_.bytes()),
                                                     spare_recent ? Introductions::recent_ticks : 0, is_analysed);
  for (const RulePhase& each : rules_) {
    for (const ColumnPos column : dropped) each.rule->forget(world_, column);
  }
}

}  // namespace cairn::sim
