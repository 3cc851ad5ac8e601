#pragma once

#include <bit>
#include <utility>
#include <vector>

#include "core/coordinates.hpp"

namespace cairn::sim {

/// A map from columns to values, for the look-ups that every chunk makes in every tick. Its index is one flat array, in
/// which columns that are next to one another mostly are too. Adding to it moves the values.
template <class Value>
class ColumnMap {
 public:
  using Entry = std::pair<ColumnPos, Value>;

  [[nodiscard]] const Value* find(ColumnPos pos) const {
    const std::uint32_t entry = index_[place_of(pos)].entry;
    return entry == none ? nullptr : &entries_[entry].second;
  }
  Value& operator[](ColumnPos pos) {
    if (const std::uint32_t entry = index_[place_of(pos)].entry; entry != none) return entries_[entry].second;
    if (2 * entries_.size() >= index_.size()) reindex(4 * index_.size());
    index_[place_of(pos)] = {pos, static_cast<std::uint32_t>(entries_.size())};
    return entries_.emplace_back(pos, Value{}).second;
  }

  /// Makes room for so many in all.
  void reserve(std::size_t count) {
    if (count > entries_.capacity()) entries_.reserve(std::max(count, 2 * entries_.size()));
    if (2 * count > index_.size()) reindex(std::bit_ceil(4 * count));
  }

  /// It costs as much as the whole map, however few are erased.
  template <class Holds>
  void erase_if(Holds holds) {
    if (std::erase_if(entries_, [&](const Entry& entry) { return holds(entry.first); }) > 0) reindex(index_.size());
  }

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  /// In the order in which they were added.
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// Empties the map, and returns what it held in order of position.
  std::vector<Entry> take() {
    std::vector<Entry> taken = std::exchange(*this, {}).entries_;
    if (!std::ranges::is_sorted(taken, {}, &Entry::first)) std::ranges::sort(taken, {}, &Entry::first);
    return taken;
  }

 private:
  static constexpr std::uint32_t none = UINT32_MAX;

  struct Place {
    ColumnPos pos;
    std::uint32_t entry = none;
  };

  [[nodiscard]] std::size_t place_of(ColumnPos pos) const {
    const std::uint64_t row =
        std::uint64_t{static_cast<std::uint32_t>(pos.x)} << 32 | static_cast<std::uint32_t>(pos.z >> 2);
    std::size_t place = ((row ^ row >> 15) * 0x9e3779b97f4a7c15U >> 32) * 4 + (pos.z & 3);
    for (;; ++place) {
      place &= index_.size() - 1;
      if (index_[place].entry == none || index_[place].pos == pos) return place;
    }
  }
  void reindex(std::size_t places) {
    index_.assign(places, {});
    for (std::uint32_t entry = 0; entry < entries_.size(); ++entry)
      index_[place_of(entries_[entry].first)] = {entries_[entry].first, entry};
  }

  std::vector<Place> index_ = std::vector<Place>(16);
  std::vector<Entry> entries_;
};

}  // namespace cairn::sim
