#include <spdlog/fmt/chrono.h>

#include <set>

#include "cli/commands/commands.hpp"
#include "cli/commands/json.hpp"
#include "formats/input_error.hpp"
#include "formats/world/files.hpp"
#include "formats/world/recovery.hpp"
#include "formats/world/world_folder.hpp"
#include "proto/edits.hpp"
#include "server/observe/census.hpp"
#include "server/recording/tape.hpp"

namespace cairn::commands {
namespace {

Json describe_world(const ReadOptions& options) {
  const auto file = formats::open_world(options.path);
  const formats::Recovered recovered = formats::recover(*file, {options.threads});
  sim::Engine& simulation = *recovered.simulation;
  std::error_code no_log;
  const std::uintmax_t log_bytes = std::filesystem::file_size(file->path().string() + "-wal", no_log);
  const server::Census census = server::take_census(simulation);
  return {{"kind", "world"},
          {"format", file->version_found()},
          {"rules", file->checkpoint().progress().rules()},
          {"bytes", file_size(file->path()) + (no_log ? 0 : log_bytes)},
          {"bounds", as_json(simulation.world().bounds())},
          {"seed", simulation.scene().seed},
          {"materials", simulation.world().materials().ids().size()},
          {"tick", simulation.tick()},
          {"checkpoint_tick", recovered.checkpoint_tick},
          {"journalled_edits", recovered.journalled_edits},
          {"scheduled_edits", simulation.scheduled().size()},
          {"hash", hash_text(simulation.hash())},
          {"chunks", simulation.world().filled_chunks().size()},
          {"cells", census.cells},
          {"volume", census.volume}};
}

Json describe_tape(const std::string& path, recording::Kind kind) {
  recording::TapeReader tape(path, kind);
  const disk::v1::TapeHeader& header = tape.header();
  std::set<std::uint64_t> clients;
  std::uint64_t requests = 0, edits = 0, deltas = 0;
  while (const disk::v1::TapeTick* tick = tape.next_tick()) {
    deltas += tick->deltas_size();
    for (const disk::v1::Request& request : tick->requests()) {
      if (request.message().has_focus()) continue;
      if (request.client() != 0) clients.insert(request.client());
      requests += request.has_message() ? 1 : 0;
      edits += !request.refused() && proto::is_edit(request.message()) ? 1 : 0;
    }
  }
  Json facts{{"kind", name_of(kind)},
             {"format", tape.version_found()},
             {"rules", header.progress().rules()},
             {"bytes", file_size(tape.path())},
             {"bounds", as_json(proto::read_box(header.setup().bounds()))},
             {"seed", header.setup().seed()},
             {"materials", header.setup().materials_size()},
             {"first_tick", header.progress().tick()},
             {"last_tick", tape.tick()},
             {"ticks_per_second", header.ticks_per_second()},
             {"ending", name_of(tape.ending().value())}};
  facts.update(kind == recording::Kind::bake
                   ? Json{{"deltas", deltas}}
                   : Json{{"clients", clients.size()}, {"requests", requests}, {"edits", edits}});
  if (const std::time_t started = header.started_at(); started != 0)
    facts["started_at"] = fmt::format("{:%FT%TZ}", fmt::gmtime(started));
  return facts;
}

Json describe(const ReadOptions& options) {
  if (std::filesystem::is_directory(options.path)) return describe_world(options);
  if (std::filesystem::path(options.path).filename() == formats::WorldFile::name) {
    throw formats::InputError("name the world's folder, not " + formats::shown(options.path));
  }
  if (const auto kind = recording::kind_of(options.path)) return describe_tape(options.path, *kind);
  const char* problem =
      std::filesystem::exists(options.path) ? " is not a world's folder, a recording or a bake" : " does not exist";
  throw formats::InputError(formats::shown(options.path) + problem);
}

}  // namespace

int info(const ReadOptions& options) {
  Json facts{{"version", 1}};
  facts.update(describe(options));
  facts["same_rules"] = facts["rules"] == sim::rules_version;
  if (options.json) {
    print_json(facts);
    return 0;
  }
  facts.erase("version");
  print_table(facts);
  return 0;
}

}  // namespace cairn::commands
