#include "sim/heat/heat.hpp"

#include "sim/heat/conduction.hpp"

namespace cairn::sim {
namespace {

/// Liquids are levelled in between.
constexpr int stepping_tick = ThermalSystem::ticks_per_step / 2;

}  // namespace

void ThermalSystem::add_changes(const Changes& changes) {
  for (const ChunkChange& change : changes.chunks) changed_.add(change.chunk, change.layers());
  for (const ChunkLayers& change : changes.conducted) changed_.add(change.chunk, change.layers);
}

std::vector<ChunkLayers> ThermalSystem::take_awake(const Tick& tick, int gap) {
  if (tick.number % ticks_per_step != stepping_tick) return {};
  const std::vector<ChunkLayers> changed = changed_.take();
  std::vector<ChunkLayers> near = with_neighbours(tick.world, changed);
  if (gap == 0) return tick.world.focus().sift(std::move(near));
  WakeList awake;
  awake.add(near);
  for (const ChunkLayers& change : changed) {
    for_each_within_height(change, gap + 1, [&](ChunkPos chunk, LayerMask layers) {
      awake.add(chunk, layers & tick.world.borders().layers_of(chunk));
    });
  }
  return tick.world.focus().sift(awake.take());
}

void Conduction::notice(const World&, const Changes& changes) {
  ever_warm_ |= changes.warm;
  if (ever_warm_) add_changes(changes);
}

void Conduction::step(const Tick& tick) { conduct(tick, take_awake(tick), tables_); }

}  // namespace cairn::sim
