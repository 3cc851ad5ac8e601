#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "core/prefetch.hpp"
#include "sim/kernels/shallow.hpp"

namespace cairn::sim::hydro {

/// Rounds up to what the kernels take at a time.
constexpr int in_lanes(std::size_t count) { return static_cast<int>((count + chunk_last) / chunk_edge * chunk_edge); }

constexpr Lanes whole_lanes(std::size_t first, std::size_t beyond) {
  return first < beyond ? Lanes{static_cast<int>(first) & ~chunk_last, in_lanes(beyond)} : Lanes{};
}

inline void prefetch(const float* values, Lanes lanes) { sim::prefetch(values, lanes.first, lanes.beyond); }

/// An array of numbers for each field, with zeros to spare at both ends, since kernels read a row beyond them.
template <int fields>
class Planes {
 public:
  void assign(std::size_t count) {
    stride_ = count == 0 ? 0 : in_lanes(count) + margin;
    lines_.assign(count == 0 ? 0 : (fields * stride_ + margin) / line_values, {});
  }
  /// For scratch space, whose values are then any.
  void reserve(std::size_t count) {
    if (in_lanes(count) + margin > stride_) assign(count);
  }
  [[nodiscard]] bool empty() const { return lines_.empty(); }
  [[nodiscard]] std::size_t bytes() const { return lines_.size() * sizeof(Line); }

  float* operator[](int field) { return reinterpret_cast<float*>(lines_.data()) + margin + field * stride_; }
  const float* operator[](int field) const {
    return reinterpret_cast<const float*>(lines_.data()) + margin + field * stride_;
  }
  std::array<float*, fields> arrays() {
    std::array<float*, fields> all{};
    for (int field = 0; field < fields && !empty(); ++field) all[field] = (*this)[field];
    return all;
  }

 private:
  static constexpr int line_values = 16, margin = 3 * line_values;

  /// A vector that straddles two lines of the cache takes twice as long to load.
  struct alignas(line_values * sizeof(float)) Line {
    std::array<float, line_values> values{};
  };

  std::vector<Line> lines_;
  int stride_ = 0;
};

using LinkPlanes = Planes<Link::fields>;

/// The side of a hatch. The others are those of `sides`.
inline constexpr int upward = 4;

/// Where a link is. Heights are in cells above the world's floor.
struct Opening {
  std::uint16_t spot = 0;
  std::uint8_t side = 0;  ///< West or north only at an open edge.
  std::int16_t sill = 0, top = 0;

  auto operator<=>(const Opening&) const = default;
};

/// The state of a link, by its place. So it outlasts the numbering of runs, and can be saved.
struct LinkRecord {
  Opening opening;
  std::array<float, Link::state_fields> state{};
};

inline bool has_state(const LinkPlanes& links, int index) {
#pragma GCC unroll 4
  for (int field = 0; field < Link::state_fields; ++field) {
    if (links[field][index] != 0) return true;
  }
  return false;
}

inline LinkRecord record_of(const LinkPlanes& links, int index, Opening opening) {
  LinkRecord record{opening};
  // Instruction sets differ in the sign of a zero, which the sum takes away.
#pragma GCC unroll 4
  for (int field = 0; field < Link::state_fields; ++field) record.state[field] = links[field][index] + 0.F;
  return record;
}

/// Some links of a set, by their indices.
struct LinkRange {
  int first = 0, beyond = 0;

  /// Which hold them, and maybe more.
  [[nodiscard]] Lanes lanes() const { return whole_lanes(first, beyond); }
};

/// Links that are not in a tile's rows, in order of their openings.
struct LinkSet {
  struct Entry {
    Opening opening;
    int low, high;  ///< Its runs. Positive is from the first to the second.
  };

  std::vector<Entry> entries;
  std::vector<int> firsts;  ///< By spot, and one more: the first entry from there on. Empty in a small set.
  LinkPlanes links;

  // For one step.
  Lanes stepping;             ///< Those that may be live, or have state to lose.
  std::vector<float> live;    ///< 1 if either end is awake.
  std::vector<float> wanted;  ///< Its move, before any limit. So the giver may cut that while the taker reads this.

  [[nodiscard]] int size() const { return static_cast<int>(entries.size()); }
  [[nodiscard]] Lanes lanes() const { return {0, in_lanes(entries.size())}; }
  /// Those whose openings are at these spots.
  [[nodiscard]] LinkRange range_at(Lanes spots) const {
    const auto first_at = [&](int spot) {
      if (!firsts.empty()) return firsts[spot];
      if (spot == 0 || spot == layer_cells) return spot == 0 ? 0 : size();
      const auto is_before = [&](const Entry& entry) { return entry.opening.spot < spot; };
      return static_cast<int>(std::ranges::partition_point(entries, is_before) - entries.begin());
    };
    return {first_at(spots.first), first_at(spots.beyond)};
  }
  template <class Visit>
  void for_each_record(Visit visit) const {
    for (int i = 0; i < size(); ++i) {
      if (has_state(links, i)) visit(record_of(links, i, entries[i].opening));
    }
  }
};

/// The links from a tile to the next along x or z.
struct Seam : LinkSet {
  std::array<std::uint64_t, 2> layouts{};   ///< Those of the two tiles, when it was made.
  std::vector<LinkRecord> carried;          ///< Restored, and waiting for it to be made.
  std::array<Planes<End::fields>, 2> ends;  ///< For one step. Each tile fills in its own.
};

}  // namespace cairn::sim::hydro
