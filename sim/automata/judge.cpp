#include "sim/automata/judge.hpp"

namespace cairn::sim {

CompiledRules::CompiledRules(const RuleTable& table) {
  for (const CellRule& rule : table.rules) {
    const double chance = std::min(1.0, rule.chance * table.speed);
    if (chance == 0) continue;
    Line& line = lines.emplace_back(Line{rule, {}, static_cast<std::uint64_t>(std::ceil(chance * sure))});
    for (const CountTest& test : rule.tests) {
      const NeighbourCount count{test.materials, reach_of(rule.neighbourhood, rule.axes),
                                 rule.neighbourhood == Neighbourhood::von_neumann};
      upward_reach = std::max(upward_reach, count.reach.y);
      const std::size_t index = std::ranges::find(counts, count) - counts.begin();
      if (index == counts.size()) counts.push_back(count);
      Test& compiled = line.tests.emplace_back(Test{index, {}, size_of(rule.neighbourhood, rule.axes) / 16 + 1});
      for (std::size_t number = 0; number < test.allowed.size(); ++number)
        compiled.allowed[number] = test.allowed[number];
    }
  }
}

Footprint RuleJudge::passing(const CompiledRules::Line& line, Footprint cells, const Chunk& chunk, int y,
                             Surroundings& surroundings) {
  const CellRule& rule = line.rule;
  cells &= tick_.kernels.find(chunk.layer(material_plane, y), rule.from, rule.from);
  if (is_solid(rule.from) && !chunk.is_zero(level_plane, y)) {
    cells &= find_blocks(tick_.kernels, chunk, y, BlockState::fixed);
  }
  if (rule.least_quantity > 0 || rule.most_quantity < whole_quantity) {
    cells -= tick_.kernels.find_beyond(chunk, quantity_planes, y, static_cast<Heat>(rule.least_quantity),
                                       static_cast<Heat>(rule.most_quantity));
  }
  for (const CompiledRules::Test& test : line.tests) {
    if (!cells.any()) break;
    if (!counted_[test.count]) {
      const NeighbourCount& which = rules_.counts[test.count];
      tick_.kernels.count_neighbours(surroundings.around(y, which.reach.y), which, counts_[test.count]);
      counted_[test.count] = true;
    }
    cells &= tick_.kernels.find_listed(counts_[test.count].data(), test.allowed, test.pages);
  }
  return cells;
}

void RuleJudge::decide_layer(const Chunk& chunk, int y, Surroundings& surroundings, RuleOutcome& outcome) {
  const CellPos corner = corner_of(outcome.chunk) + CellPos{0, y, 0};
  const Chance chance = tick_.chance(Chance::Use::rule);
  Footprint undecided = Footprint::of(Box::of(outcome.chunk).clipped(tick_.world.bounds()));
  Timers timers(tick_, chunk, corner);
  counted_.assign(counts_.size(), false);
  for (int index = 0; index < std::ssize(rules_.lines); ++index) {
    const CompiledRules::Line& line = rules_.lines[index];
    Footprint cells = passing(line, undecided, chunk, y, surroundings);
    if (!cells.any()) continue;
    if (line.rule.wait || line.odds < CompiledRules::sure) outcome.waiting |= bit(y);
    if (line.rule.wait) {
      cells = timers.run(line.rule, index, cells, line.tests.empty() ? nullptr : &counts_[line.tests.front().count]);
    }
    if (line.odds < CompiledRules::sure) {
      Footprint(cells).for_each_spot([&](int spot) {
        if (chance.wide_draw(cell_at(outcome.chunk.column(), spot, corner.y), index) >= line.odds) cells.remove(spot);
      });
    }
    undecided -= cells;
    if (line.rule.from != line.rule.to && cells.any())
      outcome.conversions.push_back({corner.y, line.rule.from, line.rule.to, cells});
  }
  if (auto changed = timers.take_changed()) outcome.timers.emplace_back(corner.y, std::move(changed));
}

RuleOutcome RuleJudge::decide(const ChunkLayers& awake) {
  RuleOutcome outcome{awake.chunk};
  outcome.conversions.reserve(2);
  const Chunk& chunk = tick_.world.chunk(awake.chunk);
  Surroundings surroundings(tick_.world, awake.chunk);
  for_each_bit(awake.layers & tick_.world.borders().layers_of(awake.chunk),
               [&](int y) { decide_layer(chunk, y, surroundings, outcome); });
  return outcome;
}

}  // namespace cairn::sim
