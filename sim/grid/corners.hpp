#pragma once

#include "core/coordinates.hpp"

namespace cairn::sim {

/// Water moves only through faces, so what takes a diagonal step must find a way round the corner too. Calls
/// `visit(first, second)` with the cells that each such way passes. Round an edge there is only one, given twice. A
/// step through a face has no corner, and gets no call.
template <class Visit>
void for_each_way_round(CellPos from, CellPos step, Visit visit) {
  const std::array parts{CellPos{step.x, 0, 0}, CellPos{0, step.y, 0}, CellPos{0, 0, step.z}};
  for (const CellPos first : parts) {
    if (first == CellPos{}) continue;
    for (const CellPos last : parts) {
      if (last != CellPos{} && last != first) visit(from + first, from + step - last);
    }
  }
}

}  // namespace cairn::sim
