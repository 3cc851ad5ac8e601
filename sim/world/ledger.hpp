#pragma once

#include <map>
#include <string_view>
#include <utility>

#include "sim/world/census.hpp"

namespace cairn::sim {

/// A way in which matter may appear or vanish. Each phase names its own, and saved worlds hold these names.
using Cause = std::string;
/// Of what was there before the first tick.
inline constexpr const char* start_cause = "start";

/// All that was added to a world and removed from it, since it was empty. Moves are not in it, so if one made or lost
/// a unit, the ledger would no longer balance.
class Ledger {
 public:
  using Entries = std::map<std::pair<MaterialId, Cause>, Turnover>;

  Ledger() = default;
  explicit Ledger(Entries entries) : entries_(std::move(entries)) {}

  void enter(const Cause& cause, const Tally& tally);

  [[nodiscard]] const Entries& entries() const { return entries_; }
  [[nodiscard]] Turnover of(MaterialId material, const Cause& cause) const;
  /// Whether, for each material, what was generated or added less what was removed is what the world holds.
  [[nodiscard]] bool balances(const Holdings& held) const;

 private:
  Entries entries_;
};

}  // namespace cairn::sim
