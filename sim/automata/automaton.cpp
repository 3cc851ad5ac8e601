// Each chunk in sight of a change is judged a layer at a time, as sets of cells: a rule takes those that pass its tests
// from the cells that no earlier rule took. Outcomes are written only once all are made. A layer stays awake while a
// rule there waits on chance or a timer.
#include "sim/automata/automaton.hpp"

#include <stdexcept>

#include "core/prefetch.hpp"

namespace cairn::sim {
namespace {

void convert(const Tick& tick, Column& column, const RuleOutcome::Conversion& conversion) {
  const Materials& materials = tick.world.materials();
  const auto& [y, from, to, cells] = conversion;
  const Material& made = materials[to];
  Chunk& chunk = column.writable_chunk(chunk_index(y));
  const auto has_level = [&](MaterialId id) { return id != air && materials.is_fluid(id); };
  const bool has_own_heat = made.heat != 0 || made.keeps_heat;
  if (!has_level(from) && !has_level(to) && !has_own_heat &&
      chunk.is_zero({variant_plane, burn_plane}, within_chunk(y))) {
    tick.kernels.paint(chunk.writable_layer(material_plane, within_chunk(y)), cells, to);
    column.note_conversion(y, cells, from, to);
    return;
  }
  cells.for_each_spot([&](int spot) {
    Cell cell = materials.changed(column.at(spot, conversion.y), conversion.to);
    if (has_own_heat) cell.heat = made.heat;
    column.set(spot, conversion.y, cell);
  });
}

void carry_out(const Tick& tick, Column& column, const RuleOutcome& outcome) {
  for (const RuleOutcome::Conversion& conversion : outcome.conversions) convert(tick, column, conversion);
  for (const auto& [y, timers] : outcome.timers) {
    for (std::size_t i = 0; i < timer_planes.size(); ++i) {
      std::copy_n((*timers)[i].begin(), layer_cells,
                  column.writable_chunk(outcome.chunk.y).writable_layer(timer_planes[i], within_chunk(y)));
    }
    column.note_conducted(y);
  }
  column.pack();
}

/// Of the columns that a batch reads, those to its east are the ones that no earlier batch has.
void prefetch_ahead(const World& world, std::span<const ChunkLayers> batch) {
  for (const auto& [pos, layers] : batch) {
    const Column* east = world.store().in_memory({pos.x + 1, pos.z});
    if (east != nullptr) prefetch_layer(east->chunk(pos.y), material_plane, std::countr_zero(layers));
  }
}

}  // namespace

Automaton::Automaton(const RuleTable& table, const World& world) : rules_(table) {
  bool starts_in_air = false;
  for (const CompiledRules::Line& line : rules_.lines) {
    tests_quantity_ |= line.rule.least_quantity > 0 || line.rule.most_quantity < whole_quantity;
    starts_in_air |= line.rule.can_start_among(std::bitset<256>().set(air));
  }
  // No change ever tells of the chunks that are empty.
  if (starts_in_air &&
      (world.generator() != nullptr || world.bounds().chunk_count() > RuleTable::most_chunks_to_fill)) {
    throw std::invalid_argument("a rule that changes open air needs a smaller world");
  }
  if (starts_in_air) world.bounds().for_each_chunk([&](ChunkPos chunk) { awake_.add(chunk, all_layers); });
}

void Automaton::notice(const World&, const Changes& changes) {
  if (rules_.lines.empty()) return;
  for (const ChunkChange& change : changes.chunks) changed_.add(change.chunk, change.layers());
  if (!tests_quantity_) return;
  for (const ChunkLayers& change : changes.conducted) awake_.add(change.chunk, change.layers);
}

std::vector<ChunkLayers> Automaton::due(const Borders& borders, Workers& workers) const {
  WakeList seen;
  for (const ChunkLayers& change : changed_.entries()) {
    for_each_within_height(change, rules_.upward_reach,
                           [&](ChunkPos chunk, LayerMask layers) { seen.add(chunk, layers); });
  }
  const std::vector<ChunkLayers> changes = seen.take();
  WakeList due = awake_;
  due.add(workers.gather_batches<ChunkLayers>(std::span(changes), 256, [&](auto batch, auto& found) {
    WakeList around;
    for (const ChunkLayers& change : batch) {
      for_each_column_in_sight(borders, change.chunk.column(), [&](ColumnPos column) {
        around.add({column.x, change.chunk.y, column.z}, change.layers);
      });
    }
    found = around.take();
  }));
  std::vector<ChunkLayers> all = due.take();
  std::erase_if(all, [&](const ChunkLayers& entry) { return (entry.layers & borders.layers_of(entry.chunk)) == 0; });
  return all;
}

void Automaton::list_awake(const World& world, std::vector<ChunkPos>& chunks) const {
  Workers alone(1);
  for (const ChunkLayers& entry : due(world.borders(), alone)) chunks.push_back(entry.chunk);
}

void Automaton::step(const Tick& tick) {
  if (at_rest()) return;
  const std::vector<ChunkLayers> awake = tick.world.focus().sift(due(tick.world.borders(), tick.workers));
  changed_ = awake_ = {};
  // Enough to a task that a flat world, with one layer to a chunk, is not all overhead.
  const std::size_t batch = std::clamp<std::size_t>(awake.size() / tick.workers.threads() / 8, 1, 32);
  auto outcomes = tick.workers.gather_batches<RuleOutcome>(std::span(awake), batch, [&](auto entries, auto& decided) {
    prefetch_ahead(tick.world, entries);
    RuleJudge judge(tick, rules_);
    decided.reserve(entries.size());
    for (const ChunkLayers& entry : entries) decided.push_back(judge.decide(entry));
  });
  for (const RuleOutcome& outcome : outcomes) awake_.add(outcome.chunk, outcome.waiting);
  std::erase_if(outcomes,
                [](const RuleOutcome& outcome) { return outcome.conversions.empty() && outcome.timers.empty(); });
  constexpr std::size_t chunks_worth_sharing = 16;
  write_by_column(
      tick.world, tick.workers, std::span<const RuleOutcome>(outcomes),
      [](const RuleOutcome& outcome) { return corner_of(outcome.chunk); },
      [&](Column& column, const RuleOutcome& outcome) { carry_out(tick, column, outcome); }, chunks_worth_sharing);
  tick.workers.clear(outcomes);
}

}  // namespace cairn::sim
