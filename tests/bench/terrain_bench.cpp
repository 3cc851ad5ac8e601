// Generates 2,048 x 2,048 cells of terrain on one thread, and reports the rate and the memory that the process gained.
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <fstream>

#include "sim/engine/engine.hpp"

namespace {

using namespace cairn::sim;

double resident_bytes() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<double>(getpagesize());
}

}  // namespace

int main() try {
  const Box region{{}, {2047, 127, 2047}};
  Scene scene{.bounds = {{}, {widest_world - 1, region.high.y, widest_world - 1}}};
  scene.terrain = {.seed = 1, .ground = 56, .on_demand = true};
  Engine sim(scene);
  std::vector<ColumnPos> columns;
  region.for_each_column([&](ColumnPos column) { columns.push_back(column); });

  const double before = resident_bytes();
  const auto start = std::chrono::steady_clock::now();
  sim.world().store().preload(columns, sim.workers());
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  const auto cells = static_cast<double>(region.volume());
  std::printf("%.0f million cells a second, and %.2f bytes a cell, in a world 128 high\n", cells / seconds / 1e6,
              (resident_bytes() - before) / cells);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
