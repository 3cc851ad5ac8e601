#pragma once

#include <deque>
#include <functional>
#include <span>
#include <string_view>

#include "sim/collapse/collapse.hpp"
#include "sim/collapse/problems.hpp"
#include "sim/rules/fire.hpp"
#include "sim/rules/flow.hpp"
#include "sim/rules/pressure.hpp"
#include "sim/rules/springs.hpp"
#include "sim/scene.hpp"

namespace cairn::sim {

/// How a simulation runs. None of it changes what is simulated.
struct Settings {
  int threads = 1;
  const Kernels* kernels = &supported_kernels().front();
  /// Called as each phase ends, for those who want to time them.
  std::function<void(std::string_view phase)> after_phase = [](std::string_view) {};
};

struct TickResult {
  std::vector<ChunkLayers> changed;  ///< In order.
  std::vector<Event> events;
  std::uint64_t changed_cells = 0;
};

/// Commands in, changes out. Its state is a function of the scene and the ordered edits. Use it from one thread.
class Simulation {
 public:
  /// Builds and analyses the starting world. Throws std::invalid_argument if an edit fails its check.
  explicit Simulation(Scene scene, Settings settings = {});

  /// Runs one tick, with these edits after the scene's own. If one fails its check, throws and changes nothing.
  TickResult step(std::span<const Edit> edits = {});

  /// The ticks run so far.
  [[nodiscard]] std::uint64_t tick() const { return tick_; }
  /// Nothing is awake and no edit is pending.
  [[nodiscard]] bool at_rest() const;
  /// Of the cells and of what is in flight, so it stays the same while the world rests.
  std::uint64_t hash();

  [[nodiscard]] const World& world() const { return world_; }
  [[nodiscard]] const Structure& structure() const { return structure_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  Workers& workers() { return workers_; }

  std::vector<Problem> problems() { return find_problems(structure_, workers_); }
  /// The problems that an edit would add. The world is left as it was. Throws as `step` does.
  std::vector<Problem> what_if(const Place& edit);
  std::vector<ChunkPos> take_restressed() { return structure_.take_restressed(); }

  /// Has every rule look at every cell again. Sleep is only a saving, so this changes nothing that follows.
  void wake_everything();

 private:
  void require_valid(const Edit& edit) const;
  void apply_due_edits(const Tick& tick);
  void notice(const Tick& tick, const Changes& changes);
  Tick make_tick(std::vector<Event>& events);

  Settings settings_;
  std::uint64_t seed_;
  bool collapses_;
  std::uint64_t tick_ = 0;
  std::deque<TimedEdit> scheduled_;
  Workers workers_;
  World world_;
  Springs springs_;
  Flow flow_;
  Pressure pressure_;
  Reactions reactions_;
  Fire fire_;
  Structure structure_;
  Collapse collapse_;
};

}  // namespace cairn::sim
