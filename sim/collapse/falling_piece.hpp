#pragma once

#include <vector>

#include "sim/structure/failures/collapse_plan.hpp"
#include "sim/structure/power/power_fields.hpp"
#include "sim/tick/tick.hpp"

namespace cairn::sim {

/// Solids that fall straight down as one. They stay in the world's cells, in the state `falling`, so they burn,
/// hold back water and reach clients like any others; but the structure does not see them, and so they do not stick to
/// the walls they pass.
class FallingPiece {
 public:
  struct State {
    std::vector<Run> runs;
    int speed = 0, progress = 0, drop = 0;

    static void fields(auto& self, auto& archive) { archive(self.runs, self.speed, self.progress, self.drop); }
  };

  /// Goes on from a `state`. Throws std::invalid_argument if no piece in these bounds could have had it.
  FallingPiece(State state, const Box& bounds);
  /// Marks the runs' cells as falling. `head_start` is a drop that it has made already.
  FallingPiece(const Tick& tick, std::vector<Run> runs, int head_start);

  /// Forgets the cells that have been burnt or edited away. Every piece must do so before any moves.
  void trim(const Tick& tick);
  /// Returns false once it has landed. A hard landing adds to `impacts`.
  bool fall(const Tick& tick, const PowerFields& power, Impacts& impacts);

  [[nodiscard]] Event event(Event::Kind kind) const;
  [[nodiscard]] std::uint64_t hash() const;
  [[nodiscard]] State state() const { return {runs_, speed_, progress_, drop_}; }

 private:
  struct Shaft;

  [[nodiscard]] std::vector<Shaft> shafts(const Tick& tick, int look_ahead) const;
  void lower(const Tick& tick, const std::vector<Shaft>& shafts, int by);
  void land(const Tick& tick, const std::vector<Shaft>& shafts, const PowerFields& power, Impacts& impacts);

  std::vector<Run> runs_;  ///< Column by column, and upward at each spot.
  int speed_;              ///< In sixteenths of a cell a tick.
  int progress_ = 0;
  int drop_;  ///< Cells fallen since it last met liquid.
};

}  // namespace cairn::sim
