#include "sim/world/ledger.hpp"

namespace cairn::sim {

void Ledger::enter(const Cause& cause, const Tally& tally) {
  for (const auto& [material, turnover] : tally.entries()) entries_[{material, cause}] += turnover;
}

Turnover Ledger::of(MaterialId material, const Cause& cause) const {
  const auto found = entries_.find({material, cause});
  return found == entries_.end() ? Turnover{} : found->second;
}

bool Ledger::balances(const Holdings& held) const {
  auto expected = held.generated;
  for (const auto& [key, turnover] : entries_) expected[key.first] += turnover.added - turnover.removed;
  return expected == held.amounts;
}

}  // namespace cairn::sim
