#include <spdlog/spdlog.h>

#include "server/commands/commands.hpp"
#include "server/commands/starting_world.hpp"
#include "server/store/files.hpp"
#include "server/store/recovery.hpp"
#include "server/store/world_folder.hpp"

namespace cairn::commands {
namespace {

std::uint64_t salvage(const store::WorldFile& original, store::Draft& draft, const BackupOptions& options) {
  const store::Recovered recovered =
      store::recover(original, within_memory({options.threads}),
                     options.drop_damaged ? store::Damage::drop : store::Damage::refuse, options.piecemeal);
  for (const sim::ChunkPos chunk : recovered.dropped)
    spdlog::warn("{} is air in the copy", store::describe_chunks({&chunk, 1}));
  draft.save(*recovered.simulation);
  return recovered.simulation->tick();
}

}  // namespace

int backup(const BackupOptions& options) {
  const auto original = store::open_world(options.path);
  const store::WorldFolder folder = store::vacant_folder(options.to);
  store::Draft draft(folder);
  const std::uint64_t tick = options.drop_damaged || options.piecemeal ? salvage(*original, draft, options)
                                                                       : draft.copy(*original, options.threads);
  fmt::print("Copied the world at tick {} to {}.\n", tick, store::shown(options.to));
  return 0;
}

}  // namespace cairn::commands
