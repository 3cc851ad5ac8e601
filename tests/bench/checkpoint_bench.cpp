// Times the ticks of a world of 16.8 million cells, all of whose chunks keep changing, with and without a checkpoint
// under way. The two take turns, so that both see the same world and machine.
#include <unistd.h>

#include <cstdio>
#include <random>

#include "core/timings.hpp"
#include "formats/world/world_folder.hpp"
#include "server/store/saver.hpp"
#include "tests/bench/workloads.hpp"

namespace {

using namespace cairn;
using namespace std::chrono_literals;

constexpr std::uint64_t ticks_of_each = 500;
constexpr std::chrono::milliseconds tick_period{50};
constexpr double most_ratio = 1.5;

/// Returns the ratio of the two 99th percentiles.
double measure(const std::filesystem::path& path, int threads) {
  sim::Engine simulation(bench::workload("rain").make(1), {threads});
  simulation.run_to(100);
  const formats::WorldFolder folder(path);
  formats::Draft(folder).save(simulation);
  formats::WorldFile file(folder.file(), formats::WorldFile::Access::write);
  const formats::History history;
  store::Saver saver(file, simulation, history, 24h);

  Timings with, without;
  int checkpoints = 0;
  // Regular turns would fall in step with the rules that run every few ticks, and give one side all of their cost.
  std::mt19937 random(1);
  while (std::min(with.count(), without.count()) < ticks_of_each) {
    const auto due = std::chrono::steady_clock::now() + tick_period;
    const Stopwatch watch;
    const bool was_saving = saver.is_checkpointing();
    if (!was_saving && without.count() > with.count() && random() % 2 == 0) {
      saver.hurry();
      ++checkpoints;
    }
    saver.tend();
    saver.journal({});
    simulation.step();
    (was_saving || saver.is_checkpointing() ? with : without).add(watch.milliseconds());
    std::this_thread::sleep_until(due);
  }
  const double ratio = with.percentile(99) / without.percentile(99);
  std::printf("threads %d, %d checkpoints: p50 %.1f and p99 %.1f ms with, %.1f and %.1f ms without; p99 ratio %.2f\n",
              threads, checkpoints, with.percentile(50), with.percentile(99), without.percentile(50),
              without.percentile(99), ratio);
  return ratio;
}

}  // namespace

int main() try {
  bool met = true;
  for (const int threads : {1, 2}) {
    const auto path = std::filesystem::temp_directory_path() / ("cairn-bench-" + std::to_string(getpid()));
    met &= measure(path, threads) <= most_ratio;
    remove_all(path);
  }
  return met ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
