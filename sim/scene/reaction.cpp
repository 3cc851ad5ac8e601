#include "sim/scene/reaction.hpp"

namespace cairn::sim {

std::vector<Reaction> builtin_reactions(const Materials& materials) {
  return {{{materials.id("lava"), materials.id("water")}, {materials.id("stone"), materials.id("steam")}, certain / 2}};
}

}  // namespace cairn::sim
