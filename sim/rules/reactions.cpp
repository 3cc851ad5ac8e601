#include "sim/rules/reactions.hpp"

#include <set>
#include <stdexcept>

namespace cairn::sim {
namespace {

/// A fluid that becomes another keeps its amount.
Cell product(const Materials& materials, Cell cell, MaterialId into) {
  if (into == cell.material) return cell;
  Cell made = materials.cell(into);
  if (made.level != 0 && cell.level != 0) made.level = cell.level;
  return made;
}

}  // namespace

std::vector<Reaction> builtin_reactions(const Materials& materials) {
  return {{{materials.id("lava"), materials.id("water")}, {materials.id("stone"), materials.id("steam")}, certain / 2}};
}

struct Reactions::Outcome {
  std::vector<std::array<CellWrite, 2>> pairs;
  LayerMask in_contact = 0;
};

Reactions::Reactions(std::vector<Reaction> table, const Materials& materials) : table_(std::move(table)) {
  if (table_.size() > Reaction::most) throw std::invalid_argument("there are too many reactions");
  std::erase_if(table_,
                [](const Reaction& reaction) { return reaction.chance == 0 || reaction.between == reaction.into; });
  for (const auto& [between, into, chance] : table_) {
    const auto known = [&](MaterialId id) { return materials.has(id); };
    if (between[0] == air || !std::ranges::all_of(between, known) || !std::ranges::all_of(into, known)) {
      throw std::invalid_argument("a reaction starts with air, or names an unknown material");
    }
    unplaced_.set(between[0]);
  }
}

void Reactions::notice(const Changes& changes) {
  move_placed(changes, unplaced_, sought_);
  if (sought_.empty()) return;
  for (const ChunkChange& change : changes.chunks) changed_.add(change.chunk, change.layers());
}

void Reactions::wake_around_changes(const Tick& tick) {
  const std::vector<ChunkLayers> changed = changed_.take();
  const auto found = tick.workers.gather<LayerMask>(changed, 16, [&](const ChunkLayers& entry, auto& masks) {
    const Chunk& chunk = tick.world.chunk(entry.chunk);
    LayerMask& mask = masks.emplace_back();
    for_each_bit(entry.layers, [&](int y) {
      const auto is_here = [&](MaterialId id) {
        return tick.kernels.find(chunk.layer(material_plane, y), id, id).any();
      };
      if (std::ranges::any_of(sought_, is_here)) mask |= bit(y);
    });
  });
  for (std::size_t i = 0; i < changed.size(); ++i) sought_layers_.update(changed[i], found[i]);
  for (const ChunkLayers& change : changed) sought_layers_.wake_around(change, awake_);
}

void Reactions::react(const Tick& tick, const ChunkLayers& layers, Outcome& outcome) const {
  const Materials& materials = tick.world.materials();
  const Chunk& chunk = tick.world.chunk(layers.chunk);
  WorldReader cells(tick.world);
  for (std::size_t index = 0; index < table_.size(); ++index) {
    const Reaction& reaction = table_[index];
    const auto meet_neighbours = [&](CellPos pos, Cell cell) {
      for (std::size_t face = 0; face < faces.size(); ++face) {
        const CellPos beside = pos + faces[face];
        if (cells.material(beside) != reaction.between[1]) continue;
        const Cell other = cells.at(beside);
        if (cell.falling() || other.falling()) continue;
        outcome.in_contact |= bit(within_chunk(pos.y));
        const Chance chance(combine(tick.seed, index * faces.size() + face), tick.number, Chance::Use::reaction);
        if (!chance.at(pos).passes(reaction.chance)) continue;
        outcome.pairs.push_back({CellWrite{pos, cell, product(materials, cell, reaction.into[0])},
                                 CellWrite{beside, other, product(materials, other, reaction.into[1])}});
      }
    };
    for_each_bit(layers.layers, [&](int y) {
      const MaterialId first = reaction.between[0];
      tick.kernels.find(chunk.layer(material_plane, y), first, first).for_each_spot([&](int spot) {
        meet_neighbours(cell_at(layers.chunk.column(), spot, corner_of(layers.chunk).y + y), chunk.at(spot, y));
      });
    });
  }
}

void Reactions::step(const Tick& tick) {
  wake_around_changes(tick);
  if (awake_.empty()) return;
  const std::vector<ChunkLayers> awake = awake_.take();
  std::vector<Outcome> outcomes(awake.size());
  tick.workers.for_each(awake.size(), [&](std::size_t i) { react(tick, awake[i], outcomes[i]); });

  std::vector<std::pair<std::uint64_t, const std::array<CellWrite, 2>*>> lottery;
  for (std::size_t i = 0; i < awake.size(); ++i) {
    awake_.add(awake[i].chunk, outcomes[i].in_contact);
    for (const auto& pair : outcomes[i].pairs) {
      lottery.emplace_back(combine(combine(combine(tick.seed, tick.number), pair[0].pos), pair[1].pos), &pair);
    }
  }
  // Pairs that want the same cell are served by lot: an order of position would favour a direction.
  std::ranges::stable_sort(lottery, {}, [](const auto& ticket) { return ticket.first; });
  std::set<CellPos> used;
  std::vector<CellWrite> writes;
  for (const auto& [ticket, pair] : lottery) {
    if (used.contains((*pair)[0].pos) || used.contains((*pair)[1].pos)) continue;
    for (const CellWrite& write : *pair) used.insert(writes.emplace_back(write).pos);
  }
  tick.world.apply(writes, tick.workers);
}

}  // namespace cairn::sim
