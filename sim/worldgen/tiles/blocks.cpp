#include "sim/worldgen/tiles/blocks.hpp"

namespace cairn::tiles {

std::vector<Run> merge_runs(Blocks blocks) {
  std::vector<Run> runs;
  blocks.bounds().for_each_cell([&](sim::CellPos start) {
    Run run{{start, start}, blocks[start]};
    if (run.block.material == sim::air) return;
    const auto continues = [&](const sim::Box& slice) {
      bool alike = blocks.bounds().contains(slice);
      slice.for_each_cell([&](sim::CellPos pos) { alike = alike && blocks[pos] == run.block; });
      return alike;
    };
    for (const sim::CellPos step : {sim::CellPos{1, 0, 0}, sim::CellPos{0, 0, 1}, sim::up}) {
      for (sim::Box next = run.box; continues(next = {next.low + step, next.high + step});) run.box.high = next.high;
    }
    run.box.for_each_cell([&](sim::CellPos pos) { blocks[pos] = {}; });
    runs.push_back(run);
  });
  return runs;
}

}  // namespace cairn::tiles
