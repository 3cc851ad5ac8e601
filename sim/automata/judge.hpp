#pragma once

#include "sim/automata/surroundings.hpp"
#include "sim/automata/timers.hpp"

namespace cairn::sim {

/// A rule table, as look-up tables.
struct CompiledRules {
  struct Test {
    std::size_t count;          ///< An index into `counts`.
    int own;                    ///< What the cell itself adds to that.
    std::vector<int> bounds{};  ///< Rising: the counts at which it starts and stops passing.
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

/// What the rules decided for some chunks, in order.
struct RuleOutcome {
  struct Conversion {
    Footprint cells;
    int y;
    MaterialId from, to;
  };
  struct NewTimers {
    int y;
    std::unique_ptr<TimerPlanes> planes;
  };
  /// Its conversions and timers follow those of the last, up to these.
  struct Changed {
    ColumnPos pos;
    std::size_t conversions, timers;
    Column* column = nullptr;
  };

  std::vector<Changed> columns{};
  std::vector<Conversion> conversions{};
  std::vector<NewTimers> timers{};
  WakeList waiting{};  ///< Where a cell waits on a chance or a timer.
};

/// Decides, reading only. It keeps scratch space, so each thread needs its own.
class RuleJudge {
 public:
  RuleJudge(const Tick& tick, const CompiledRules& rules);

  /// They must be in order.
  RuleOutcome decide(std::span<const ChunkLayers> awake);

 private:
  void decide_layer(int y, RuleOutcome& outcome);
  /// Leaves the cells that pass. Returns false if none does.
  bool test(const CompiledRules::Line& line, int y, Footprint& cells);

  const Tick& tick_;
  const CompiledRules& rules_;
  Chance chance_;
  Surroundings surroundings_;
  std::vector<Counts> counts_;
  // Of the chunk in hand.
  ChunkPos pos_;
  const Chunk* chunk_ = nullptr;
  Footprint inside_;
};

}  // namespace cairn::sim
