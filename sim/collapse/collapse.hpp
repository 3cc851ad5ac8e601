#pragma once

#include <vector>

#include "sim/collapse/falling_piece.hpp"
#include "sim/collapse/tipping_piece.hpp"
#include "sim/structure/structure.hpp"

namespace cairn::sim {

/// Acts on what the analysis found: breaks what is overloaded, tips what leans, and drops what nothing holds.
class Collapse {
 public:
  struct State {
    std::vector<FallingPiece::State> falling;
    std::vector<TippingPiece::State> tipping;
  };

  Collapse() = default;
  /// Throws std::invalid_argument as the pieces do.
  Collapse(State state, const Box& bounds);
  [[nodiscard]] State state() const;

  /// The cells must be as the structure last saw them.
  void break_failures(const Tick& tick, Structure& structure);
  void move_pieces(const Tick& tick, Structure& structure);

  [[nodiscard]] bool at_rest(const Structure& structure) const {
    return falling_.empty() && tipping_.empty() && !structure.alarmed() && structure.impacts().empty();
  }
  /// The chunks with blocks in flight, and those where something is about to break.
  void list_awake(Structure& structure, Workers& workers, std::vector<ChunkPos>& chunks) const;
  [[nodiscard]] std::uint64_t hash(const Structure& structure) const;

 private:
  std::vector<FallingPiece> falling_;
  std::vector<TippingPiece> tipping_;
};

}  // namespace cairn::sim
