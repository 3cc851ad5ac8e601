#pragma once

#include <set>

#include "sim/structure/graph/stack_graph.hpp"
#include "sim/structure/power/power_fields.hpp"
#include "sim/structure/toppling/toppling.hpp"

namespace cairn::sim {

/// Where something may fail. It can hold more than is still true, so it is checked when it is read.
struct Trouble {
  std::set<ColumnPos> columns;     ///< With a stack that floats.
  std::set<CellPos> leaning_feet;  ///< On powder.
  bool is_new = false;             ///< So that trouble which a field holds costs nothing.
};

/// Where the screen is in doubt, and a solve may be needed. Whoever starts solves takes out what it has dealt with.
struct Doubts {
  std::set<ColumnPos> suspect, overloaded;  ///< With such a stack.
  std::vector<Lean> leans;                  ///< Off bonded footings.
};

/// What one pass came to.
struct Reanalysis {
  Seeds seeds{};
  std::vector<Relabelled> regrounded{};
  std::vector<ColumnPos> checked{};  ///< Where a stack's figures may have changed. They may repeat.
};

/// Keeps the labels and loads of a graph up to date, and notes where that finds trouble. It takes the graph as it is:
/// which columns must be in it is for a Coverage to say.
class Analysis {
 public:
  explicit Analysis(const World& world) : graph(world) {}
  /// See the trial of a StackGraph.
  Analysis(const Analysis& original, const World& cells)
      : graph(original.graph, cells), power(original.power), trouble(original.trouble), doubts(original.doubts) {}

  /// Takes in what the graph has noticed.
  Reanalysis reanalyse(Workers& workers);
  /// Takes columns out of the graph.
  Reanalysis drop(std::span<const ColumnPos> columns, Workers& workers);
  /// For work that leaves the cells as they were. No trouble that it finds is new, and nothing counts as restressed.
  void quietly(const std::function<void()>& work);

  void note_restressed(ColumnPos column, int low, int high);
  /// The chunks in which a block's figures may have changed since the last call.
  std::vector<ChunkPos> take_restressed();
  /// How often a stack has been checked, as a measure of work.
  [[nodiscard]] std::uint64_t stacks_checked() const { return stacks_checked_; }

  StackGraph graph;
  PowerFields power;
  Trouble trouble;
  Doubts doubts;

 private:
  struct Heights {
    int low = INT32_MAX, high = INT32_MIN;
  };

  void propagate(Touched touched, Workers& workers, Reanalysis& pass);
  void take_in(std::span<const Checked> notes, Reanalysis& pass);

  std::unordered_map<ColumnPos, Heights, PosHash> restressed_;
  std::uint64_t stacks_checked_ = 0;
};

}  // namespace cairn::sim
