#include "server/commands/starting_world.hpp"

#include "server/formats/scene_file.hpp"
#include "server/platform/cgroups.hpp"
#include "server/store/files.hpp"
#include "server/store/recovery.hpp"
#include "server/store/shelf_file.hpp"
#include "server/store/world_folder.hpp"
#include "server/tape/tape.hpp"

namespace cairn::commands {

sim::Settings within_memory(sim::Settings settings) {
  settings.shelf = std::make_shared<store::ShelfFile>();
  settings.memory_cap = static_cast<std::size_t>(server::usual_memory_mib()) << 20;
  return settings;
}

std::unique_ptr<sim::Simulation> starting_world(const std::filesystem::path& path, sim::Settings settings,
                                                bool settle) {
  settings = within_memory(std::move(settings));
  if (is_directory(path)) return store::recover(*store::open_world(path), settings).simulation;
  if (const auto kind = tape::kind_of(path)) {
    throw formats::InputError(store::shown(path) + " is a " + std::string(name_of(*kind)) +
                              ", not a scene or a world's folder");
  }
  sim::Scene scene = formats::load_scene(path);
  if (!settle) scene.settle = 0;
  settings.after_phase("reading");
  return std::make_unique<sim::Simulation>(std::move(scene), settings);
}

}  // namespace cairn::commands
