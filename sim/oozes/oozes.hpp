#pragma once

#include <map>
#include <utility>

#include "sim/edits/edit.hpp"
#include "sim/oozes/ooze.hpp"
#include "sim/tick/system.hpp"

namespace cairn::sim {

/// A world's oozes. They plan in parallel, and move in order of id.
class Oozes final : public System {
 public:
  /// The particles that may move in a tick, with so many more for each ooze. Beyond that, the largest take turns.
  static constexpr int budget = 10240, cost_of_head = 64;

  struct State {
    std::vector<Ooze> oozes{};
    std::uint32_t last_id = 0;
  };

  /// Throws std::invalid_argument if the state does not fit the world.
  void restore(State state, const World& world);
  [[nodiscard]] State state() const;
  [[nodiscard]] std::vector<OozeReport> report() const;
  /// 0 if there has never been an ooze.
  [[nodiscard]] std::uint64_t hash() const;

  /// Does nothing if the head's cell is taken, or the world has all the oozes that it may.
  void spawn(const World& world, const SpawnOoze& edit);
  /// Does nothing if there is no such ooze.
  void steer(const Tick& tick, const SteerOoze& edit);
  /// For each `spawn` since the last call, the new ooze's id, or 0.
  std::vector<std::uint32_t> take_spawned() { return std::exchange(spawned_, {}); }

  void notice(const World& world, const Changes& changes) override;
  void step(const Tick& tick) override;
  [[nodiscard]] bool at_rest() const override;
  void list_awake(const World& world, std::vector<ChunkPos>& chunks) const override;

 private:
  struct Entry {
    Ooze ooze;
    std::optional<Box> asleep_in{};  ///< A change there wakes it.
  };

  struct Turn {
    Entry* entry;
    std::uint64_t number;
  };

  /// The oozes that are awake and may move in this tick.
  std::vector<Turn> deal_turns(std::uint64_t tick);

  std::map<std::uint32_t, Entry> entries_;
  std::uint32_t last_id_ = 0;
  std::vector<std::uint32_t> spawned_;
};

}  // namespace cairn::sim
