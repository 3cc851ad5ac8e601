#pragma once

#include <map>
#include <memory>
#include <set>
#include <unordered_map>
#include <vector>

#include "sim/structure/loads/loads.hpp"
#include "sim/structure/paging/window.hpp"
#include "sim/structure/power/power_fields.hpp"
#include "sim/structure/toppling/toppling.hpp"

namespace cairn::sim {

/// The structural analysis of a world, kept up to date incrementally. It says what is overloaded, and breaks nothing.
///
/// Its state is a function of the cells and the impacts alone: whatever edits led there, it equals a full analysis.
class Structure {
 public:
  explicit Structure(const World& world);

  void notice(const Changes& changes);
  /// Has the next update analyse all of the world's columns.
  void notice_everything();
  /// Replaces the impacts from the next update on.
  void set_impacts(Impacts impacts);
  [[nodiscard]] const Impacts& impacts() const { return impacts_; }

  /// Once for all that was noticed since the last time. The rest of this class reads the world too, so it is only
  /// good while the cells are as they were then.
  void update(Workers& workers, std::vector<Event>& events);

  /// Updates, and makes sure of these columns. In a paged world, the figures of any other may be absent or wrong.
  void examine(std::span<const ColumnPos> columns, Workers& workers);
  [[nodiscard]] bool is_exact(ColumnPos column) const { return !window_ || window_->trusts(column); }
  /// For work that leaves the cells as they were. No alarm comes of it, and nothing counts as restressed.
  void quietly(const std::function<void()>& work);
  /// Frees the analysis of columns that are blank, or that `narrow` has let go.
  void drop(std::span<const ColumnPos> columns, Workers& workers);

  // For a paged world. It must be up to date.
  /// Call when the world has begun to page.
  void start_paging(Workers& workers);
  /// The columns that `examine` would have to analyse next, for the survey's. None, once it would analyse nothing.
  std::vector<ColumnPos> lacking(Survey& survey) const;
  /// Does that much of the work of a later `examine`.
  void analyse(std::span<const ColumnPos> columns, Workers& workers);
  /// The columns that must stay analysed: those with a power source, and with trouble if that is kept.
  std::set<ColumnPos> needed_columns(bool with_trouble) const;
  /// Stops trusting all but the columns that are needed or in use, and returns those that these depend on.
  std::set<ColumnPos> narrow(const std::set<ColumnPos>& needed, const std::function<bool(ColumnPos)>& is_in_use,
                             Workers& workers);
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  [[nodiscard]] StackField* find_field(ColumnPos pos) const;
  [[nodiscard]] const Stack* stack_at(CellPos pos) const;
  [[nodiscard]] const PowerFields& power() const { return power_; }

  /// The stacks that float or are overloaded, in order of position.
  std::vector<Stack*> troubled_stacks(Workers& workers);
  std::vector<Lean> leans(Workers& workers);

  /// Set when an update finds trouble or a field fails, so that trouble which a field holds costs nothing.
  [[nodiscard]] bool alarmed() const { return alarmed_; }
  void set_alarmed(bool alarmed) { alarmed_ = alarmed; }

  /// The chunks in which a block's figures may have changed since the last call.
  std::vector<ChunkPos> take_restressed();
  /// How often a stack has been checked, as a measure of work.
  [[nodiscard]] std::uint64_t stacks_checked() const { return stacks_checked_; }

 private:
  struct Touched;
  struct Heights {
    int low = INT32_MAX, high = INT32_MIN;
  };

  /// Where to look for toppling.
  struct Seeds {
    std::vector<Stack*> stacks;
    int highest_cut = 0;
  };

  [[nodiscard]] WeightChange whole_column() const;
  /// Takes in what is pending, as far as labels and loads.
  Seeds reanalyse(Workers& workers);
  Seeds reanalyse(Touched touched, Workers& workers);
  Seeds reanalyse_on_demand(Workers& workers);
  /// Trusts these columns, and all that they need. Returns those that were not trusted before.
  std::vector<ColumnPos> widen(std::set<ColumnPos> wanted, Workers& workers);
  std::vector<Lean> find_sure_leans(const Seeds& seeds, Workers& workers);
  /// Stops listing a column as troubled if it is not. Returns whether it is.
  bool check_trouble(ColumnPos column) const;
  StackField& make_field(ColumnPos pos);
  Touched rebuild_stacks(Workers& workers);
  void take_in(std::span<const Checked> notes);

  const World& world_;
  Impacts impacts_;
  ColumnMap<WeightChange> pending_;
  std::unordered_map<ColumnPos, std::unique_ptr<StackField>, PosHash> fields_;
  PowerFields power_;
  std::size_t bytes_ = 0;
  std::optional<Window> window_;  ///< Only a paged world has one.
  std::set<ColumnPos> suspects_;  ///< Those in which a stack may have come to reach far, or a power source to stand.

  // These may hold more than is still true. They are checked when read.
  mutable std::set<ColumnPos> troubled_columns_;
  std::set<CellPos> leaning_feet_;
  bool alarmed_ = false;

  std::unordered_map<ColumnPos, Heights, PosHash> restressed_;
  std::uint64_t stacks_checked_ = 0;
};

}  // namespace cairn::sim
