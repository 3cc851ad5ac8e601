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
      Test& compiled =
          line.tests.emplace_back(Test{index, std::ranges::binary_search(test.materials, rule.from) ? 1 : 0});
      for (int number = 0; number <= size_of(rule.neighbourhood, rule.axes); ++number) {
        if (test.allowed[number] != (compiled.bounds.size() % 2 == 1)) compiled.bounds.push_back(number + compiled.own);
      }
    }
  }
}

RuleJudge::RuleJudge(const Tick& tick, const CompiledRules& rules)
    : tick_(tick),
      rules_(rules),
      chance_(tick.chance(Chance::Use::rule)),
      surroundings_(tick, rules.counts),
      counts_(rules.counts.size()) {}

bool RuleJudge::test(const CompiledRules::Line& line, int y, Footprint& cells) {
  const CellRule& rule = line.rule;
  const Kernels& kernels = tick_.kernels;
  if (is_solid(rule.from) && !chunk_->is_zero(level_plane, y))
    cells &= find_blocks(kernels, *chunk_, y, BlockState::fixed);
  if (rule.least_quantity > 0 || rule.most_quantity < whole_quantity) {
    cells -= kernels.find_beyond(*chunk_, quantity_planes, y, static_cast<Heat>(rule.least_quantity),
                                 static_cast<Heat>(rule.most_quantity));
  }
  for (const CompiledRules::Test& test : line.tests) {
    Counts& counts = counts_[test.count];
    if (counts.used == 0) {
      if (!cells.any()) return false;
      kernels.count_neighbours(surroundings_.around(pos_, y, test.count), rules_.counts[test.count], counts);
    }
    kernels.keep_counts(counts, test.bounds, cells);
  }
  return cells.any();
}

void RuleJudge::decide_layer(int y, RuleOutcome& outcome) {
  const CellPos corner = corner_of(pos_) + CellPos{0, y, 0};
  const std::uint8_t* materials = chunk_->layer(material_plane, y);
  Footprint undecided = inside_;
  Timers timers(tick_, *chunk_, corner);
  for (Counts& counts : counts_) counts.used = 0;
  for (int index = 0; index < std::ssize(rules_.lines); ++index) {
    const CompiledRules::Line& line = rules_.lines[index];
    Footprint cells = tick_.kernels.find(materials, line.rule.from, line.rule.from);
    if (!test(line, y, cells &= undecided)) continue;
    const bool may_wait = line.rule.wait || line.odds < CompiledRules::sure;
    if (may_wait) outcome.waiting.add(pos_, bit(y));
    if (line.rule.wait) {
      cells = timers.run(line.rule, index, cells,
                         [&](int spot) { return counts_[line.tests.front().count].at(spot) - line.tests.front().own; });
    }
    if (line.odds < CompiledRules::sure) {
      cells = cells.where(
          [&](int spot) { return chance_.wide_draw(cell_at(pos_.column(), spot, corner.y), index) < line.odds; });
    }
    undecided -= cells;
    if (line.rule.from != line.rule.to && (!may_wait || cells.any()))
      outcome.conversions.push_back({cells, corner.y, line.rule.from, line.rule.to});
  }
  if (auto changed = timers.take_changed()) outcome.timers.push_back({corner.y, std::move(changed)});
}

RuleOutcome RuleJudge::decide(std::span<const ChunkLayers> awake) {
  const World& world = tick_.world;
  RuleOutcome outcome;
  outcome.columns.reserve(awake.size());
  outcome.conversions.reserve(2 * awake.size());
  for (const auto& [pos, layers] : awake) {
    pos_ = pos;
    chunk_ = &world.chunk(pos);
    const Box inside = Box::of(pos).clipped(world.bounds());
    inside_ =
        inside.size().x == chunk_edge && inside.size().z == chunk_edge ? Footprint::whole() : Footprint::of(inside);
    const std::size_t before = outcome.conversions.size() + outcome.timers.size();
    for_each_bit(layers, [&](int y) { decide_layer(y, outcome); });
    if (outcome.conversions.size() + outcome.timers.size() > before)
      outcome.columns.push_back({pos.column(), outcome.conversions.size(), outcome.timers.size()});
  }
  return outcome;
}

}  // namespace cairn::sim
