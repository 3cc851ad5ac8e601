#include "sim/collapse/falling.hpp"

namespace cairn::sim {

void Falling::step(const Tick& tick) {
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

  impacts_.clear();
  std::vector<FallingPiece> still_falling;
  for (FallingPiece& piece : falling_) {
    if (piece.fall(tick, power_, impacts_)) still_falling.push_back(std::move(piece));
  }
  falling_ = std::move(still_falling);
}

void Falling::list_awake(const World&, std::vector<ChunkPos>& chunks) const {
  const auto add = [&](ChunkPos chunk) { chunks.push_back(chunk); };
  for (const FallingPiece& piece : falling_) piece.event(Event::Kind::came_loose).place.for_each_chunk(add);
  for (const TippingPiece& piece : tipping_) add(chunk_of(piece.pivot()));
  for (const auto& [pos, weight] : impacts_) add(chunk_of(pos));
}

void Falling::save(StateWriter& writer) const {
  if (at_rest()) return;
  writer(falling_.size());
  for (const FallingPiece& piece : falling_) writer(piece.state());
  writer(tipping_.size());
  for (const TippingPiece& piece : tipping_) writer(piece.state());
  writer(impacts_);
}

void Falling::restore(StateReader& reader, const World& world) {
  std::vector<FallingPiece::State> falling;
  std::vector<TippingPiece::State> tipping;
  reader(falling, tipping, impacts_);
  for (FallingPiece::State& piece : falling) falling_.emplace_back(std::move(piece), world.bounds());
  for (TippingPiece::State& piece : tipping) tipping_.emplace_back(std::move(piece), world.bounds());
  for (const auto& [pos, weight] : impacts_) {
    if (!world.bounds().contains(pos) || weight < 0)
      throw std::invalid_argument("an impact is outside the world or out of range");
  }
}

std::uint64_t Falling::hash(std::uint64_t so_far) const {
  std::uint64_t own = 0;
  for (const FallingPiece& piece : falling_) own = combine(own, piece.hash());
  for (const TippingPiece& piece : tipping_) own = combine(own, piece.hash());
  for (const auto& [pos, weight] : impacts_) own = combine(combine(own, pos), weight);
  return combine(so_far, own);
}

}  // namespace cairn::sim
