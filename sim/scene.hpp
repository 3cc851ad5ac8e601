#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/edges.hpp"
#include "core/edits.hpp"
#include "sim/scene/avatar_rules.hpp"
#include "sim/scene/reaction.hpp"
#include "sim/scene/rule_table.hpp"
#include "sim/scene/terrain_spec.hpp"

namespace cairn::sim {

struct TimedEdit {
  std::uint64_t tick = 0;  ///< 0 builds the starting world; n applies as tick n begins.
  Edit edit;
  std::string notice{};        ///< What a server tells its clients beforehand. No system reads it.
  bool unless_edited = false;  ///< It is dropped once an edit from outside the scene has reached a cell.

  static constexpr std::size_t longest_notice = 200;
};

/// What a server lets its players do. Bodies heed it too: they harm no protected region.
struct PlayerRights {
  static constexpr std::size_t most_regions = 1024;

  std::vector<MaterialId> may_edit{};  ///< Materials that would otherwise be for operators alone.
  std::vector<Box> protected_regions{};
  AvatarRules avatars{};
};

/// All that a simulation starts from.
struct Scene {
  Box bounds;
  std::uint64_t seed = 0;
  bool collapse = true;  ///< If false, solids are analysed but never break or fall.
  Materials materials{};
  std::vector<TimedEdit> edits{};  ///< Those of one tick apply in this order.
  /// The colour, as 0xRRGGBB, of each variant from 1 on. A simulation adds those of debris.
  std::vector<std::uint32_t> palette{};
  std::vector<Reaction> reactions{};
  Edges edges{};
  /// The starting world first runs until it rests, for at most this many ticks, which do not count as its own.
  std::uint64_t settle = 0;
  PlayerRights players{};
  RuleTable rules{};
  std::optional<TerrainSpec> terrain{};  ///< It is there before any edit.
};

}  // namespace cairn::sim
