#include "server/recording/replay.hpp"

#include <spdlog/spdlog.h>

#include "cli/commands/commands.hpp"
#include "cli/commands/json.hpp"
#include "cli/commands/progress_bar.hpp"
#include "formats/input_error.hpp"
#include "formats/world/files.hpp"
#include "formats/world/recovery.hpp"
#include "formats/world/world_folder.hpp"

namespace cairn::commands {
namespace {

std::string describe(const recording::Divergence& divergence) {
  return fmt::format("the replay first differs from the recording at tick {}, in {}", divergence.tick,
                     divergence.chunk ? formats::describe_chunks({&*divergence.chunk, 1})
                                      : "what is not in the cells, such as a body, a current or the wind");
}

}  // namespace

int replay(const ReplayOptions& options) {
  recording::Replay replay(options.path, {options.threads});
  const recording::TapeReader& tape = replay.tape();
  sim::Engine& simulation = replay.simulation();
  const std::uint64_t first = simulation.tick();
  if (options.until && *options.until < first)
    throw formats::InputError(fmt::format("--until: the recording starts at tick {}", first));
  std::optional<formats::WorldFolder> folder;
  if (!options.save.empty()) folder = formats::vacant_folder(options.save);
  const std::uint32_t rules = tape.header().progress().rules();
  if (rules != sim::rules_version) {
    spdlog::warn(
        "it was recorded under rules version {}, and these are version {}, so it may differ. It still works for `cairn "
        "load`",
        rules, sim::rules_version);
  }

  const Stopwatch watch;
  const std::optional<recording::Divergence> divergence = [&] {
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
  if (folder && !divergence) formats::Draft(*folder).save(simulation);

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
    if (folder) fmt::print("Saved as the world in {}.\n", formats::shown(folder->path()));
  }
  return divergence || tape.ending() == recording::TapeReader::Ending::damaged ? 1 : 0;
}

}  // namespace cairn::commands
