#include "sim/collapse/collapse.hpp"

#include <map>

#include "sim/structure/failures/failures.hpp"
#include "sim/structure/failures/leaning_pieces.hpp"
#include "sim/structure/failures/problems.hpp"
#include "sim/structure/graph/stack_table.hpp"

namespace cairn::sim {
namespace {

struct Toppling {
  std::vector<CellPos> blocks;
  CellPos pivot, toward;
};

/// The lowest solid over each foot crumbles. That frees the piece, and means that it cannot settle back as it was.
Toppling plan_toppling(const LeaningPiece& piece, std::vector<CellPos>& breaking) {
  const Lean& lean = piece.lean;
  const bool toward_high = lean.toward.x + lean.toward.z > 0;
  Toppling plan{{}, toward_high ? lean.footing.high : lean.footing.low, lean.toward};
  for (const auto& [stack, from, is_foot] : piece.parts) {
    if (!stack->held()) continue;  // It touches only through powder and falls by itself. No block may be in two pieces.
    int height = std::max<int>(from, stack->solid_from);
    if (is_foot && height <= stack->top) breaking.push_back(cell_of(*stack, height++));
    for (; height <= stack->top; ++height) plan.blocks.push_back(cell_of(*stack, height));
  }
  return plan;
}

/// A piece topples unless something in it breaks more badly first. Nothing else breaks in a piece that topples.
std::vector<Toppling> plan_topplings(const Structure& structure, Failures& failures, std::vector<CellPos>& breaking) {
  StackTable<Fixed> overload_of;
  for (const Overload& overload : failures.overloads) overload_of[overload.stack] = overload.utilisation;
  StackTable<bool> topples;
  std::vector<Toppling> plans;
  for (const LeaningPiece& piece : leaning_pieces(structure, failures.leans)) {
    const auto is_worse = [&](const PiecePart& part) { return overload_of[part.stack] > piece.lean.utilisation; };
    if (std::ranges::any_of(piece.parts, is_worse)) continue;
    for (const PiecePart& part : piece.parts) topples[part.stack] = true;
    plans.push_back(plan_toppling(piece, breaking));
  }
  std::erase_if(failures.overloads, [&](const Overload& overload) { return topples[overload.stack]; });
  return plans;
}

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
  for (const auto& entry : events) tick.events.push_back(entry.second);
}

}  // namespace

Collapse::Collapse(State state, const Box& bounds) {
  for (FallingPiece::State& piece : state.falling) falling_.emplace_back(std::move(piece), bounds);
  for (TippingPiece::State& piece : state.tipping) tipping_.emplace_back(std::move(piece), bounds);
}

Collapse::State Collapse::state() const {
  State state;
  for (const FallingPiece& piece : falling_) state.falling.push_back(piece.state());
  for (const TippingPiece& piece : tipping_) state.tipping.push_back(piece.state());
  return state;
}

void Collapse::break_failures(const Tick& tick, Structure& structure) {
  if (!structure.alarmed()) return;
  Failures failures = find_failures(structure, tick.workers);
  // Look again in the next tick: some failures must wait their turn, and a piece that stops where it came loose looks
  // unchanged to the analysis.
  structure.set_alarmed(!failures.floating.empty() || !failures.overloads.empty() || !failures.leans.empty());

  std::vector<CellPos> breaking;
  std::vector<Toppling> topplings = plan_topplings(structure, failures, breaking);
  keep_worst_on_each_path(failures.overloads);
  for (const Overload& overload : failures.overloads) {
    breaking.insert(breaking.end(), overload.blocks.begin(), overload.blocks.end());
  }
  break_blocks(tick, breaking);

  for (Toppling& plan : topplings) {
    std::erase_if(plan.blocks, [&](CellPos pos) { return !is_solid(tick.world.at(pos).material); });
    if (plan.blocks.empty()) continue;
    Event& event = tick.events.emplace_back(Event{Event::Kind::toppled, {plan.pivot, plan.pivot}, plan.blocks.size()});
    for (const CellPos pos : plan.blocks) event.place = event.place.joined({pos, pos});
    tipping_.emplace_back(tick, plan.blocks, plan.pivot, plan.toward);
  }
  // Lowest first, so that each makes way for the next.
  std::ranges::stable_sort(failures.floating, {}, [](const auto& piece) { return piece.front()->solid_from; });
  for (const std::vector<const Stack*>& piece : failures.floating) {
    std::vector<Run> runs;
    runs.reserve(piece.size());
    for (const Stack* stack : piece)
      runs.push_back({cell_of(*stack, stack->solid_from), stack->top - stack->solid_from + 1});
    tick.events.push_back(falling_.emplace_back(tick, std::move(runs), 0).event(Event::Kind::came_loose));
  }
}

void Collapse::move_pieces(const Tick& tick, Structure& structure) {
  for (FallingPiece& piece : falling_) piece.trim(tick);
  for (TippingPiece& piece : tipping_) piece.trim(tick);

  std::vector<TippingPiece> still_tipping;
  for (TippingPiece& piece : tipping_) {
    if (piece.empty()) continue;
    if (piece.tip(tick)) {
      still_tipping.push_back(std::move(piece));
    } else {
      falling_.push_back(piece.let_fall(tick));
    }
  }
  tipping_ = std::move(still_tipping);

  Impacts impacts;
  std::vector<FallingPiece> still_falling;
  for (FallingPiece& piece : falling_) {
    if (piece.fall(tick, structure.power(), impacts)) still_falling.push_back(std::move(piece));
  }
  falling_ = std::move(still_falling);
  structure.set_impacts(std::move(impacts));
}

void Collapse::list_awake(Structure& structure, Workers& workers, std::vector<ChunkPos>& chunks) const {
  const auto add = [&](ChunkPos chunk) { chunks.push_back(chunk); };
  for (const FallingPiece& piece : falling_) piece.event(Event::Kind::came_loose).place.for_each_chunk(add);
  for (const TippingPiece& piece : tipping_) add(chunk_of(piece.pivot()));
  for (const auto& impact : structure.impacts()) add(chunk_of(impact.first));
  if (!structure.alarmed()) return;
  for (const Problem& problem : find_problems(structure, workers)) problem.place.for_each_chunk(add);
}

std::uint64_t Collapse::hash(const Structure& structure) const {
  std::uint64_t hash = 0;
  for (const FallingPiece& piece : falling_) hash = combine(hash, piece.hash());
  for (const TippingPiece& piece : tipping_) hash = combine(hash, piece.hash());
  for (const auto& [pos, weight] : structure.impacts()) hash = combine(combine(hash, pos), weight);
  return hash;
}

}  // namespace cairn::sim
