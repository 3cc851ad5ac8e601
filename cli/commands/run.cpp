#include <spdlog/spdlog.h>

#include <cstring>
#include <fstream>

#include "cli/commands/accounts.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/json.hpp"
#include "cli/commands/progress_bar.hpp"
#include "cli/commands/starting_world.hpp"
#include "cli/picture/picture.hpp"
#include "formats/input_error.hpp"
#include "formats/world/files.hpp"
#include "server/host/offline_game.hpp"
#include "server/observe/census.hpp"
#include "server/recording/baker.hpp"

namespace cairn::commands {
namespace {

struct Measures {
  Timings tick_ms;
  std::uint64_t changed_cells = 0;
  double seconds = 0, cpu_seconds = 0;
  std::map<std::string, double, std::less<>> phase_seconds;
};

const sim::Kernels* choose_kernels(const std::string& name) {
  std::string known = "auto";
  for (const sim::Kernels& kernels : sim::supported_kernels()) {
    if (name == "auto" || name == kernels.name) return &kernels;
    known += fmt::format(", {}", kernels.name);
  }
  throw formats::InputError("--simd: this processor offers " + known);
}

bool is_over(const sim::Engine& simulation, const server::OfflineGame* game, const RunOptions& options) {
  if (game == nullptr) return options.until_rest && simulation.at_rest();
  const auto [passed, failed, unfinished] = game->tests();
  return (passed + failed > 0 && unfinished == 0) || (options.until_rest && game->at_rest());
}

/// Returns the exit status.
int report_script(const server::OfflineGame& game, bool as_json) {
  const auto [passed, failed, unfinished] = game.tests();
  if (!as_json && passed + failed + unfinished > 0)
    fmt::print("\ntests    {} passed, {} failed, {} unfinished\n", passed, failed, unfinished);
  if (unfinished > 0) spdlog::error("{} of the script's tests had not ended; give more --ticks", unfinished);
  if (game.errors() > 0) spdlog::error("the script had {} {}", game.errors(), game.errors() == 1 ? "error" : "errors");
  return unfinished + game.errors() > 0 ? 1 : 0;
}

void run_ticks(sim::Engine& simulation, server::OfflineGame* game, const RunOptions& options, Stopwatch& phase,
               Measures& measures) {
  std::optional<recording::Baker> baker;
  if (!options.bake.empty()) baker.emplace(options.bake, simulation);
  ProgressBar progress;
  const std::clock_t cpu_start = std::clock();
  while (measures.tick_ms.count() < options.ticks && !is_over(simulation, game, options)) {
    const Stopwatch tick;
    phase = tick;
    const sim::TickResult result = game != nullptr ? game->step() : simulation.step();
    const double seconds = tick.seconds();
    measures.tick_ms.add(1000 * seconds);
    measures.seconds += seconds;
    measures.changed_cells += result.changed_cells;
    if (baker) baker->add(result);
    progress.show(static_cast<double>(measures.tick_ms.count()) / static_cast<double>(options.ticks),
                  simulation.tick());
  }
  measures.cpu_seconds = static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC;
  if (baker) baker->finish();
}

/// Not from getrusage, whose figure starts at the peak of the process that launched this one.
std::uint64_t peak_rss_bytes() {
  std::ifstream status("/proc/self/status");
  std::uint64_t kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kibibytes;
  }
  return 1024 * kibibytes;
}

void print_summary(sim::Engine& simulation, const Measures& measures, const server::Census& census) {
  fmt::print("{} ticks in {:.3f} s; the world is {}\n", measures.tick_ms.count(), measures.seconds,
             simulation.at_rest() ? "at rest" : "still moving");
  for (const std::string& line : describe_awake(simulation.awake())) fmt::print("awake    {}\n", line);
  if (simulation.settled_ticks() > 0) fmt::print("settled  for {} ticks first\n", simulation.settled_ticks());
  fmt::print("tick     p50 {:.3f} ms, p99 {:.3f} ms, max {:.3f} ms\n", measures.tick_ms.percentile(50),
             measures.tick_ms.percentile(99), measures.tick_ms.percentile(100));
  fmt::print("threads  {}, with {} kernels\n", simulation.settings().threads, simulation.settings().kernels->name);
  fmt::print("changed  {} cells\nmemory   {} MiB at peak\nhash     {:016x}\n\n", measures.changed_cells,
             peak_rss_bytes() >> 20, simulation.hash());
  if (simulation.world().generator() != nullptr) fmt::print("In the columns that differ from the terrain:\n");
  for (const auto& [name, count] : census.cells) {
    const auto units = census.volume.find(name);
    fmt::print("{:<12} {:>12} cells{}\n", name, count,
               units == census.volume.end() ? "" : fmt::format(", {} units", units->second));
  }
  print_ledger(simulation, census.held);
}

}  // namespace

int run(const RunOptions& options) {
  const sim::Kernels* kernels = choose_kernels(options.simd);
  std::error_code absent;
  if (std::filesystem::equivalent(options.dump, options.path, absent))
    throw formats::InputError("--dump would overwrite the scene");
  if (!options.dump.empty()) formats::require_replaceable(options.dump, "x,y,z,", "a dump");
  if (!options.bake.empty()) formats::require_replaceable(options.bake, magic_of(recording::Kind::bake), "a bake");
  if (!options.picture.empty()) formats::require_replaceable(options.picture, picture::png_magic, "a PNG picture");
  const picture::Slice slice = options.slice.empty() ? picture::Slice{} : picture::Slice::parse(options.slice);

  Measures measures;
  Stopwatch phase;
  const auto time_phase = [&](std::string_view name) {
    measures.phase_seconds[std::string(name)] += std::exchange(phase, {}).seconds();
  };
  std::optional<lua::Sources> sources =
      options.script.empty() ? std::nullopt : std::optional(lua::Sources(options.script));
  formats::Recovered world = load_world(options.path, {options.threads, kernels, time_phase});
  sim::Engine& simulation = *world.simulation;
  const auto game =
      sources ? std::make_unique<server::OfflineGame>(std::move(world), std::move(*sources), options.limits) : nullptr;
  const double first_analysis_seconds = std::exchange(measures.phase_seconds, {})["analysis"];
  if (!options.slice.empty()) std::ignore = slice.within(simulation.world().bounds());  // Before a long run.
  if (options.ticks == 0) simulation.finish_solves();
  run_ticks(simulation, game.get(), options, phase, measures);

  if (!options.picture.empty()) {
    const auto colouring =
        options.colour == "material" ? picture::Colouring::material : picture::Colouring::utilisation;
    const picture::Image image = options.slice.empty()
                                     ? draw_isometric(simulation, colouring, options.picture_width)
                                     : draw_slice(simulation, colouring, options.picture_width, slice);
    formats::write_file(options.picture, image.as_png());
  }
  if (!options.dump.empty()) {
    std::ofstream dump(options.dump);
    server::dump_cells(simulation, dump);
    if (!dump.flush()) throw std::runtime_error(fmt::format("cannot write {}: {}", options.dump, std::strerror(errno)));
  }
  const server::Census census = server::take_census(simulation);
  if (!options.json) {
    print_summary(simulation, measures, census);
    return game ? report_script(*game, false) : 0;
  }
  const Timings& ms = measures.tick_ms;
  Json report{{"version", 1},
              {"ticks", ms.count()},
              {"tick", simulation.tick()},
              {"at_rest", simulation.at_rest()},
              {"hash", hash_text(simulation.hash())},
              {"cells", census.cells},
              {"volume", census.volume},
              {"ledger", ledger_as_json(simulation, census.held)},
              {"ledger_balances", simulation.ledger().balances(census.held)},
              {"awake", awake_as_json(simulation.awake())},
              {"oozes", oozes_as_json(simulation)},
              {"bodies", bodies_as_json(simulation)},
              {"settled_ticks", simulation.settled_ticks()},
              {"threads", options.threads},
              {"simd", kernels->name},
              {"changed_cells", measures.changed_cells},
              {"tick_ms", {{"p50", ms.percentile(50)}, {"p99", ms.percentile(99)}, {"max", ms.percentile(100)}}},
              {"sim_seconds", measures.seconds},
              {"sim_cpu_seconds", measures.cpu_seconds},
              {"phase_seconds", measures.phase_seconds},
              {"first_analysis_seconds", first_analysis_seconds},
              {"peak_rss_bytes", peak_rss_bytes()}};
  if (game) {
    const auto [passed, failed, unfinished] = game->tests();
    report["script"] = {{"errors", game->errors()},
                        {"tests_passed", passed},
                        {"tests_failed", failed},
                        {"tests_unfinished", unfinished}};
  }
  print_json(report);
  return game ? report_script(*game, true) : 0;
}

}  // namespace cairn::commands
