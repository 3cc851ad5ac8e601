// Each chunk in sight of a change is judged a layer at a time, as sets of cells: a rule takes those that pass its tests
// from the cells that no earlier rule took. Outcomes are written only once all are made. A layer stays awake while a
// rule there waits on chance or a timer.
#include "sim/automata/automaton.hpp"

#include <stdexcept>

#include "core/prefetch.hpp"
#include "sim/world/writes.hpp"

namespace cairn::sim {
namespace {

void convert(const Tick& tick, Column& column, const RuleOutcome::Conversion& conversion) {
  const Materials& materials = tick.world.materials();
  const auto& [cells, y, from, to] = conversion;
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

void carry_out(const Tick& tick, const RuleOutcome& outcome) {
  for (const RuleOutcome::Changed& changed : outcome.columns) {
    if (changed.conversions == 0) continue;
    const int y = outcome.conversions[changed.conversions - 1].y;
    prefetch_layer(changed.column->chunk(chunk_index(y)), material_plane, within_chunk(y));
  }
  std::size_t conversion = 0, timers = 0;
  for (const RuleOutcome::Changed& changed : outcome.columns) {
    Column& column = *changed.column;
    for (; conversion < changed.conversions; ++conversion) convert(tick, column, outcome.conversions[conversion]);
    for (; timers < changed.timers; ++timers) {
      const auto& [y, planes] = outcome.timers[timers];
      for (std::size_t i = 0; i < timer_planes.size(); ++i) {
        std::copy_n((*planes)[i].begin(), layer_cells,
                    column.writable_chunk(chunk_index(y)).writable_layer(timer_planes[i], within_chunk(y)));
      }
      column.note_conducted(y);
    }
  }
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

std::vector<ChunkLayers> Automaton::due(const Borders& borders) const {
  WakeList seen, due = awake_;
  for (const ChunkLayers& change : changed_.entries()) {
    for_each_within_height(change, rules_.upward_reach, [&](ChunkPos chunk, LayerMask layers) {
      if (layers == 0) return;
      seen.add(chunk, layers);
      for_each_column_across(borders, chunk.column(), [&](ColumnPos across) {
        due.add({across.x, chunk.y, across.z}, layers);
      });
    });
  }
  due.add(seen.take(1));
  std::vector<ChunkLayers> all = due.take();
  for (ChunkLayers& entry : all) entry.layers &= borders.layers_of(entry.chunk);
  std::erase_if(all, [](const ChunkLayers& entry) { return entry.layers == 0; });
  return all;
}

void Automaton::list_awake(const World& world, std::vector<ChunkPos>& chunks) const {
  for (const ChunkLayers& entry : due(world.borders())) chunks.push_back(entry.chunk);
}

void Automaton::step(const Tick& tick) {
  if (at_rest()) return;
  const std::vector<ChunkLayers> awake = tick.world.focus().sift(due(tick.world.borders()));
  changed_ = awake_ = {};
  // Enough that a flat world, with one layer to a chunk, is not all overhead.
  const std::size_t least = std::clamp<std::size_t>(awake.size() / tick.workers.threads() / 8, 1, 128);
  const auto batches = split_by_column(std::span(awake), &ChunkLayers::chunk, least);
  std::vector<RuleOutcome> outcomes(batches.size());
  tick.workers.for_each(batches.size(), [&](std::size_t i) {
    prefetch_ahead(tick.world, batches[i]);
    outcomes[i] = RuleJudge(tick, rules_).decide(batches[i]);
  });
  for (RuleOutcome& outcome : outcomes) {
    awake_.add(outcome.waiting.entries());
    for (RuleOutcome::Changed& changed : outcome.columns) changed.column = &tick.world.open_column(changed.pos);
  }
  constexpr std::size_t chunks_worth_sharing = 16;
  const auto write = [&](std::size_t i) { carry_out(tick, std::exchange(outcomes[i], {})); };
  tick.workers.for_each_again(outcomes.size(), write, awake.size() >= chunks_worth_sharing);
}

}  // namespace cairn::sim
