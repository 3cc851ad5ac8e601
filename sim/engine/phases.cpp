// The phases of a tick, in order. This is the one list of systems.
#include "sim/engine/phases.hpp"

#include "sim/automata/automaton.hpp"
#include "sim/automata/spread.hpp"
#include "sim/bodies/system/bodies.hpp"
#include "sim/bodies/system/boulders.hpp"
#include "sim/collapse/breaking.hpp"
#include "sim/collapse/severing.hpp"
#include "sim/edits/editing.hpp"
#include "sim/flow/flow.hpp"
#include "sim/flow/rolling.hpp"
#include "sim/flow/seams.hpp"
#include "sim/flow/springs.hpp"
#include "sim/heat/fire.hpp"
#include "sim/heat/transitions.hpp"
#include "sim/liquids/system/drifting.hpp"
#include "sim/liquids/system/liquids.hpp"
#include "sim/liquids/system/soaking.hpp"
#include "sim/liquids/system/velocities.hpp"
#include "sim/liquids/system/venting.hpp"
#include "sim/oozes/oozes.hpp"
#include "sim/reactions/reactions.hpp"
#include "sim/structure/system/structure_system.hpp"

namespace cairn::sim {

Systems make_systems(const Scene& scene, const World& world, ObjectTable& objects, Structure& structure,
                     Equilibrium& equilibrium) {
  const Materials& materials = world.materials();
  scene.rules.validate(materials);

  // A system that needs another is handed it here.
  auto liquids = std::make_unique<hydro::Liquids>(world);
  auto currents = std::make_unique<hydro::Velocities>(world, *liquids);
  auto venting = std::make_unique<hydro::Venting>(liquids->displaced());
  auto soaking = std::make_unique<hydro::Soaking>(liquids->films());
  auto drifting = std::make_unique<hydro::Drifting>(*liquids);
  auto setting = std::make_unique<rigid::Setting>();
  auto blame = std::make_unique<Blame>();
  auto avatars = std::make_unique<Avatars>(objects, scene, *blame);
  auto editing = std::make_unique<Editing>(*avatars, *blame);
  auto bodies = std::make_unique<rigid::Bodies>(objects, scene, structure.power(), *setting, avatars->riders());
  auto analysis = std::make_unique<StructureSystem>(scene, structure, equilibrium, bodies->impacts(),
                                                    avatars->burdens(), setting->unfinished());
  auto breaking = std::make_unique<Breaking>(analysis->plan());
  Systems systems{{}, std::move(currents), *blame, *avatars};

  std::array phases{
      Phase{"blame", "edits", std::move(blame)},
      // Before any write, because it acts on the analysis with which the last tick ended.
      Phase{"breaking", "breaking", std::move(breaking), "breaking", Trail::structure},
      Phase{"edits", "edits", std::move(editing)},
      Phase{"flow", "fading", std::make_unique<Flow>(materials)},
      Phase{"edges", "edges", std::make_unique<Seams>(materials)},
      Phase{"rolling", "edges", std::make_unique<Rolling>(world)},
      Phase{"boulders", "breaking", std::make_unique<rigid::Boulders>(materials), "rolling", Trail::structure},
      Phase{"liquids", "edges", std::move(liquids)},
      Phase{"venting", "displacement", std::move(venting)},
      Phase{"soaking", "soaking", std::move(soaking)},
      Phase{"drifting", "edges", std::move(drifting)},
      Phase{"springs", "springs", std::make_unique<Springs>(materials)},
      Phase{"drains", "drains", std::make_unique<Drains>(materials)},
      Phase{"reactions", "reactions", std::make_unique<Reactions>(scene.reactions, world), "reactions", Trail::heat},
      Phase{"heat", "heat", std::make_unique<Conduction>(materials)},
      Phase{"transitions", "heat", std::make_unique<Transitions>(materials), "transitions", Trail::heat},
      Phase{"fire", "fire", std::make_unique<Fire>(materials), "fire", Trail::heat},
      Phase{"quantity", "rules", std::make_unique<Spread>(scene.rules, materials)},
      Phase{"rules", "rules", std::make_unique<Automaton>(scene.rules, world)},
      Phase{"oozes", "oozes", std::make_unique<Oozes>(objects)},
      Phase{"bodies", "breaking", std::move(bodies), "collapse", Trail::bodies},
      Phase{"leaving", "edges", std::make_unique<rigid::Leaving>()},
      Phase{"setting", "breaking", std::move(setting), "collapse", Trail::bodies},
      Phase{"severing", "breaking", std::make_unique<Severing>(scene), "severing", Trail::structure},
      Phase{"avatars", "edits", std::move(avatars)},
      Phase{"analysis", "breaking", std::move(analysis), "collapse", Trail::structure},
  };
  std::ranges::move(phases, std::back_inserter(systems.phases));
  return systems;
}

}  // namespace cairn::sim
