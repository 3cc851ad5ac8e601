#pragma once

#include <functional>
#include <optional>
#include <span>

#include "sim/bodies/shape/bit_grid.hpp"
#include "sim/bodies/shape/space.hpp"
#include "sim/materials/materials.hpp"
#include "sim/parallel/workers.hpp"

namespace cairn::sim::rigid {

using Blocks = std::vector<BodyBlock>;

/// Blocks of one material that follow one another along x.
struct Stretch {
  int place, length;
  std::uint32_t index;  ///< Of its first block.
};

/// Blocks that are in order, with their stretches, so that those are found only once.
struct Piece {
  Piece(Blocks own);
  Piece(Blocks own, std::vector<Stretch> found) : blocks(std::move(own)), stretches(std::move(found)) {}

  Blocks blocks;
  std::vector<Stretch> stretches;
};

/// A body's blocks, with all that follows from them.
class Shape : public BodyShape {
 public:
  /// There must be some blocks. They are moved so that they touch the three planes through the origin, and `shift`
  /// is told where that was.
  Shape(Piece piece, const Materials& materials, CellPos& shift);

  [[nodiscard]] const Box& box() const { return filled.box(); }
  [[nodiscard]] std::uint64_t hash() const;
  /// These change without making it another shape.
  void set_fire(std::size_t block, std::uint8_t burn, Heat heat);

  BitGrid filled;
  Mat inverse_inertia{};
  double radius = 0;  ///< Around its centre.
  int least_drop = INT32_MAX;

 private:
  mutable std::optional<std::uint64_t> hash_;
};

/// Less those at these places, each named once.
Blocks without(const Blocks& blocks, std::vector<std::size_t> lost);

/// Splits blocks that are in order into pieces that are joined by faces. If there are `labels`, one for each block,
/// only those with equal labels are joined. The largest piece is the first.
std::vector<Piece> connected_pieces(Blocks blocks, std::span<const std::uint32_t> labels = {},
                                    Workers* workers = nullptr);

}  // namespace cairn::sim::rigid
