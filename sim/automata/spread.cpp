#include "sim/automata/spread.hpp"

namespace cairn::sim {

Spread::Spread(const RuleTable& table, const Materials& materials)
    : tables_(materials), odds_(to_odds(std::min(1.0, table.quantity.chance * table.speed))) {
  const auto to_share = [](double value) {
    return static_cast<std::uint8_t>(std::min(255.0, std::ceil(value * (1 << HeatTables::share_bits))));
  };
  tables_.planes = quantity_planes;
  tables_.ebbs = table.quantity.decay > 0;
  tables_.conductivity = tables_.cooling = tables_.response = {};
  tables_.at_edge = {};
  for (const auto& [id, weight, held_at] : table.quantity.carriers) {
    tables_.conductivity[id] = to_share(weight / 8);
    tables_.cooling[id] = to_share(table.quantity.decay);
    tables_.response[id] = held_at ? 0 : UINT8_MAX;
    tables_.at_edge[id] = static_cast<Heat>(std::lround(held_at.value_or(0) * whole_quantity));
    free_[id] = !held_at;
    if (tables_.at_edge[id] != 0) sources_.push_back(id);
  }
}

void Spread::notice(const World&, const Changes& changes) {
  if (sources_.empty()) return;
  for (const ChunkChange& change : changes.chunks) changed_.add(change.chunk, change.layers());
  for (const ChunkLayers& change : changes.conducted) changed_.add(change.chunk, change.layers);
}

bool Spread::amend(const Tick& tick, const Chunk& chunk, Conducted& layer) const {
  const int y = within_chunk(layer.corner.y);
  const std::uint8_t* materials = chunk.layer(material_plane, y);
  const Chance chance = tick.chance(Chance::Use::spread);
  bool held_back = false;
  for (int spot = 0; spot < layer_cells; ++spot) {
    Heat value = tables_.at_edge[materials[spot]];
    if (free_[materials[spot]]) {
      if (odds_ == certain) continue;
      value = chunk.at(quantity_planes, spot, y);
      if (value == heat_from(layer.values[0][spot], layer.values[1][spot]) ||
          chance.at(cell_at(column_of(layer.corner), spot, layer.corner.y)).passes(odds_)) {
        continue;
      }
      held_back = odds_ != 0;
    }
    layer.values[0][spot] = static_cast<std::uint8_t>(value);
    layer.values[1][spot] = static_cast<std::uint8_t>(value >> 8);
  }
  return held_back;
}

void Spread::step(const Tick& tick) {
  if (changed_.empty()) return;
  const std::vector<ChunkLayers> awake = tick.world.focus().sift(with_neighbours(tick.world, changed_.take()));
  std::vector<LayerMask> waiting(awake.size());
  const auto has_source = [&](const Chunk& chunk, int y) {
    return std::ranges::any_of(
        sources_, [&](MaterialId id) { return tick.kernels.find(chunk.layer(material_plane, y), id, id).any(); });
  };
  conduct(tick, awake, tables_, {has_source, [&](std::size_t i, const Chunk& chunk, Conducted& layer) {
                                   if (amend(tick, chunk, layer)) waiting[i] |= bit(within_chunk(layer.corner.y));
                                 }});
  for (std::size_t i = 0; i < awake.size(); ++i) changed_.add(awake[i].chunk, waiting[i]);
}

}  // namespace cairn::sim
