#include "sim/collapse/breaking.hpp"

#include "sim/bodies/cells/lifting.hpp"
#include "sim/bodies/system/roster.hpp"
#include "sim/collapse/sliding.hpp"

namespace cairn::sim {
namespace {

/// In cells a second, at its top. It is only enough to go over on the side that the analysis found.
constexpr double tipping_speed = 0.5;

void break_blocks(const Tick& tick, const std::vector<CellPos>& blocks) {
  std::map<ChunkPos, Event> events;
  for (const CellPos pos : blocks) {
    const Cell cell = tick.world.at(pos);
    if (!is_solid(cell.material)) continue;  // Two joints may name the same block.
    tick.world.set(pos, tick.world.materials().broken(cell));
    Event& event = events.try_emplace(chunk_of(pos), Event{Event::Kind::broke, {pos, pos}}).first->second;
    event.place = event.place.joined({pos, pos});
    ++event.blocks;
  }
  for (const auto& entry : events) tick.report(entry.second);
}

Box box_of_part(const Run& run) { return {run.bottom, {run.bottom.x, run.top(), run.bottom.z}}; }
Box box_of_part(CellPos block) { return {block, block}; }

template <class Part>
void lift_into(std::vector<rigid::Body>& bodies, const Tick& tick, const std::vector<Part>& parts,
               const rigid::Motion& motion = {}, BlockState state = BlockState::fixed) {
  CellSet cells;
  for (const Part& part : parts) add_box(cells, box_of_part(part));
  std::ranges::move(lift(tick, std::move(cells), motion, state), std::back_inserter(bodies));
}

rigid::Motion tipping_of(const Toppling& piece) {
  int height = 1;
  for (const CellPos pos : piece.blocks) height = std::max(height, pos.y - piece.pivot.y);
  return {.position = rigid::centre_of(piece.pivot),
          .spin = glm::cross(rigid::as_vec(up), rigid::as_vec(piece.toward)) * (tipping_speed / height)};
}

}  // namespace

void Breaking::start(const Tick& tick) {
  std::vector<rigid::Body> bodies;
  for (const auto& [runs, speed] : std::exchange(in_flight_, {}))
    lift_into(bodies, tick, runs, {.velocity = {0, -speed, 0}}, BlockState::loose);
  add_bodies(tick, std::move(bodies));
}

void Breaking::step(const Tick& tick) {
  if (!plan_) return;
  break_blocks(tick, plan_->breaking);
  std::vector<rigid::Body> tipping, loose;
  for (const Toppling& piece : plan_->toppling) lift_into(tipping, tick, piece.blocks, tipping_of(piece));
  for (const std::vector<Run>& runs : plan_->loose) lift_into(loose, tick, runs);
  for (const std::vector<CellPos>& blocks : plan_->slipping) lift_into(loose, tick, blocks);
  set_loose(tick, std::move(tipping), Event::Kind::toppled);
  set_loose(tick, std::move(loose), Event::Kind::came_loose);
  for (const Sliding& piece : plan_->sliding) slide(tick, piece);
}

void Breaking::restore(StateReader& reader, const World& world) {
  reader(in_flight_);
  const Box& bounds = world.bounds();
  const auto fits = [&](const Run& run) {
    return bounds.contains(run.bottom) && run.length > 0 && run.length <= bounds.high.y - run.bottom.y + 1;
  };
  for (const auto& [runs, speed] : in_flight_) {
    if (speed < 0 || !std::ranges::all_of(runs, fits))
      throw std::invalid_argument("a falling piece is outside the world or out of range");
  }
}

}  // namespace cairn::sim
