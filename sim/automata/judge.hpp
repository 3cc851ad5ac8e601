#pragma once

#include "sim/automata/surroundings.hpp"
#include "sim/automata/timers.hpp"

namespace cairn::sim {

/// A rule table, as look-up tables.
struct CompiledRules {
  struct Test {
    std::size_t count;  ///< An index into `counts`.
    FlowTables::Table allowed;
    int pages;
  };
  struct Line {
    CellRule rule;
    std::vector<Test> tests;
    std::uint64_t odds;  ///< Out of `sure`.
  };
  static constexpr std::uint64_t sure = std::uint64_t{1} << 32;

  explicit CompiledRules(const RuleTable& table);

  std::vector<Line> lines;
  std::vector<NeighbourCount> counts;  ///< Each is made at most once for a layer, however many rules test it.
  int upward_reach = 0;
};

/// What the rules decided for one chunk.
struct RuleOutcome {
  struct Conversion {
    int y;
    MaterialId from, to;
    Footprint cells;
  };

  ChunkPos chunk;
  std::vector<Conversion> conversions{};
  std::vector<std::pair<int, std::unique_ptr<TimerPlanes>>> timers{};
  LayerMask waiting = 0;  ///< Where a cell waits on a chance or a timer.
};

/// Decides, reading only. It keeps scratch space, so each thread needs its own.
class RuleJudge {
 public:
  RuleJudge(const Tick& tick, const CompiledRules& rules) : tick_(tick), rules_(rules), counts_(rules.counts.size()) {}

  RuleOutcome decide(const ChunkLayers& awake);

 private:
  void decide_layer(const Chunk& chunk, int y, Surroundings& surroundings, RuleOutcome& outcome);
  Footprint passing(const CompiledRules::Line& line, Footprint cells, const Chunk& chunk, int y,
                    Surroundings& surroundings);

  const Tick& tick_;
  const CompiledRules& rules_;
  std::vector<Counts> counts_;
  std::vector<bool> counted_;
};

}  // namespace cairn::sim
