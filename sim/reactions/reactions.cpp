#include "sim/reactions/reactions.hpp"

#include <stdexcept>

namespace cairn::sim {
namespace {

/// A product starts at its own temperature.
Cell product(const Materials& materials, Cell cell, MaterialId into, Roll& roll) {
  if (into == cell.material) return cell;
  Cell made = materials.changed(cell, into, roll);
  made.heat = materials[made.material].heat;
  return made;
}

/// A drop of water seldom sets a whole cell of lava.
Odds odds_between(const Materials& materials, Odds odds, Cell one, Cell other) {
  if (one.level < other.level) std::swap(one, other);
  const bool outweighs = materials[one.material].crusts && other.level != 0;
  return outweighs ? std::max<Odds>(1, odds * other.level / one.level) : odds;
}

}  // namespace

Reactions::Reactions(std::vector<Reaction> table, const World& world) : table_(std::move(table)) {
  if (table_.size() > Reaction::most) throw std::invalid_argument("there are too many reactions");
  std::erase_if(table_,
                [](const Reaction& reaction) { return reaction.chance == 0 || reaction.between == reaction.into; });
  first_at_edge_ = table_.size();
  for (std::size_t i = 0; i < first_at_edge_; ++i) {
    const auto [between, into, chance] = table_[i];
    const auto known = [&](MaterialId id) { return world.materials().has(id); };
    if (between[0] == air || !std::ranges::all_of(between, known) || !std::ranges::all_of(into, known)) {
      throw std::invalid_argument("a reaction starts with air, or names an unknown material");
    }
    if (between[0] != between[1] && std::ranges::count(world.borders().edges(), between[0], &Edge::material) > 0) {
      table_.push_back({{between[1], between[0]}, {into[1], into[0]}, chance});
    }
  }
  for (const Reaction& reaction : table_) seek(reaction.between[0]);
}

LayerMask Reactions::react(const Tick& tick, const ChunkLayers& layers, std::vector<WritePair>& pairs) const {
  const Materials& materials = tick.world.materials();
  WorldReader cells(tick.world);
  LayerMask in_contact = 0;
  const std::size_t count = tick.world.borders().is_on_rim(layers.chunk.column()) ? table_.size() : first_at_edge_;
  for (std::size_t index = 0; index < count; ++index) {
    const Reaction& reaction = table_[index];
    for_each_cell_of(tick, layers, reaction.between[0], [&](CellPos pos, Cell cell) {
      for (std::size_t face = 0; face < faces.size(); ++face) {
        if (cells.material_across(pos + faces[face]) != reaction.between[1]) continue;
        const CellPos beside = tick.world.borders().fold(pos + faces[face]);
        const Cell other = cells.across(beside);
        const bool inside = tick.world.bounds().contains(beside);
        if (beside == pos || cell.stands_in() || other.stands_in() || (inside && index >= first_at_edge_)) continue;
        if (!inside && reaction.into[0] == cell.material) continue;  // Nothing beyond an edge ever changes.
        in_contact |= bit(within_chunk(pos.y));
        const Chance chance(combine(tick.seed, index * faces.size() + face), tick.number, Chance::Use::reaction);
        Roll roll = chance.at(pos);
        if (!roll.passes(odds_between(materials, reaction.chance, cell, other))) continue;
        pairs.push_back({CellWrite{pos, cell, product(materials, cell, reaction.into[0], roll)},
                         CellWrite{beside, other, product(materials, other, reaction.into[1], roll)}});
      }
    });
  }
  return in_contact;
}

void Reactions::step(const Tick& tick) {
  std::vector<ChunkLayers> awake = take_awake(tick);
  const auto pairs = tick.workers.gather_batches<WritePair>(std::span(awake), 1, [&](auto batch, auto& decided) {
    for (ChunkLayers& entry : batch) entry.layers = react(tick, entry, decided);
  });
  for (const ChunkLayers& entry : awake) keep_awake(entry.chunk, entry.layers);
  apply_writes(tick.world, resolve_conflicts(tick, pairs), tick.workers);
}

}  // namespace cairn::sim
