#pragma once

#include "sim/collapse/tipping_piece.hpp"
#include "sim/tick/system.hpp"

namespace cairn::sim {

/// Moves the pieces that are in flight, and lands them.
class Falling final : public System {
 public:
  explicit Falling(const PowerFields& power) : power_(power) {}

  void add(FallingPiece piece) { falling_.push_back(std::move(piece)); }
  void add(TippingPiece piece) { tipping_.push_back(std::move(piece)); }
  /// Of the landings in the last step.
  [[nodiscard]] const Impacts& impacts() const { return impacts_; }

  [[nodiscard]] Reach reach() const override { return Reach::connected(); }
  void notice(const World&, const Changes&) override {}
  void step(const Tick& tick) override;
  [[nodiscard]] bool at_rest() const override { return falling_.empty() && tipping_.empty() && impacts_.empty(); }
  /// All of its work is in what it saves.
  void list_pending(std::vector<ColumnPos>&) const override {}
  void list_awake(const World& world, std::vector<ChunkPos>& chunks) const override;
  void save(StateWriter& writer) const override;
  void restore(StateReader& reader, const World& world) override;
  [[nodiscard]] std::uint64_t hash(std::uint64_t so_far) const override;

 private:
  const PowerFields& power_;
  std::vector<FallingPiece> falling_;
  std::vector<TippingPiece> tipping_;
  Impacts impacts_;
};

}  // namespace cairn::sim
