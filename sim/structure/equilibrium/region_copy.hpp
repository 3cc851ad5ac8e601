#pragma once

#include "sim/structure/equilibrium/extent.hpp"

namespace cairn::sim {

/// Copies what a solve needs of an extent. Of the leans, those beyond their limit condemn their footings.
Region copy_region(const Extent& extent, std::span<const Lean> leans, const Impacts& impacts,
                   const Structure& structure, Workers& workers);

}  // namespace cairn::sim
