#pragma once

#include "sim/liquids/liquid_body.hpp"

namespace cairn::sim {

/// What one body did in a step. No system reads it.
struct Transfer {
  static constexpr std::size_t most_ends = 64;

  MaterialId liquid = air;
  std::int64_t units = 0;
  std::vector<ColumnPos> columns{};  ///< In order.
  /// By Move: some of the surfaces that were lowest, and highest. None, where a sea took their place.
  std::array<std::vector<CellPos>, 2> ends{};
};

/// What a pool's surfaces do in a step: go to a mark, and some of them one unit beyond.
struct SurfaceOrder {
  ListedPool part;
  Move move;
  std::int32_t mark;
  bool by_sea = false;  ///< The liquid comes from beyond the world, or goes there.
  Footprint beyond{};   ///< Two surfaces over one spot are too far apart to meet at a mark.
};

struct Levelling {
  Transfer transfer;
  std::vector<SurfaceOrder> orders{};
};

/// One step toward level. It leaves the units at 0 if the body is level already.
Levelling plan_levelling(const LiquidBody& body, int floor, Workers& workers);
/// A column's orders must be carried out in the order of its pools, and for each pool the rise first.
void carry_out(const SurfaceOrder& order, Column& column, int floor);

}  // namespace cairn::sim
