#include "server/store/upgrade.hpp"

#include <spdlog/spdlog.h>

#include "formats/problem_text.hpp"
#include "formats/world/files.hpp"

namespace cairn::store {
namespace {

constexpr std::size_t most_logged = 100;
/// To list a world's problems takes all of its analysis in memory at once.
constexpr std::size_t most_paged_chunks = 4096;

void log_problems(const sim::Engine& simulation) {
  if (simulation.pager().is_paging() && simulation.world().filled_chunks().size() > most_paged_chunks) {
    spdlog::warn("this world is too large to list what would fail as it starts. Run `cairn check` on the backup");
    return;
  }
  const std::vector<sim::Problem> problems = simulation.problems();
  if (problems.empty()) spdlog::info("nothing in this world fails under the new rules");
  for (const sim::Problem& problem : std::span(problems).first(std::min(problems.size(), most_logged)))
    spdlog::warn("under the new rules, this would fail: {}", formats::describe(problem));
  if (problems.size() > most_logged)
    spdlog::warn("and {} more. `cairn check --json` on the backup lists all", problems.size() - most_logged);
}

/// Returns where. No earlier backup is replaced, and a start that got no further than this leaves no second one.
std::filesystem::path back_up(const formats::WorldFolder& folder, formats::WorldFile& file, int threads) {
  const auto identity = [](const formats::WorldFile& each) {
    return std::pair(each.checkpoint().digest(), each.checkpoint().progress().tick());
  };
  const std::string name = fmt::format("backup-rules-{}", file.checkpoint().progress().rules());
  std::filesystem::path backup = folder.path() / name;
  for (int number = 2; exists(backup / formats::WorldFile::name); ++number) {
    if (identity(*formats::open_world(backup)) == identity(file)) return backup;
    backup = folder.path() / fmt::format("{}-{}", name, number);
  }
  const formats::WorldFolder vacant = formats::vacant_folder(backup);
  formats::Draft(vacant).copy(file, threads);
  return backup;
}

}  // namespace

formats::Recovered recover_to_serve(const formats::WorldFolder& folder, formats::WorldFile& file,
                                    const sim::Settings& settings) {
  const std::uint32_t rules = file.checkpoint().progress().rules();
  if (rules >= sim::rules_version) return formats::recover(file, settings);
  const std::filesystem::path backup = back_up(folder, file, settings.threads);
  spdlog::warn("the world was saved under rules version {}, and these are version {}. It is kept as it was in {}",
               rules, sim::rules_version, formats::shown(absolute(backup)));
  return formats::recover(file, settings, formats::Damage::refuse, false, log_problems);
}

}  // namespace cairn::store
