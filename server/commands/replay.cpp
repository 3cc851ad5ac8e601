#include "server/tape/replay.hpp"

#include <spdlog/spdlog.h>

#include "server/commands/commands.hpp"
#include "server/commands/json.hpp"
#include "server/commands/progress_bar.hpp"
#include "server/formats/input_error.hpp"
#include "server/store/files.hpp"
#include "server/store/recovery.hpp"
#include "server/store/world_folder.hpp"

namespace cairn::commands {
namespace {

std::string describe(const tape::Divergence& divergence) {
  return fmt::format(
      "the replay first differs from the recording at tick {}, in {}", divergence.tick,
      divergence.chunk ? store::describe_chunks({&*divergence.chunk, 1}) : "the wind or what is in flight");
}

}  // namespace

int replay(const ReplayOptions& options) {
  tape::Replay replay(options.path, {options.threads});
  const tape::TapeReader& tape = replay.tape();
  sim::Simulation& simulation = replay.simulation();
  const std::uint64_t first = simulation.tick();
  if (options.until && *options.until < first)
    throw formats::InputError(fmt::format("--until: the recording starts at tick {}", first));
  std::optional<store::WorldFolder> folder;
  if (!options.save.empty()) folder = store::vacant_folder(options.save);
  const std::uint32_t rules = tape.header().progress().rules();
  if (rules != sim::rules_version) {
    spdlog::warn(
        "it was recorded under rules version {}, and these are version {}, so it may differ. It still works for `cairn "
        "load`",
        rules, sim::rules_version);
  }

  const Stopwatch watch;
  const std::optional<tape::Divergence> divergence = [&] {
    ProgressBar progress;
    return replay.run(options.until.value_or(UINT64_MAX), !options.no_verify,
                      [&] { progress.show(tape.share_read(), simulation.tick()); });
  }();
  const double seconds = watch.seconds();
  if (const auto complaint = tape.complaint()) spdlog::warn("{}", *complaint);
  if (divergence) spdlog::error("{}", describe(*divergence));
  if (!divergence && options.until && simulation.tick() < *options.until) {
    throw formats::InputError(fmt::format("--until: the recording ends at tick {}", simulation.tick()));
  }
  if (folder && divergence) spdlog::error("nothing is saved; --no-verify saves what these rules make of it");
  if (folder && !divergence) store::Draft(*folder).save(simulation);

  if (options.json) {
    Json chunk;
    if (divergence && divergence->chunk) chunk = {divergence->chunk->x, divergence->chunk->y, divergence->chunk->z};
    print_json({{"version", 1},
                {"ticks", simulation.tick() - first},
                {"tick", simulation.tick()},
                {"hash", hash_text(simulation.hash())},
                {"diverged_at", divergence ? Json(divergence->tick) : Json()},
                {"diverged_chunk", chunk},
                {"verified", !options.no_verify && !divergence},
                {"edits", replay.edits()},
                {"ending", tape.ending() ? Json(name_of(*tape.ending())) : Json()},
                {"same_rules", rules == sim::rules_version},
                {"seconds", seconds}});
  } else if (!divergence) {
    fmt::print("Replayed {} edits from tick {} to {} in {:.2f} s{}.\nhash {}\n", replay.edits(), first,
               simulation.tick(), seconds, options.no_verify ? "" : ", and every hash matched",
               hash_text(simulation.hash()));
    if (folder) fmt::print("Saved as the world in {}.\n", store::shown(folder->path()));
  }
  return divergence || tape.ending() == tape::TapeReader::Ending::damaged ? 1 : 0;
}

}  // namespace cairn::commands
