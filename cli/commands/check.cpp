#include "cli/commands/commands.hpp"
#include "cli/commands/json.hpp"
#include "cli/commands/starting_world.hpp"
#include "formats/problem_text.hpp"

namespace cairn::commands {
namespace {

constexpr std::size_t most_listed = 100;

void print_list(const std::vector<sim::Problem>& problems) {
  for (const sim::Problem& problem : std::span(problems).first(std::min(problems.size(), most_listed)))
    fmt::print("{}\n", formats::describe(problem));
  if (problems.size() > most_listed) fmt::print("and {} more; --json lists all\n", problems.size() - most_listed);
  if (problems.empty()) fmt::print("Nothing floats and nothing is overloaded.\n");
}

}  // namespace

int check(const ReadOptions& options) {
  // Settling would bring down the very things that are to be listed.
  const std::vector<sim::Problem> problems = starting_world(options.path, {options.threads}, false)->problems();
  if (options.json) {
    Json list = Json::array();
    for (const sim::Problem& problem : problems) {
      list.push_back({{"kind", name_of(problem.kind)},
                      {"stress", name_of(problem.stress)},
                      {"box", as_json(problem.place)},
                      {"blocks", problem.blocks},
                      {"utilisation", sim::to_double(problem.utilisation)}});
    }
    print_json({{"version", 1}, {"problems", list}});
  } else {
    print_list(problems);
  }
  return problems.empty() ? 0 : 1;
}

}  // namespace cairn::commands
