#pragma once

#include "core/edits.hpp"
#include "sim/objects/object_table.hpp"

namespace cairn::sim {

/// What an avatar stands on, if that feels its weight.
struct Support {
  ObjectId body = 0;
  Vector3 anchor{};        ///< Of its soles, in that body's shape.
  std::size_t blocks = 0;  ///< Of that shape. With another number, the anchor is no longer good.
  bool is_block = false;
  CellPos block{};

  static void fields(auto& self, auto& archive) {
    archive(self.body, self.anchor.x, self.anchor.y, self.anchor.z, self.blocks, self.is_block, self.block);
  }
  bool operator==(const Support&) const = default;
};

/// All of an avatar that a step can change.
struct AvatarState {
  Walker walker{};
  Point carry{}, current{};
  Support support{};
  int ticks_under = 0;  ///< For which its eyes have been in liquid.
  /// Until it is told of lasting harm again, and until a body can strike it again.
  int harm_wait = 0, blow_wait = 0;
  int plunge = 0;        ///< Its speed downward of late, with that of what it rides. In points a tick.
  Author felled_by = 0;  ///< Who has it, if it lands hard.

  static void fields(auto& self, auto& archive) {
    archive(self.walker, self.carry, self.current, self.support, self.ticks_under, self.harm_wait, self.blow_wait,
            self.plunge, self.felled_by);
  }
  bool operator==(const AvatarState&) const = default;
};

struct Avatar : AvatarState {
  static constexpr std::string_view name = "avatar";
  static constexpr std::size_t most = 4096;

  Author player = 0;
  std::string label{}, team{};
  Intent intent{};
  bool has_home = false;  ///< It was spawned at a given point, to which a reset takes it back.
  Point home{};

  static void fields(auto& self, auto& archive) {
    AvatarState::fields(self, archive);
    archive(self.player, self.label, self.team, self.intent, self.has_home, self.home);
  }
  [[nodiscard]] bool fits(const World& world) const;
  [[nodiscard]] std::uint64_t hash(std::uint64_t so_far) const;
  [[nodiscard]] AvatarReport report(ObjectId id) const {
    return {id, player, label, team, walker, intent, carry, current};
  }
};

/// Whether it is in a world or the sky above that, and no faster than it may be.
bool fits(const Walker& walker, const Box& bounds);

EditFault fault_of(const SpawnAvatar& edit, const Box& bounds, const Materials& materials);
EditFault fault_of(const SteerAvatar& edit, const Box& bounds, const Materials& materials);
EditFault fault_of(const MoveAvatar& edit, const Box& bounds, const Materials& materials);

}  // namespace cairn::sim
