#pragma once

#include <unordered_map>

#include "sim/worldgen/tiles/tile_set.hpp"

namespace cairn::tiles {

/// Tiles to choose among, by weight.
class Candidates {
 public:
  struct Entry {
    Choice choice;
    std::uint32_t weight = 0, weight_so_far = 0;
  };

  /// The weight must be above zero.
  void add(Choice choice, std::uint32_t weight);
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] Choice pick(std::uint64_t roll) const;

 private:
  std::vector<Entry> entries_;
};

/// Finds the tiles that fit a room in one look-up, however large the set. Each turn of a tile is filed under every key
/// that it answers, which is one for each choice of faces that are left free.
class TileIndex {
 public:
  /// Of the tiles whose landscape and path the map has.
  TileIndex(const TileSet& set, const RoomMap& map);

  [[nodiscard]] const Candidates& fitting(const Key& asked) const;

 private:
  void file(const Key& key, Choice choice, int weight);

  std::unordered_map<std::uint64_t, Candidates> by_key_;  ///< For look-up only.
  Candidates none_;
};

}  // namespace cairn::tiles
