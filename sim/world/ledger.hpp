#pragma once

#include <map>
#include <string_view>
#include <utility>

#include "sim/world/census.hpp"

namespace cairn::sim {

/// The ways in which matter may appear or vanish. Saved worlds hold their numbers, so add only at the end.
enum class Cause : std::uint8_t {
  start,
  edits,
  springs,
  drains,
  edges,
  reactions,
  heat,
  fire,
  fading,
  breaking,
  rules,
  oozes
};

inline constexpr Cause last_cause = Cause::oozes;

std::string_view name_of(Cause cause);

/// All that was added to a world and removed from it, since it was empty. Moves are not in it, so if one made or lost
/// a unit, the ledger would no longer balance.
class Ledger {
 public:
  using Entries = std::map<std::pair<MaterialId, Cause>, Turnover>;

  Ledger() = default;
  explicit Ledger(Entries entries) : entries_(std::move(entries)) {}

  void enter(Cause cause, const Tally& tally);

  [[nodiscard]] const Entries& entries() const { return entries_; }
  [[nodiscard]] Turnover of(MaterialId material, Cause cause) const;
  /// Whether, for each material, what was generated or added less what was removed is what the world holds.
  [[nodiscard]] bool balances(const Holdings& held) const;

 private:
  Entries entries_;
};

}  // namespace cairn::sim
