#include "sim/heat/burn_clock.hpp"

namespace cairn::sim {

BurnClock::BurnClock(const Tick& tick) : kernels_(tick.kernels), phases_(tick.seed, 0, Chance::Use::burning_pace) {
  for (const MaterialId id : tick.world.materials().ids()) {
    const auto period = static_cast<std::uint32_t>(tick.world.materials()[id].burn_ticks);
    clocks_[id] = {period, static_cast<std::uint32_t>(tick.number % period)};
  }
}

DrawRanges BurnClock::Clock::due_draws() const {
  static_assert(std::tuple_size_v<DrawRanges> == burn_stages);
  const auto first_draw = [&](std::uint64_t phase) { return (phase * certain + period - 1) / period; };
  DrawRanges ranges;
  for (std::uint32_t stage = 0; stage < burn_stages; ++stage) {
    const std::uint32_t last_tick = ((stage + 1) * period + burn_stages - 1) / burn_stages - 1;
    const std::uint32_t phase = (last_tick + period - ticks) % period;
    ranges[stage] = {static_cast<std::uint16_t>(first_draw(phase)),
                     static_cast<std::uint16_t>(first_draw(phase + 1) - 1)};
  }
  return ranges;
}

Footprint BurnClock::due_among(Footprint cells, const Chunk& chunk, CellPos corner) const {
  constexpr int cells_worth_a_scan = 192;
  const std::uint8_t* ids = chunk.layer(material_plane, within_chunk(corner.y));
  const std::uint8_t* levels = chunk.layer(level_plane, within_chunk(corner.y));
  Footprint due;
  while (cells.count() >= cells_worth_a_scan) {
    const MaterialId id = ids[cells.first()];
    // With more phases than draws, some ranges would be empty.
    if (!is_solid(id) || clocks_[id].period > certain) break;
    Footprint alike = kernels_.find(ids, id, id) &= cells;
    alike -= find_blocks(kernels_, chunk, within_chunk(corner.y), BlockState::loose);
    if (alike.count() < cells_worth_a_scan) break;
    due |= kernels_.find_draws(phases_, corner, clocks_[id].due_draws()) &= alike;
    cells -= alike;
  }
  return due |= cells.where([&](int spot) {
    const CellPos pos = cell_at(column_of(corner), spot, corner.y);
    return progress(pos, Cell::unpack(ids[spot], levels[spot])) >= clocks_[ids[spot]].period;
  });
}

}  // namespace cairn::sim
