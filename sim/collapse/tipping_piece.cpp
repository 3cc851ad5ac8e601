// A piece keeps the offsets of its blocks as they stood, and each tick places them afresh for the new angle, so
// rounding never builds up. It is lifted out of the cells, turned in steps small enough to miss no wall, and put down
// again. What it displaced goes into the cells that it left.
#include "sim/collapse/tipping_piece.hpp"

#include <cstdlib>
#include <stdexcept>

namespace cairn::sim {
namespace {

constexpr Fixed quarter_turn = fixed_one;

/// Rounds halves away from zero, so that all four directions behave alike.
int scaled(int length, Fixed factor) {
  const Fixed product = length * factor;
  return static_cast<int>((product + (product < 0 ? -fixed_one : fixed_one) / 2) / fixed_one);
}

}  // namespace

TippingPiece::TippingPiece(State state, const Box& bounds)
    : pivot_(state.pivot),
      toward_(state.toward),
      offsets_(std::move(state.offsets)),
      middle_(state.middle),
      reach_(state.reach),
      turn_(state.turn),
      speed_(state.speed) {
  const Box near = Box::around({}, 2 * widest_world);
  const auto fits = [&](CellPos offset) { return near.contains(offset) && bounds.contains(place(offset, turn_)); };
  if (!bounds.grown(widest_world).contains(pivot_) || std::ranges::count(sides, toward_) == 0 ||
      !near.contains(middle_) || reach_ < 1 || reach_ > near.high.x || turn_ < 0 || turn_ > quarter_turn ||
      speed_ < 0 || speed_ > quarter_turn || !std::ranges::all_of(offsets_, fits)) {
    throw std::invalid_argument("a tipping piece is outside the world or out of range");
  }
}

TippingPiece::TippingPiece(const Tick& tick, const std::vector<CellPos>& blocks, CellPos pivot, CellPos toward)
    : pivot_(pivot), toward_(toward) {
  std::int64_t sum_x = 0, sum_y = 0;
  for (const CellPos pos : blocks) {
    Cell cell = tick.world.at(pos);
    cell.state = BlockState::falling;
    tick.world.shift(pos, cell);
    const CellPos from = pos - pivot;
    offsets_.push_back({from.x * toward.x + from.z * toward.z, from.y, toward.x != 0 ? from.z : from.x});
    reach_ = std::max(reach_, std::abs(offsets_.back().x) + std::abs(from.y));
    sum_x += offsets_.back().x;
    sum_y += from.y;
  }
  middle_ = {static_cast<int>(sum_x / std::ssize(blocks)), static_cast<int>(sum_y / std::ssize(blocks)), 0};
}

CellPos TippingPiece::place(CellPos offset, Fixed turn) const {
  const Fixed sine = 2 * turn * fixed_one / (fixed_one + turn * turn / fixed_one);
  offset.x += scaled(offset.y, turn);
  offset.y -= scaled(offset.x, sine);
  offset.x += scaled(offset.y, turn);
  return pivot_ + (toward_.x != 0 ? CellPos{offset.x * toward_.x, offset.y, offset.z}
                                  : CellPos{offset.z, offset.y, offset.x * toward_.z});
}

void TippingPiece::trim(const Tick& tick) {
  WorldReader cells(tick.world);
  std::erase_if(offsets_, [&](CellPos offset) { return !cells.at(place(offset, turn_)).falling(); });
}

std::optional<int> TippingPiece::foremost_hit(const Tick& tick, Fixed turn, CellPos shift) const {
  const auto find_hits = [&](std::span<const CellPos> batch, std::vector<int>& hits) {
    WorldReader cells(tick.world);
    for (const CellPos offset : batch) {
      const CellPos pos = place(offset, turn) + shift;
      const MaterialId met = cells.material(pos);
      // Powder above the footing is its own rubble or its own load, and gives way.
      if (is_solid(met) || (pos.y < pivot_.y && tick.world.materials().is_powder(met))) hits.push_back(ahead(pos));
    }
  };
  const std::vector<int> hits = tick.workers.gather_batches<int>(std::span(offsets_), 8192, find_hits);
  return hits.empty() ? std::nullopt : std::optional(std::ranges::max(hits));
}

bool TippingPiece::turn_to(const Tick& tick, Fixed turn) {
  if (const std::optional<int> hit = foremost_hit(tick, turn, {})) {
    // What it meets behind its middle, such as its own stump, cannot hold it up, so it rolls over that.
    if (*hit >= ahead(place(middle_, turn))) return false;
    const std::array shifts{toward_, up, toward_ + up};
    const auto free = std::ranges::find_if(shifts, [&](CellPos shift) { return !foremost_hit(tick, turn, shift); });
    if (free == shifts.end()) return false;
    pivot_ = pivot_ + *free;
  }
  turn_ = turn;
  return true;
}

bool TippingPiece::tip(const Tick& tick) {
  speed_ += std::max<Fixed>(1, fixed_one / (256 + 8 * reach_));  // A tall thing goes over slowly.
  const Fixed goal = std::min(turn_ + speed_, quarter_turn);

  std::vector<Cell> blocks;
  std::vector<CellPos> vacated;
  for (const CellPos offset : offsets_) {
    vacated.push_back(place(offset, turn_));
    blocks.push_back(tick.world.at(vacated.back()));
    tick.world.shift(vacated.back(), {});
  }
  // In steps that move no block much more than a cell, so that none passes through a wall.
  const Fixed stride = std::max<Fixed>(1, fixed_one / 2 / reach_);
  bool turning = true;
  while (turning && turn_ < goal) turning = turn_to(tick, std::min(turn_ + stride, goal));
  put_down(tick.world, blocks, std::move(vacated));
  return turning && turn_ < quarter_turn;
}

void TippingPiece::put_down(World& world, const std::vector<Cell>& blocks, std::vector<CellPos> vacated) const {
  std::vector<Cell> displaced;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const CellPos pos = place(offsets_[i], turn_);
    if (const Cell met = world.at(pos); met.material != air) displaced.push_back(met);
    world.shift(pos, blocks[i]);
  }
  if (displaced.empty()) return;
  // The piece left as many cells as it entered, so there is room for all that it displaced.
  std::erase_if(vacated, [&](CellPos pos) { return world.at(pos).material != air; });
  std::ranges::stable_sort(vacated, {}, &CellPos::y);
  for (std::size_t i = 0; i < displaced.size(); ++i) world.shift(vacated[i], displaced[i]);
}

FallingPiece TippingPiece::let_fall(const Tick& tick) const {
  std::vector<CellPos> blocks;
  std::int64_t total_drop = 0;
  for (const CellPos offset : offsets_) {
    blocks.push_back(place(offset, turn_));
    total_drop += pivot_.y + offset.y - blocks.back().y;
  }
  std::ranges::sort(blocks, UprightOrder{});
  std::vector<Run> runs;
  for (const CellPos pos : blocks) {
    if (runs.empty() || runs.back().bottom + CellPos{0, runs.back().length, 0} != pos) runs.push_back({pos, 0});
    ++runs.back().length;
  }
  return {tick, std::move(runs), static_cast<int>(std::max<std::int64_t>(0, total_drop / std::ssize(blocks)))};
}

std::uint64_t TippingPiece::hash() const {
  std::uint64_t hash = combine(combine(combine(combine(turn_, speed_), reach_), pivot_), toward_);
  hash = combine(hash, middle_);
  for (const CellPos offset : offsets_) hash = combine(hash, offset);
  return hash;
}

}  // namespace cairn::sim
