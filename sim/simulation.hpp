#pragma once

#include <functional>
#include <memory>
#include <span>

#include "core/chunk.hpp"
#include "core/events.hpp"
#include "core/rays.hpp"
#include "sim/problem.hpp"
#include "sim/scene.hpp"

namespace cairn::sim {

class Engine;
class Swap;
class World;
struct Kernels;

/// How a simulation runs. None of it changes what is simulated.
struct Settings {
  int threads = 1;
  const Kernels* kernels = nullptr;  ///< Null for the fastest that the processor has.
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
  std::vector<ObjectId> spawned{};     ///< For each edit given to the tick, the object that it made, or 0.
  std::vector<ChunkLayers> stirred{};  ///< Where the velocity of a fluid may have changed. In order.
  std::vector<Receipt> receipts{};     ///< For each edit given to the tick.
  std::vector<Deed> deeds{};           ///< In the order in which they were done.
  bool is_remade = false;              ///< It was reset or amended.

  [[nodiscard]] std::vector<ChunkLayers> changed_or_conducted() const;
};

/// Reads the cells of a simulation, as they are at each call. It is good for as long as the simulation is.
class WorldView {
 public:
  explicit WorldView(const World& world) : world_(&world) {}

  [[nodiscard]] const Box& bounds() const;
  [[nodiscard]] const Materials& materials() const;
  [[nodiscard]] Wind wind() const;
  /// Beyond the bounds, the material is `outside`.
  [[nodiscard]] Cell at(CellPos pos) const;
  /// Quicker for many cells. It is good until the next tick.
  [[nodiscard]] const Chunk& chunk(ChunkPos pos) const;
  /// Those that reach into a region and hold more than air, in order. Terrain that is made on demand is made for this.
  [[nodiscard]] std::vector<ChunkPos> chunks_within(const Box& region) const;

 private:
  const World* world_;
};

/// Edits in, changes out. Its state is a function of the scene and the ordered edits. Use it from one thread.
class Simulation {
 public:
  /// Builds, analyses and settles the starting world. Throws std::invalid_argument if the scene makes no sense.
  explicit Simulation(Scene scene, Settings settings = {});
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  /// Runs one tick, with these edits after the scene's own. If one is outside the world, out of range or of an unknown
  /// material, throws std::invalid_argument and changes nothing. There are terms for each edit, or for none.
  TickResult step(std::span<const Edit> edits = {}, std::span<const Terms> terms = {});
  /// Runs the ticks up to `last` without edits, other than the scene's. Those in which nothing happens take no time.
  void run_to(std::uint64_t last);

  /// The ticks run so far.
  [[nodiscard]] std::uint64_t tick() const;
  /// Nothing is awake and no edit is to come.
  [[nodiscard]] bool at_rest() const;
  /// Of all its state but the tick, so it stays the same while the world rests.
  std::uint64_t hash();
  /// Without its edits.
  [[nodiscard]] const Scene& scene() const;
  [[nodiscard]] const WorldView& world() const { return world_; }
  [[nodiscard]] std::vector<ObjectReport> objects() const;
  /// The first thing on a line. Throws std::invalid_argument if the ray is out of range.
  [[nodiscard]] std::optional<Hit> cast_ray(const Ray& ray) const;
  /// What floats, is overloaded or topples.
  [[nodiscard]] std::vector<Problem> problems() const;
  /// Throws as `step` does.
  [[nodiscard]] Forecast what_if(const Place& edit) const;

  // For Cairn's own libraries. The engine's headers are not installed.
  explicit Simulation(std::unique_ptr<Engine> engine);
  Engine& engine() { return *engine_; }

 private:
  std::unique_ptr<Engine> engine_;
  WorldView world_;
};

}  // namespace cairn::sim
