#include "sim/collapse/tipping_piece.hpp"

#include <cstdlib>

namespace cairn::sim {
namespace {

constexpr Fixed quarter_turn = fixed_one;

/// Rounds halves away from zero, so that all four directions behave alike.
int scaled(int length, Fixed factor) {
  const Fixed product = length * factor;
  return static_cast<int>((product + (product < 0 ? -fixed_one : fixed_one) / 2) / fixed_one);
}

}  // namespace

TippingPiece::TippingPiece(const Tick& tick, const std::vector<CellPos>& blocks, CellPos pivot, CellPos toward)
    : pivot_(pivot), toward_(toward) {
  for (const CellPos pos : blocks) {
    Cell cell = tick.world.at(pos);
    cell.level = falling_level;
    tick.world.set(pos, cell);
    const CellPos from = pos - pivot;
    offsets_.push_back({from.x * toward.x + from.z * toward.z, from.y, toward.x != 0 ? from.z : from.x});
    reach_ = std::max(reach_, std::abs(offsets_.back().x) + std::abs(from.y));
  }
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

bool TippingPiece::is_blocked(const Tick& tick, Fixed turn) const {
  const auto find_hit = [&](std::span<const CellPos> batch, std::vector<CellPos>& hits) {
    WorldReader cells(tick.world);
    for (const CellPos offset : batch) {
      const CellPos pos = place(offset, turn);
      const MaterialId met = cells.material(pos);
      // Powder above the footing is its own rubble or its own load, and gives way.
      if (is_solid(met) || (pos.y < pivot_.y && tick.world.materials().is_powder(met))) return hits.push_back(pos);
    }
  };
  return !tick.workers.gather_batches<CellPos>(std::span(offsets_), 8192, find_hit).empty();
}

bool TippingPiece::tip(const Tick& tick) {
  speed_ += std::max<Fixed>(1, fixed_one / (256 + 8 * reach_));  // A tall thing goes over slowly.
  const Fixed goal = std::min(turn_ + speed_, quarter_turn);

  std::vector<Cell> blocks;
  std::vector<CellPos> vacated;
  for (const CellPos offset : offsets_) {
    vacated.push_back(place(offset, turn_));
    blocks.push_back(tick.world.at(vacated.back()));
    tick.world.set(vacated.back(), {});
  }
  // In steps that move no block much more than a cell, so that none passes through a wall.
  const Fixed stride = std::max<Fixed>(1, fixed_one / 2 / reach_);
  while (turn_ < goal && !is_blocked(tick, std::min(turn_ + stride, goal))) turn_ = std::min(turn_ + stride, goal);
  put_down(tick.world, blocks, std::move(vacated));
  return turn_ == goal && turn_ < quarter_turn;
}

void TippingPiece::put_down(World& world, const std::vector<Cell>& blocks, std::vector<CellPos> vacated) const {
  std::vector<Cell> displaced;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const CellPos pos = place(offsets_[i], turn_);
    if (const Cell met = world.at(pos); met.material != air) displaced.push_back(met);
    world.set(pos, blocks[i]);
  }
  if (displaced.empty()) return;
  // The piece left as many cells as it entered, so there is room for all that it displaced.
  std::erase_if(vacated, [&](CellPos pos) { return world.at(pos).material != air; });
  std::ranges::stable_sort(vacated, {}, &CellPos::y);
  for (std::size_t i = 0; i < displaced.size(); ++i) world.set(vacated[i], displaced[i]);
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
  for (const CellPos offset : offsets_) hash = combine(hash, offset);
  return hash;
}

}  // namespace cairn::sim
