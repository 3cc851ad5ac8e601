#pragma once

#include "sim/scene.hpp"
#include "sim/worldgen/tiles/micro_step.hpp"

namespace cairn::tiles {

/// Turns the rooms of a map into edits. Each tile is drawn and merged once, however often it is used.
class Prefabs {
 public:
  using VariantOf = std::function<std::uint8_t(std::uint32_t colour)>;

  /// A tile at turn 0, from the low corner of its room.
  struct Prefab {
    std::vector<sim::Fill> fills;
    std::vector<sim::Placement> cells;  ///< What is too small to be worth an edit of its own.
  };

  /// The map must outlive this. `corner` is its lowest cell in the world.
  Prefabs(const TileMap& map, sim::CellPos corner, const sim::Materials& materials, VariantOf variant_of)
      : map_(map), corner_(corner), materials_(materials), variant_of_(std::move(variant_of)) {}

  const Prefab& of(RoomPos pos);
  /// Where a box of the room's prefab lies in the world.
  [[nodiscard]] sim::Box in_world(RoomPos pos, const sim::Box& box) const;
  void add_edits(RoomPos pos, std::vector<sim::TimedEdit>& edits);

 private:
  const TileMap& map_;
  sim::CellPos corner_;
  const sim::Materials& materials_;
  VariantOf variant_of_;
  std::map<std::pair<std::uint16_t, bool>, Prefab> made_;  ///< By tile, and whether it is covered.
};

}  // namespace cairn::tiles
