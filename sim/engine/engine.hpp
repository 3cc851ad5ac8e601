#pragma once

#include <deque>

#include "sim/edits/edit.hpp"
#include "sim/engine/pager.hpp"
#include "sim/engine/saved.hpp"
#include "sim/queries/what_if.hpp"
#include "sim/simulation.hpp"

namespace cairn::sim {

/// A phase that still has work, and where.
struct Awake {
  std::string_view phase;
  std::vector<ChunkPos> chunks;  ///< In order.
};

/// All of a Simulation, for Cairn's own server and tools. What is in both is explained there.
class Engine {
 public:
  explicit Engine(Scene scene, Settings settings = {});
  /// Goes on exactly as the simulation that was saved would have. Throws std::invalid_argument if the parts do not fit.
  explicit Engine(Saved saved, Settings settings = {});

  // Only these change what is simulated.

  TickResult step(std::span<const Edit> edits = {}, std::span<const Terms> terms = {}, Referee* referee = nullptr);
  /// Lets the ticks up to `last` pass in no time, as far as nothing would happen in them.
  void skip_rest(std::uint64_t last);
  void run_to(std::uint64_t last);
  /// Gives the verdicts that later ticks would have. For tools that only look at a world, since it then goes on
  /// otherwise.
  void finish_solves();

  // Queries.

  [[nodiscard]] std::uint64_t tick() const { return tick_; }
  /// The ticks that it ran before the first, to settle.
  [[nodiscard]] std::uint64_t settled_ticks() const { return settled_ticks_; }
  [[nodiscard]] bool at_rest() const { return scheduled_.empty() && systems_rest(); }
  /// What keeps it from rest.
  [[nodiscard]] std::vector<Awake> awake() const;
  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  /// The scene's edits that are still to come, in order.
  [[nodiscard]] const std::deque<TimedEdit>& scheduled() const { return scheduled_; }
  /// All of them, by the scene's own ticks.
  [[nodiscard]] const std::vector<TimedEdit>& script() const { return script_; }
  /// Whether those include the ones that built the starting world, so that it can be reset.
  [[nodiscard]] bool has_start() const { return has_start_; }
  /// How often its scene has changed since it was made or loaded.
  [[nodiscard]] std::uint64_t amendments() const { return amendments_; }
  /// Null if there is no such avatar.
  [[nodiscard]] const Avatar* avatar(ObjectId id) const;
  [[nodiscard]] bool has_avatar(Author player) const;
  /// The material of each block that it would take from a body, other than those that have stand-ins.
  [[nodiscard]] std::vector<MaterialId> body_blocks_dug_by(const Edit& edit) const;
  [[nodiscard]] const World& world() const { return world_; }
  [[nodiscard]] std::vector<ObjectReport> objects() const { return parts_->objects.report(); }
  /// In its cells and its bodies. It looks at all of them.
  [[nodiscard]] Holdings holdings() const;
  [[nodiscard]] const Ledger& ledger() const { return ledger_; }
  /// In a world that has a rule table or is paged, `examine` first.
  [[nodiscard]] const Structure& structure() const { return parts_->structure; }
  [[nodiscard]] Velocity flow_at(CellPos pos) const { return parts_->systems.currents->at(pos); }
  /// Writes the velocities of a chunk's liquids into a blank one: along x, y and z in its first three planes, each a
  /// signed byte of cells a tick times 127. For any thread, between ticks.
  void map_flow(ChunkPos pos, Chunk& map) const { parts_->systems.currents->map(pos, map); }
  [[nodiscard]] std::vector<Problem> problems() const;
  [[nodiscard]] Forecast what_if(const Place& edit) const;
  /// For those who cannot wait for all of it.
  [[nodiscard]] std::unique_ptr<WhatIf> begin_what_if(const Place& edit) const;

  // Saving.

  [[nodiscard]] Progress progress() const;
  /// See World::hash.
  std::uint64_t hash(std::vector<ChunkHash>* differing = nullptr);
  /// Of the chunks that changed since the last snapshot, or since `forget_unsaved`.
  const Snapshot& snapshot_unsaved() { return world_.snapshot(world_.take_unsaved()); }
  const Snapshot& snapshot_all() { return world_.snapshot(world_.filled_chunks()); }
  std::unique_ptr<Snapshot> end_snapshot() { return world_.end_snapshot(); }
  void forget_unsaved() { world_.take_unsaved(); }

  // Caches. What is in memory, analysed or asleep changes nothing that follows.

  /// Brings the analysis of these columns up to date, until the next tick.
  void examine(std::span<const ColumnPos> columns = {}) { parts_->structure.examine(columns, workers_); }
  /// In a paged world, does some of that work beforehand. See Structure::lacking.
  void analyse(std::span<const ColumnPos> columns) { parts_->structure.analyse(columns, workers_); }
  std::vector<ChunkPos> take_restressed() { return parts_->structure.take_restressed(); }
  /// Has every system look at every cell again.
  void wake_everything();
  Pager& pager() { return parts_->pager; }
  [[nodiscard]] const Pager& pager() const { return parts_->pager; }
  Workers& workers() { return workers_; }

 private:
  struct Empty {};
  /// All that works on the cells. A reset or an amendment makes it anew, and the cells stay where they are.
  struct Parts {
    Parts(const Scene& scene, World& world, Workers& workers, const Settings& settings);

    ObjectTable objects;
    Structure structure;
    Equilibrium equilibrium;
    Systems systems;
    Pager pager;
  };

  /// A world of air, with the scene's edits scheduled.
  Engine(Empty, Scene scene, Settings settings);
  void make_parts();
  /// Of the scene's edits, those from this one of its ticks on.
  void schedule(std::uint64_t first);
  /// Builds and settles the starting world.
  void build();
  void build_terrain();
  /// Gives new parts their state. The cells come afterwards.
  void restore_parts(const Progress& progress);
  /// Returns the chunks that it may have changed.
  std::vector<ChunkPos> reset();
  void amend(const Scene& amended);
  void add_colours(std::span<const std::uint32_t> colours);
  /// The number of the tick as systems know it.
  [[nodiscard]] std::uint64_t time() const { return settled_ticks_ + tick_ - reset_at_; }
  /// Tells the systems of a world that has just been filled, and starts them.
  void start(const Changes& changes);
  /// What an open edge supplies is there from the start, without any change to say so.
  void wake_at_edges();
  void require_valid(const Edit& edit) const;
  void note_edited();
  std::vector<Edit> take_due_edits();
  Tick make_tick(TickTraffic& traffic);
  TickResult run_phases(TickTraffic traffic, bool timed);
  void run_phase(const Phase& phase, const Tick& tick);
  /// Wakes the paused columns that are in focus again.
  void resume();
  void notice(const Changes& changes);
  [[nodiscard]] bool systems_rest() const;

  Settings settings_;
  Scene scene_;
  std::vector<TimedEdit> script_;
  bool has_start_ = true;
  std::uint64_t tick_ = 0, settled_ticks_ = 0, reset_at_ = 0, amendments_ = 0;
  std::deque<TimedEdit> scheduled_;
  bool edited_ = false;
  Workers workers_;
  World world_;
  Ledger ledger_;
  std::unique_ptr<Parts> parts_;
};

}  // namespace cairn::sim
