#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/cell.hpp"

namespace cairn::sim {

/// In units for a liquid or gas, and otherwise in blocks.
struct Turnover {
  std::uint64_t added = 0, removed = 0;

  bool operator==(const Turnover&) const = default;
  Turnover& operator+=(const Turnover& other) {
    added += other.added;
    removed += other.removed;
    return *this;
  }
};

/// The matter that was made and destroyed, by material. Air is not counted.
class Tally {
 public:
  struct Entry {
    MaterialId material;
    Turnover turnover;
  };

  void add(MaterialId material, std::int64_t amount) {
    if (amount == 0) return;
    Turnover& turnover = of(material);
    (amount > 0 ? turnover.added : turnover.removed) += amount > 0 ? amount : -amount;
  }
  /// Empties the other.
  void take_from(Tally& other) {
    for (const Entry& entry : other.entries_) of(entry.material) += entry.turnover;
    other.entries_.clear();
  }
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

 private:
  Turnover& of(MaterialId material) {
    const auto found = std::ranges::find(entries_, material, &Entry::material);
    return found != entries_.end() ? found->turnover : entries_.emplace_back(Entry{material, {}}).turnover;
  }

  std::vector<Entry> entries_;
};

}  // namespace cairn::sim
