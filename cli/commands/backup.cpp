#include <spdlog/spdlog.h>

#include "cli/commands/commands.hpp"
#include "cli/commands/starting_world.hpp"
#include "formats/world/files.hpp"
#include "formats/world/recovery.hpp"
#include "formats/world/world_folder.hpp"

namespace cairn::commands {
namespace {

std::uint64_t salvage(const formats::WorldFile& original, formats::Draft& draft, const BackupOptions& options) {
  const formats::Recovered recovered =
      formats::recover(original, within_memory({options.threads}),
                       options.drop_damaged ? formats::Damage::drop : formats::Damage::refuse, options.piecemeal);
  for (const sim::ChunkPos chunk : recovered.dropped)
    spdlog::warn("{} is air in the copy", formats::describe_chunks({&chunk, 1}));
  draft.save(*recovered.simulation, recovered.history, recovered.players, recovered.stored);
  return recovered.simulation->tick();
}

}  // namespace

int backup(const BackupOptions& options) {
  const auto original = formats::open_world(options.path);
  const formats::WorldFolder folder = formats::vacant_folder(options.to);
  formats::Draft draft(folder);
  const std::uint64_t tick = options.drop_damaged || options.piecemeal ? salvage(*original, draft, options)
                                                                       : draft.copy(*original, options.threads);
  fmt::print("Copied the world at tick {} to {}.\n", tick, formats::shown(options.to));
  return 0;
}

}  // namespace cairn::commands
