#include "formats/scene/scene_reactions.hpp"

#include "formats/scene/scene_materials.hpp"

namespace cairn::formats {
namespace {

constexpr auto reaction_keys = std::to_array<std::string_view>({"between", "into", "chance"});

std::array<sim::MaterialId, 2> read_pair(const Field& field, const sim::Materials& materials) {
  const std::vector<Field> names = field.items("two material names");
  if (names.size() != 2) field.refuse("must be two material names");
  return {named_material(names[0], materials), named_material(names[1], materials)};
}

sim::Reaction read_reaction(const Field& table, const sim::Materials& materials) {
  table.allow_only(reaction_keys);
  sim::Reaction reaction{read_pair(table.require("between"), materials), read_pair(table.require("into"), materials)};
  if (reaction.between[0] == sim::air) {
    std::ranges::reverse(reaction.between);
    std::ranges::reverse(reaction.into);
  }
  if (reaction.between[0] == sim::air) table.require("between").refuse("must name something besides air");
  if (const auto chance = table.find("chance")) reaction.chance = sim::to_odds(chance->number(0, 1));
  return reaction;
}

}  // namespace

void read_reactions(const Field& list, sim::Scene& scene) {
  for (const Field& table : list.items("a list of [[reaction]] tables")) {
    const sim::Reaction reaction = read_reaction(table, scene.materials);
    std::erase_if(scene.reactions, [&](const sim::Reaction& earlier) {
      return std::ranges::is_permutation(earlier.between, reaction.between);
    });
    if (scene.reactions.size() == sim::Reaction::most) {
      table.refuse("a scene may have at most " + std::to_string(sim::Reaction::most) + " reactions");
    }
    scene.reactions.push_back(reaction);
  }
}

}  // namespace cairn::formats
