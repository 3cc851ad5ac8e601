// The vector kernels, on layers that stay in the cache, for each instruction set that this processor has.
#include <benchmark/benchmark.h>

#include <random>

#include "sim/kernels/kernels.hpp"

namespace {

using namespace cairn::sim;

/// Each cell is one of these materials. Fluids have random levels.
FlowLayer random_layer(const Materials& materials, const std::vector<std::string_view>& names, unsigned seed) {
  std::mt19937 random(seed);
  FlowLayer layer{};
  for (int spot = 0; spot < layer_cells; ++spot) {
    const MaterialId id = materials.id(names[random() % names.size()]);
    layer.planes[material_plane][spot] = id;
    layer.planes[level_plane][spot] = id != air && materials.is_fluid(id) ? 1 + random() % full_level : 0;
  }
  return layer;
}

template <class Work>
void time_layers(benchmark::State& state, Work work) {
  while (state.KeepRunning()) {
    work();
    benchmark::ClobberMemory();
  }
  state.SetItemsProcessed(state.iterations() * layer_cells);
}

/// With the copies that put both layers back as they were.
void flow(benchmark::State& state, const Kernels& kernels, const std::vector<std::string_view>& names) {
  const Materials materials;
  const FlowTables tables(materials);
  std::array start{random_layer(materials, names, 1), random_layer(materials, names, 2)};
  for (FlowLayer& layer : start) kernels.survey(layer, {0, layer_cells}, tables);
  const FlowLayer noise = random_layer(materials, {"water"}, 3);
  std::vector<std::uint8_t> bytes;
  while (bytes.size() < step_noise_bytes)
    bytes.insert(bytes.end(), noise.planes[level_plane].begin(), noise.planes[level_plane].end());
  Tally faded;
  std::array layers = start;
  time_layers(state, [&] {
    for (std::size_t i = 0; i < layers.size(); ++i)
      std::copy_n(start[i].planes.begin(), start[i].depth, layers[i].planes.begin());
    kernels.step(layers[0], layers[1], {.tables = &tables, .noise = bytes.data(), .faded = &faded});
  });
}

void heat(benchmark::State& state, const Kernels& kernels) {
  const Materials materials;
  const HeatTables tables(materials);
  const FlowLayer cells = random_layer(materials, {"air", "stone", "water"}, 1);
  HeatLayer layer{};
  std::ranges::generate(layer.heat,
                        [random = std::mt19937(1)]() mutable { return static_cast<Heat>(random() % 8000); });
  layer.conductivity.fill(100);
  HeatPlanes after;
  time_layers(state, [&] {
    kernels.conduct({&layer, &layer, &layer}, cells.planes[material_plane].data(), tables, after);
  });
}

void neighbours(benchmark::State& state, const Kernels& kernels) {
  std::array<MaterialId, layer_cells> cells{};
  std::ranges::generate(cells, [random = std::mt19937(1)]() mutable { return static_cast<MaterialId>(random() % 2); });
  LayersAround around;
  around.fill({cells.data(), cells.data(), cells.data()});
  const NeighbourCount moore{{1}, {1, 1, 1}};
  WideLayer layer{};
  Counts counts;
  time_layers(state, [&] {
    kernels.find_around(around, moore.materials, layer);
    kernels.count_neighbours({&layer, &layer, &layer, &layer, &layer}, moore, counts);
  });
}

}  // namespace

int main(int argc, char** argv) try {
  for (const Kernels& kernels : supported_kernels()) {
    const auto name = [&](const std::string& kernel) { return kernel + "/" + kernels.name; };
    using Names = std::vector<std::string_view>;
    // NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the library keeps what is registered.
    benchmark::RegisterBenchmark(name("smoke").c_str(), flow, kernels, Names{"air", "smoke"});
    benchmark::RegisterBenchmark(name("mixture").c_str(), flow, kernels, Names{"air", "water", "oil", "sand", "stone"});
    benchmark::RegisterBenchmark(name("heat").c_str(), heat, kernels);
    benchmark::RegisterBenchmark(name("neighbours").c_str(), neighbours, kernels);
    // NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
