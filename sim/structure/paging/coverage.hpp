#pragma once

#include "sim/structure/incremental/analysis.hpp"
#include "sim/structure/paging/window.hpp"

namespace cairn::sim {

/// Which of a world's columns are analysed. This one has all that were ever changed, and so trusts every column.
class Coverage {
 public:
  virtual ~Coverage() = default;
  [[nodiscard]] virtual std::unique_ptr<Coverage> copy() const { return std::make_unique<Coverage>(); }

  /// Whether its figures are exact.
  [[nodiscard]] virtual bool trusts(ColumnPos) const { return true; }
  [[nodiscard]] virtual IsSure sureness() const { return {}; }

  /// Takes in what the graph has noticed, with all that this can reach.
  virtual Seeds update(Analysis& analysis, Workers& workers) { return analysis.reanalyse(workers).seeds; }
  /// Trusts these columns, with all that they need, and all that the last pass has made the trusted ones need. Returns
  /// those that were not trusted before.
  virtual std::vector<ColumnPos> widen(Analysis&, const std::set<ColumnPos>& /*columns*/, const Reanalysis& /*last*/,
                                       Workers&) {
    return {};
  }
  /// The columns that `widen` would have to analyse next, for the survey's. None, once it would analyse nothing.
  virtual std::vector<ColumnPos> lacking(const Analysis&, Survey&) const { return {}; }
  /// Stops trusting all but the columns that are to be kept, and returns those that these depend on.
  virtual std::set<ColumnPos> narrow(const Analysis&, const std::function<bool(ColumnPos)>& /*is_kept*/) { return {}; }
};

/// One that starts with no column, and grows and shrinks a Window.
std::unique_ptr<Coverage> windowed_coverage(const Box& bounds);

}  // namespace cairn::sim
