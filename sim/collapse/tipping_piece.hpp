#pragma once

#include <optional>
#include <vector>

#include "sim/collapse/falling_piece.hpp"

namespace cairn::sim {

/// Solids that turn about the edge of their footing until they lie flat or hit something, and then fall.
///
/// The turn is three shears, each of which maps cells to cells one to one, so no block is lost or doubled.
class TippingPiece {
 public:
  struct State {
    CellPos pivot, toward, middle;
    std::vector<CellPos> offsets;
    int reach = 0;
    Fixed turn = 0, speed = 0;

    static void fields(auto& self, auto& archive) {
      archive(self.pivot, self.toward, self.middle, self.offsets, self.reach, self.turn, self.speed);
    }
  };

  /// Goes on from a `state`. Throws std::invalid_argument if no piece in these bounds could have had it.
  TippingPiece(State state, const Box& bounds);
  /// Marks the blocks, of which there must be some, as falling. `toward` is one of `sides`.
  TippingPiece(const Tick& tick, const std::vector<CellPos>& blocks, CellPos pivot, CellPos toward);

  /// As FallingPiece::trim.
  void trim(const Tick& tick);
  /// Returns false once it can turn no further.
  bool tip(const Tick& tick);
  [[nodiscard]] FallingPiece let_fall(const Tick& tick) const;

  [[nodiscard]] bool empty() const { return offsets_.empty(); }
  [[nodiscard]] CellPos pivot() const { return pivot_; }
  [[nodiscard]] std::uint64_t hash() const;
  [[nodiscard]] State state() const { return {pivot_, toward_, middle_, offsets_, reach_, turn_, speed_}; }

 private:
  [[nodiscard]] CellPos place(CellPos offset, Fixed turn) const;
  [[nodiscard]] int ahead(CellPos pos) const { return pos.x * toward_.x + pos.z * toward_.z; }
  /// How far `ahead` the foremost thing is that it would hit at this turn, if it were also moved by `shift`.
  [[nodiscard]] std::optional<int> foremost_hit(const Tick& tick, Fixed turn, CellPos shift) const;
  bool turn_to(const Tick& tick, Fixed turn);
  void put_down(World& world, const std::vector<Cell>& blocks, std::vector<CellPos> vacated) const;

  CellPos pivot_, toward_;
  std::vector<CellPos> offsets_;  ///< Upright: x runs toward the fall, y up, and z along the hinge.
  CellPos middle_;                ///< The mean of the offsets as it began to tip.
  int reach_ = 1;
  Fixed turn_ = 0;  ///< The tangent of half the angle, which makes the shears rational.
  Fixed speed_ = 0;
};

}  // namespace cairn::sim
