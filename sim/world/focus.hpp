#pragma once

#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "core/edits.hpp"
#include "sim/grid/wake_list.hpp"

namespace cairn::sim {

/// The columns in which systems run. Elsewhere they put their work aside, and take it up when the focus returns.
class Focus {
 public:
  using Regions = SetFocus::Regions;

  Focus() = default;
  Focus(Regions regions, std::set<ColumnPos> paused) : regions_(std::move(regions)), paused_(std::move(paused)) {}

  [[nodiscard]] const Regions& regions() const { return regions_; }
  void set(Regions regions);
  /// Rises with each `set`.
  [[nodiscard]] std::uint64_t version() const { return version_; }
  bool covers(ColumnPos column);

  /// Returns the work that is in focus, and pauses the columns of the rest.
  std::vector<ChunkLayers> sift(std::vector<ChunkLayers> work);
  /// As `covers`, and pauses a column that it does not.
  bool admits(ColumnPos column);
  /// Where work was put aside.
  [[nodiscard]] const std::set<ColumnPos>& paused() const { return paused_; }
  /// The paused columns that are in focus again. Systems must look at all of them.
  std::vector<ColumnPos> take_resumed();

 private:
  Regions regions_;
  std::set<ColumnPos> paused_;
  std::unordered_map<ColumnPos, bool, PosHash> answers_;
  std::uint64_t version_ = 0;
};

}  // namespace cairn::sim
