// The step by which avatars move, against the vectors that other kits' ports are held to.
#include "core/walking.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>

namespace cairn::sim {
namespace {

using nlohmann::json;

class CaseFootings final : public Footings {
 public:
  explicit CaseFootings(const json& given) : given_(given) {}

  Footing at(CellPos pos) override {
    const auto holds = [&](const json& box) {
      return Box{{box[0], box[1], box[2]}, {box[3], box[4], box[5]}}.contains(pos);
    };
    for (const json& box : given_.value("solid", json::array())) {
      if (holds(box)) return {true};
    }
    for (const json& box : given_.value("liquid", json::array())) {
      if (holds(box)) return {false, box[6]};
    }
    return {};
  }

 private:
  const json& given_;
};

Point point_in(const json& numbers, std::size_t first = 0) {
  return {numbers[first], numbers[first + 1], numbers[first + 2]};
}

std::vector<Cuboid> cuboids_in(const json& given, const char* key) {
  std::vector<Cuboid> cuboids;
  for (const json& box : given.value(key, json::array())) cuboids.push_back({point_in(box), point_in(box, 3)});
  return cuboids;
}

TEST(WalkingVectors, EachStepEndsExactlyAsListed) {
  const json file = json::parse(std::ifstream(CAIRN_SOURCE_DIR "/tests/vectors/walking.json"));
  const Gait gait{file["gait"]["speed"], file["gait"]["jump"], file["gait"]["gravity"], file["gait"]["step"]};
  ASSERT_GE(file["cases"].size(), 10U);
  for (const json& given : file["cases"]) {
    CaseFootings ground(given);
    const std::vector<Cuboid> blocks = cuboids_in(given, "blocks"), avatars = cuboids_in(given, "avatars");
    Walker walker{point_in(given["start"])};
    for (const json& step : given["steps"]) {
      const json& wish = step["intent"];
      const json none{0, 0, 0};
      for (int tick = 0; tick < step["ticks"]; ++tick) {
        walk(walker, {wish[0], wish[1], wish[2] == 1, wish[3] == 1}, gait, ground,
             {blocks, avatars, point_in(step.value("carry", none)), point_in(step.value("current", none))});
      }
      const auto& [position, velocity, stance] = walker;
      EXPECT_EQ((json{position.x, position.y, position.z, velocity.x, velocity.y, velocity.z, stance}), step["then"])
          << given["name"];
    }
  }
}

}  // namespace
}  // namespace cairn::sim
