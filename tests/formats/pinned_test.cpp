// What the examples and the benchmarks' scenes come to. Work on speed or structure must leave these hashes alone. A
// change of the rules changes them on purpose: raise `rules_version`, and pin what the failures print.
#include <gmock/gmock.h>
#include <spdlog/fmt/fmt.h>

#include "formats/loaders.hpp"
#include "sim/engine/engine.hpp"
#include "tests/bench/workloads.hpp"

namespace cairn {
namespace {

struct Pin {
  std::string_view name;
  std::uint64_t history;
};

constexpr std::uint32_t pinned_rules = 3;

constexpr std::array example_pins{
    Pin{"arch-dam", 0x9a3ca6268bbc32de},
    Pin{"beach", 0},
    Pin{"bridge", 0x534e1c997f9f696f},
    Pin{"canal-lock", 0},
    Pin{"cathedral", 0x5aacf47594fbceeb},
    Pin{"crane", 0x066edeb2dcd6ca1d},
    Pin{"dam-break", 0x362bf2853ecd7d53},
    Pin{"demo", 0x6f5dead6bd542a38},
    Pin{"disease", 0xf4997c3842b1a046},
    Pin{"dungeon", 0xbd73b94ebebe1d6d},
    Pin{"endless", 0x2956d0296229e546},
    Pin{"forest-fire", 0x9f8e58bddce0fb28},
    Pin{"fountain", 0},
    Pin{"impossible-tower", 0x9fe4bd5e403e6575},
    Pin{"jenga", 0xf3155c2e969cab03},
    Pin{"life", 0x88c61a85154180f1},
    Pin{"mood", 0xdfeb7e2dc326d3ce},
    Pin{"oil-fire", 0xefbd7b80241177f2},
    Pin{"ooze", 0x6d78d73750f833f6},
    Pin{"painted-map", 0x44d4326531068348},
    Pin{"prairie", 0x2138fcc3fe369763},
    Pin{"river", 0x0ed88c10caccb431},
    Pin{"roads", 0x2b3ece04315ee936},
    Pin{"u-bend", 0x56b3b837f51929eb},
    Pin{"valley", 0xbd7dae3ace18fa3b},
    Pin{"volcano", 0x199536796dbdac3e},
    Pin{"winter", 0x5ae1e2b3fac5ea54},
    Pin{"woodland", 0xb43dca67fd6ba4c7},
};

constexpr std::array benchmark_pins{
    Pin{"storm", 0xac70dc657f3770bf},  Pin{"flood", 0x9d705e5ddfe48ae6},  Pin{"fire", 0x403695f9e5e2e2aa},
    Pin{"edits", 0x3028e0bf4a01f8da},  Pin{"idle", 0x3773d1b457efe71c},   Pin{"bucket", 0x3b714c7d657727e7},
    Pin{"drips", 0xfd5a925442077399},  Pin{"rain", 0xcb1ad18df70c0af4},   Pin{"river", 0x900434439d77a8e0},
    Pin{"bridge", 0x86156019d2bb8e07}, Pin{"shafts", 0x722e524ec9b65d58}, Pin{"rooms", 0x21839d5d868a301b},
    Pin{"life", 0x546fe723a6faff66},   Pin{"oozes", 0x16423948e593e73a},
};

const std::filesystem::path examples = CAIRN_SOURCE_DIR "/examples";

void expect_history(sim::Scene scene, int ticks, const Pin& pin) {
  sim::Engine simulation(std::move(scene), {.threads = 2});
  std::uint64_t history = simulation.hash();
  for (int tick = 0; tick < ticks; ++tick) {
    simulation.step();
    history = sim::combine(history, simulation.hash());
  }
  EXPECT_EQ(history, pin.history) << fmt::format("Pin{{\"{}\", {:#018x}}},", pin.name, history);
}

std::ostream& operator<<(std::ostream& out, const Pin& pin) { return out << pin.name; }

class Example : public testing::TestWithParam<Pin> {};
class Benchmark : public testing::TestWithParam<Pin> {};

TEST_P(Example, HasItsPinnedHashes) {
  expect_history(formats::load_scene(examples / fmt::format("{}.toml", GetParam().name)), 1500, GetParam());
}

TEST_P(Benchmark, HasItsPinnedHashes) {
  const bench::Workload& workload = bench::workload(GetParam().name);
  expect_history(workload.make(1), workload.untimed_ticks + std::min(workload.ticks, 24), GetParam());
}

INSTANTIATE_TEST_SUITE_P(Pinned, Example, testing::ValuesIn(example_pins));
INSTANTIATE_TEST_SUITE_P(Pinned, Benchmark, testing::ValuesIn(benchmark_pins));

TEST(Pinned, AreAllScenesUnderTheseRules) {
  EXPECT_EQ(sim::rules_version, pinned_rules);
  for (const auto& file : std::filesystem::directory_iterator(examples)) {
    if (file.path().extension() != ".toml") continue;
    EXPECT_THAT(example_pins, testing::Contains(testing::Field(&Pin::name, file.path().stem().string())));
  }
  for (const bench::Workload& workload : bench::workloads())
    EXPECT_THAT(benchmark_pins, testing::Contains(testing::Field(&Pin::name, workload.name)));
}

}  // namespace
}  // namespace cairn
