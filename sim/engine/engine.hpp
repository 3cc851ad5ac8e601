#pragma once

#include <deque>
#include <functional>
#include <span>
#include <string_view>

#include "sim/engine/introductions.hpp"
#include "sim/engine/saved.hpp"
#include "sim/liquids/currents.hpp"
#include "sim/queries/what_if.hpp"

namespace cairn::sim {

/// How a simulation runs. None of it changes what is simulated.
struct Settings {
  int threads = 1;
  const Kernels* kernels = &supported_kernels().front();
  /// Called as each phase ends, for those who want to time them.
  std::function<void(std::string_view phase)> after_phase = [](std::string_view) {};
  /// The bytes that the cells and their analysis should keep within, and where changed columns go when they leave
  /// memory. Without a swap, those stay.
  std::size_t memory_cap = std::size_t{1} << 30;
  std::shared_ptr<Swap> swap{};
};

struct TickResult {
  std::vector<ChunkLayers> changed;    ///< In order.
  std::vector<ChunkLayers> conducted;  ///< Where no matter changed, but heat, a timer or the quantity did.
  std::vector<Event> events;
  std::uint64_t changed_cells = 0;
  std::vector<std::uint32_t> spawned{};  ///< For each SpawnOoze given to the tick, the new id, or 0.

  [[nodiscard]] std::vector<ChunkLayers> changed_or_conducted() const;
};

/// A phase that still has work, and where.
struct Awake {
  std::string_view phase;
  std::vector<ChunkPos> chunks;  ///< In order.
};

/// Commands in, changes out. Its state is a function of the scene and the ordered edits. Use it from one thread.
class Engine {
 public:
  /// Builds, analyses and settles the starting world. Throws std::invalid_argument if an edit fails its check.
  explicit Engine(Scene scene, Settings settings = {});
  /// Goes on exactly as the simulation that was saved would have. Throws std::invalid_argument if the parts do not fit.
  explicit Engine(Saved saved, Settings settings = {});

  /// Runs one tick, with these edits after the scene's own. If one fails its check, throws and changes nothing.
  TickResult step(std::span<const Edit> edits = {});
  /// Lets the ticks up to `last` pass in no time, as far as nothing would happen in them.
  void skip_rest(std::uint64_t last);
  /// Runs the ticks up to `last` without edits, other than the scene's.
  void run_to(std::uint64_t last);

  /// The ticks run so far.
  [[nodiscard]] std::uint64_t tick() const { return tick_; }
  /// Nothing is awake and no edit is pending.
  [[nodiscard]] bool at_rest() const;
  /// What keeps it from rest.
  std::vector<Awake> awake();
  /// The ticks that it ran before the first, to settle.
  [[nodiscard]] std::uint64_t settled_ticks() const { return settled_ticks_; }
  /// Of the cells, the wind and what is in flight, so it stays the same while the world rests. See World::hash.
  std::uint64_t hash(std::vector<ChunkHash>* differing = nullptr);

  /// Without its edits.
  [[nodiscard]] const Scene& scene() const { return scene_; }
  /// The scene's edits that are still to come, in order.
  [[nodiscard]] const std::deque<TimedEdit>& scheduled() const { return scheduled_; }
  [[nodiscard]] Progress progress() const;
  /// Lends the chunks that changed since the last snapshot, or since `forget_unsaved`. See World::lend.
  const Snapshot& snapshot_unsaved() { return world_.snapshot(world_.take_unsaved()); }
  std::unique_ptr<Snapshot> end_snapshot() { return world_.end_snapshot(); }
  void forget_unsaved() { world_.take_unsaved(); }

  [[nodiscard]] const World& world() const { return world_; }
  /// In a world that has a rule table or is paged, `examine` first.
  [[nodiscard]] const Structure& structure() const { return structure_; }
  /// Brings the analysis of these columns up to date, until the next tick. It changes nothing that is simulated.
  void examine(std::span<const ColumnPos> columns = {}) { structure_.examine(columns, workers_); }
  /// In a paged world, does some of that work beforehand. See Structure::lacking.
  void analyse(std::span<const ColumnPos> columns) { structure_.analyse(columns, workers_); }
  [[nodiscard]] std::vector<OozeReport> oozes() const { return oozes_.report(); }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const Ledger& ledger() const { return ledger_; }
  Velocity flow_at(CellPos pos) { return currents_.at(pos); }
  Workers& workers() { return workers_; }

  std::vector<Problem> problems();
  /// The world is left as it was. Throws as `step` does.
  Forecast forecast(const Place& edit);
  /// The problems that an edit would add.
  std::vector<Problem> what_if(const Place& edit) { return forecast(edit).problems; }
  std::vector<ChunkPos> take_restressed() { return structure_.take_restressed(); }

  /// Has every rule look at every cell again. Sleep is only a saving, so this changes nothing that follows.
  void wake_everything();
  /// The memory of the cells and what is worked out from them: all of it, or that of one column of a paged world.
  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] std::size_t bytes_of(ColumnPos column) const;
  /// The columns of a paged world that changed in the last few ticks. They and their neighbours cannot be evicted.
  [[nodiscard]] std::set<ColumnPos> changing() const { return introductions_.recent(tick_ + settled_ticks_); }
  /// Keeps the world within its memory cap, as far as that is not in use. Each tick does this, so call it only while
  /// none runs.
  void tend_memory();
  /// Evicts at once, down to this cap. Memory is only a cache, so this too changes nothing that follows.
  /// Returns false if it stopped short, having swapped as many columns as it might.
  bool trim_memory(std::size_t cap, bool spare_recent, int most_swapped = INT32_MAX);

 private:
  struct RulePhase {
    std::string_view name;
    Cause cause;  ///< Of whatever it makes or destroys.
    std::unique_ptr<System> rule;
  };

  struct Empty {};

  /// A world of air, with the scene's edits scheduled.
  Engine(Empty, Scene scene, Settings settings);
  static std::vector<RulePhase> make_rules(const World& world, const Scene& scene);
  template <class Kind>
  Kind& find_rule(std::string_view name) {
    return dynamic_cast<Kind&>(*std::ranges::find(rules_, name, &RulePhase::name)->rule);
  }
  void build_terrain();
  void start_paging();
  [[nodiscard]] std::vector<ColumnPos> restless_columns() const;
  /// A rule table can change every block in every tick, so while nothing could break they are analysed only on request.
  [[nodiscard]] bool analysis_can_wait() const;
  TickResult run_phases(std::span<const Edit> edits, bool timed);
  [[nodiscard]] bool rules_rest() const;
  /// What an open edge supplies is there from the start, without any change to say so.
  void wake_at_edges();
  /// Wakes and analyses a world that has just been filled.
  void start(const Changes& changes);
  void require_valid(const Edit& edit) const;
  void apply_due_edits(const Tick& tick, Displacement* displacement);
  void note_edited();
  void notice(const Changes& changes);
  Tick make_tick(std::vector<Event>& events);

  Settings settings_;
  Scene scene_;
  std::uint64_t tick_ = 0, settled_ticks_ = 0;
  std::deque<TimedEdit> scheduled_;
  Workers workers_;
  World world_;
  Ledger ledger_;
  std::vector<RulePhase> rules_;
  Oozes& oozes_;
  Currents currents_;
  Structure structure_;
  Collapse collapse_;
  SoughtMaterials breakable_;
  Introductions introductions_;
  std::uint64_t trim_wait_ = 0;
  std::uint64_t listed_from_ = 0;  ///< The first tick at which a paged world knows all of its restless columns.
  bool edited_ = false;
};

}  // namespace cairn::sim
