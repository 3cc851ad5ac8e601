#include "formats/loaders.hpp"

#include "formats/vox/vox_file.hpp"
#include "formats/world/files.hpp"
#include "formats/world/recovery.hpp"
#include "formats/world/swap_file.hpp"
#include "formats/world/world_folder.hpp"

namespace cairn::formats {

Model load_model(const std::filesystem::path& path) try {
  return parse_vox(read_model_file(path));
} catch (const VoxError& error) {
  throw InputError(shown(path) + ": " + error.what());
}

sim::Simulation load_world(const std::filesystem::path& folder, sim::Settings settings) {
  if (!settings.swap) settings.swap = std::make_shared<SwapFile>();
  return sim::Simulation(recover(*open_world(folder), settings).simulation);
}

void save_world(sim::Simulation& simulation, const std::filesystem::path& folder) {
  const WorldFolder vacant = vacant_folder(folder);
  Draft(vacant).save(simulation.engine());
}

}  // namespace cairn::formats
