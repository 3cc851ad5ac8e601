#include "cli/commands/starting_world.hpp"

#include "formats/loaders.hpp"
#include "formats/world/files.hpp"
#include "formats/world/recovery.hpp"
#include "formats/world/swap_file.hpp"
#include "formats/world/world_folder.hpp"
#include "server/platform/cgroups.hpp"
#include "server/recording/tape.hpp"

namespace cairn::commands {

sim::Settings within_memory(sim::Settings settings) {
  settings.swap = std::make_shared<formats::SwapFile>();
  settings.memory_cap = static_cast<std::size_t>(server::usual_memory_mib()) << 20;
  return settings;
}

formats::Recovered load_world(const std::filesystem::path& path, sim::Settings settings, bool settle) {
  settings = within_memory(std::move(settings));
  if (is_directory(path)) return formats::recover(*formats::open_world(path), settings);
  if (const auto kind = recording::kind_of(path)) {
    throw formats::InputError(formats::shown(path) + " is a " + std::string(name_of(*kind)) +
                              ", not a scene or a world's folder");
  }
  sim::Scene scene = formats::load_scene(path);
  if (!settle) scene.settle = 0;
  settings.after_phase("reading");
  return {std::make_unique<sim::Engine>(std::move(scene), settings)};
}

std::unique_ptr<sim::Engine> starting_world(const std::filesystem::path& path, sim::Settings settings, bool settle) {
  return load_world(path, std::move(settings), settle).simulation;
}

}  // namespace cairn::commands
