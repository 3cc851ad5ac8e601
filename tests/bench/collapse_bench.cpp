// Cuts the supports of a building of a million blocks and times each tick until all is at rest. Times are given as
// ratios to a memory copy in the same run, so that they can be compared between machines.
#include <chrono>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <map>
#include <string>

#include "sim/simulation.hpp"

namespace {

using namespace cairn::sim;
using Clock = std::chrono::steady_clock;

constexpr Box bounds{{0, 0, 0}, {511, 63, 511}};
constexpr int west = 128, lowest_floor = 12, roof = 60;
constexpr int most_ticks = 5000;

/// The cost follows the number of stacks, so each of these is measured.
struct Plan {
  const char* name;
  int east, bay, storey;
};
constexpr std::array plans{Plan{"shafts, 15 blocks to a stack", 340, 4, 48},
                           Plan{"rooms, 3 blocks to a stack", 384, 8, 8}};

double ms_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

/// The best of several copies of two bytes for each cell of the world, 64 KiB at a time.
double copy_ms() {
  constexpr std::size_t size = 2 * bounds.volume(), stretch = 1 << 16;
  const std::vector<char> source(size, 1);
  std::vector<char> target(size, 2);
  void* (*volatile copy)(void*, const void*, std::size_t) = std::memcpy;  // Or the unread copy is optimised away.
  double best = 1e9;
  for (int attempt = 0; attempt < 9; ++attempt) {
    const Clock::time_point start = Clock::now();
    for (std::size_t at = 0; at < size; at += stretch) copy(&target[at], &source[at], stretch);
    best = std::min(best, ms_since(start));
  }
  return best;
}

/// Storeys of square rooms, on stilts.
Scene building(const Plan& plan) {
  const auto [name, east, bay, storey] = plan;
  std::vector<MaterialSpec> specs = builtin_materials();
  specs.push_back({.name = "concrete", .weight = 2, .span = 64, .height = 16384, .drop = 8});
  Scene scene{.bounds = bounds, .materials = Materials(specs)};
  const auto add = [&](CellPos low, CellPos high, std::string_view material = "concrete") {
    scene.edits.push_back({0, Fill{{low, high}, scene.materials.id(material)}});
  };
  add(bounds.low, {bounds.high.x, 0, bounds.high.z}, "bedrock");
  for (int y = lowest_floor; y <= roof; y += storey) add({west, y, west}, {east, y, east});
  for (int line = west; line <= east; line += bay) {
    add({line, lowest_floor, west}, {line, roof, east});
    add({west, lowest_floor, line}, {east, roof, line});
    for (int z = west; z <= east; z += bay) add({line, 1, z}, {line, lowest_floor, z});
  }
  return scene;
}

/// Returns the hash at rest, or 0 if the building did not stand, fall and come to rest.
std::uint64_t measure(const Plan& plan, int threads, double copy) {
  std::map<std::string, double> worst_by_phase;
  Clock::time_point phase_start;
  const auto time_phase = [&](std::string_view phase) {
    double& worst = worst_by_phase[std::string(phase)];
    worst = std::max(worst, ms_since(phase_start));
    phase_start = Clock::now();
  };
  Simulation sim(building(plan), {.threads = threads, .after_phase = time_phase});
  if (!sim.problems().empty()) return 0;
  while (!sim.at_rest()) sim.step();
  worst_by_phase.clear();

  std::vector<Edit> cut{Fill{{{west, 1, west}, {plan.east, lowest_floor - 1, plan.east}}, air}};
  std::vector<double> ticks;
  std::uint64_t largest_piece = 0;
  const std::clock_t cpu_start = std::clock();
  const Clock::time_point start = Clock::now();
  for (; !cut.empty() || (!sim.at_rest() && ticks.size() < most_ticks); cut.clear()) {
    const Clock::time_point tick_start = phase_start = Clock::now();
    const TickResult result = sim.step(cut);
    ticks.push_back(ms_since(tick_start));
    for (const Event& event : result.events) largest_piece = std::max(largest_piece, event.blocks);
  }
  const double cpu_share = 1000.0 * static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC / ms_since(start);

  std::ranges::sort(ticks);
  const auto ratio = [&](std::size_t percentile) { return ticks[(ticks.size() - 1) * percentile / 100] / copy; };
  std::printf("threads %d: %llu blocks fell, %zu ticks; tick / copy: p50 %.2f, p99 %.1f, worst %.1f; CPU / wall %.2f\n",
              threads, static_cast<unsigned long long>(largest_piece), ticks.size(), ratio(50), ratio(99), ratio(100),
              cpu_share);
  for (const auto& [phase, worst] : worst_by_phase) std::printf("  worst %-8s %.1f\n", phase.c_str(), worst / copy);
  return sim.at_rest() && largest_piece >= 1'000'000 ? sim.hash() : 0;
}

}  // namespace

int main() {
  const double copy = copy_ms();
  std::printf("copy: %.2f ms\n", copy);
  for (const Plan& plan : plans) {
    std::puts(plan.name);
    const std::uint64_t hash = measure(plan, 1, copy);
    if (hash != 0 && measure(plan, 2, copy) == hash) continue;
    std::fputs("the building did not stand, fall and come to rest alike on 1 and 2 threads\n", stderr);
    return 1;
  }
}
