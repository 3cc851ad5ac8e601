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

constexpr std::uint32_t pinned_rules = 5;

constexpr std::array example_pins{
    Pin{"arch-dam", 0xf7f27f704f4b032f},
    Pin{"beach", 0x2280c8331e88df88},
    Pin{"bridge", 0x021087fff6b3b45f},
    Pin{"canal-lock", 0xf75a4d0a489a78c7},
    Pin{"cathedral", 0xf323abda08750339},
    Pin{"crane", 0x414be7114f5733ed},
    Pin{"dam-break", 0x928d7320dcdb145a},
    Pin{"demo", 0x9dec5f3466001ae0},
    Pin{"disease", 0xf4997c3842b1a046},
    Pin{"dungeon", 0xbd73b94ebebe1d6d},
    Pin{"endless", 0x2956d0296229e546},
    Pin{"forest-fire", 0xee3d220e247f0723},
    Pin{"fountain", 0x0bef660d839ead21},
    Pin{"harbour", 0x89e0321f8bd10932},
    Pin{"impossible-tower", 0x4c39b8a8797d3de3},
    Pin{"jenga", 0x14f9e3aa6f499f10},
    Pin{"life", 0x88c61a85154180f1},
    Pin{"mood", 0xdfeb7e2dc326d3ce},
    Pin{"oil-fire", 0x46660721d56e15ff},
    Pin{"ooze", 0x4482336f595241eb},
    Pin{"painted-map", 0x44d4326531068348},
    Pin{"prairie", 0x2138fcc3fe369763},
    Pin{"river", 0xa1ed94678ec36ed0},
    Pin{"roads", 0x2b3ece04315ee936},
    Pin{"u-bend", 0xc1757a6b095a7f96},
    Pin{"valley", 0xbd7dae3ace18fa3b},
    Pin{"volcano", 0x62b6695b845bb6e7},
    Pin{"winter", 0xa204e22ee9ce959b},
    Pin{"woodland", 0xb43dca67fd6ba4c7},
};

constexpr std::array benchmark_pins{
    Pin{"storm", 0xe0f5959e0902edb2},  Pin{"flood", 0x1a9cf00f8d955331},  Pin{"fire", 0x403695f9e5e2e2aa},
    Pin{"edits", 0x3028e0bf4a01f8da},  Pin{"idle", 0x3773d1b457efe71c},   Pin{"bucket", 0xf37b8258ca35f1ef},
    Pin{"drips", 0xc58087cc276f5b33},  Pin{"rain", 0xf6e9d39a5c4e5da1},   Pin{"river", 0x2980e1e77066303e},
    Pin{"bridge", 0x86156019d2bb8e07}, Pin{"shafts", 0x74811adcfb31a531}, Pin{"rooms", 0xed645bb324234fd9},
    Pin{"heap", 0xbc38347e40e9a89c},   Pin{"life", 0x546fe723a6faff66},   Pin{"oozes", 0x16423948e593e73a},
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
