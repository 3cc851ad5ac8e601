// Films and streams in pictures. No scene can ask for a part-full cell, so these worlds are made cell by cell.
#include <gtest/gtest.h>

#include <numeric>

#include "cli/picture/picture.hpp"

namespace cairn::picture {
namespace {

class LiquidPicture : public testing::Test {
 protected:
  static constexpr int edge = 8, pixels_per_cell = 20, width = edge * pixels_per_cell;
  static constexpr sim::Box bounds{{}, {edge - 1, edge - 1, edge - 1}}, floor{{}, {edge - 1, 0, edge - 1}};
  static constexpr sim::Box on_floor{{2, 1, 2}, {5, 1, 5}}, fall{{3, 2, 4}, {3, 6, 4}};

  struct Part {
    sim::Box box;
    std::string_view material;
    int level = sim::full_level;
  };

  /// On a floor, with a mast that keeps the frame of every picture the same.
  static sim::Engine world_of(std::vector<Part> parts) {
    const sim::Scene scene{bounds};
    sim::World world(bounds, scene.materials);
    sim::Workers workers(1);
    parts.push_back({floor, "bedrock"});
    parts.push_back({{{}, {0, edge - 1, 0}}, "bedrock"});
    for (const Part& part : parts) {
      sim::Cell cell = scene.materials.cell(scene.materials.id(part.material));
      if (scene.materials.is_fluid(cell.material)) cell = cell.holding(part.level);
      part.box.for_each_cell([&](sim::CellPos pos) { world.set(pos, cell); });
    }
    world.collect_changes(workers);
    return sim::Engine(sim::Saved{scene, sim::Engine(scene).progress(), world.diffs(world.filled_chunks(), workers)});
  }
  static Image slice_of(const std::vector<Part>& parts, Slice slice = {'z', 4}, int pixels = width) {
    sim::Engine simulation = world_of(parts);
    return draw_slice(simulation, Colouring::material, pixels, slice);
  }
  static Image view_of(const std::vector<Part>& parts) {
    sim::Engine simulation = world_of(parts);
    return draw_isometric(simulation, Colouring::material, width);
  }

  static int part_of(const Image& image, int x, int y, int part) {
    return image.rgb.at(3 * (y * image.width + x) + part);
  }
  /// How many pixels of each row are the blue of water.
  static std::vector<int> blue_by_row(const Image& image) {
    std::vector<int> counts(image.height);
    for (int y = 0; y < image.height; ++y) {
      for (int x = 0; x < image.width; ++x) counts[y] += part_of(image, x, y, 2) > part_of(image, x, y, 0) + 40 ? 1 : 0;
    }
    return counts;
  }
  static int blue_in(const Image& image) {
    const std::vector<int> counts = blue_by_row(image);
    return std::accumulate(counts.begin(), counts.end(), 0);
  }
  /// The least blue of any row from the first that has some to the last.
  static int narrowest(const Image& image) {
    const std::vector<int> counts = blue_by_row(image);
    const auto first = std::ranges::find_if(counts, std::identity{});
    if (first == counts.end()) return 0;
    return *std::min_element(first, std::find_if(counts.rbegin(), counts.rend(), std::identity{}).base());
  }
  static int brightness(const Image& image) { return std::accumulate(image.rgb.begin(), image.rgb.end(), 0); }
};

TEST_F(LiquidPicture, AFilmIsDampGroundAndAPuddleIsWater) {
  const Image damp = view_of({{on_floor, "water", 4}});
  EXPECT_EQ(blue_in(damp), 0);
  EXPECT_LT(brightness(damp), brightness(view_of({})));
  EXPECT_GT(blue_in(view_of({{on_floor, "water", 6}})), 200);
}

TEST_F(LiquidPicture, APuddleIsNoThickerThanItIsDeep) {
  EXPECT_LT(blue_in(view_of({{on_floor, "water", 6}})), 0.8 * blue_in(view_of({{on_floor, "water"}})));
}

TEST_F(LiquidPicture, ASliceShowsDampGroundFromTheSideAndFromAbove) {
  for (const Slice slice : {Slice{'z', 4}, Slice{'x', 4}, Slice{'y', 0}, Slice{'y', 1}}) {
    const Image damp = slice_of({{on_floor, "water", 4}}, slice);
    EXPECT_EQ(blue_in(damp), 0);
    EXPECT_LT(brightness(damp), brightness(slice_of({}, slice)));
  }
}

TEST_F(LiquidPicture, AFilmOfLavaStillGlows) {
  EXPECT_GT(brightness(view_of({{on_floor, "lava", 2}})), brightness(view_of({})));
}

TEST_F(LiquidPicture, AFallIsUnbrokenAndAsThickAsItsAmount) {
  const Image leak = slice_of({{fall, "water", 2}}), spout = slice_of({{fall, "water", 64}});
  EXPECT_GE(narrowest(leak), 2);
  EXPECT_LE(narrowest(leak), 4);
  EXPECT_EQ(narrowest(spout), pixels_per_cell / 2);
  EXPECT_EQ(blue_in(spout), 5 * pixels_per_cell * pixels_per_cell / 2);

  const Image thin = view_of({{fall, "water", 8}});
  EXPECT_GT(narrowest(thin), 0);
  EXPECT_GT(blue_in(view_of({{fall, "water", 128}})), 2 * blue_in(thin));
}

TEST_F(LiquidPicture, ALeakShowsEvenWhereACellIsOnePixel) {
  EXPECT_EQ(blue_in(slice_of({{fall, "water", 1}}, {'z', 4}, edge)), 5);
}

TEST_F(LiquidPicture, CellsThatTouchAtCornersAreJoined) {
  std::vector<Part> arc;
  arc.reserve(4);
  for (int i = 0; i < 4; ++i) arc.push_back({{{2 + i, 6 - i, 4}, {2 + i, 6 - i, 4}}, "water", 10});
  EXPECT_GE(narrowest(slice_of(arc)), 3);
}

TEST_F(LiquidPicture, PulsesWithACellBetweenThemAreJoined) {
  std::vector<Part> pulses;
  for (const int y : {2, 4, 6}) pulses.push_back({{{3, y, 4}, {3, y, 4}}, "water", 64});
  EXPECT_EQ(slice_of(pulses).rgb, slice_of({{fall, "water", 64}}).rgb);
}

TEST_F(LiquidPicture, AJetFromATankIsUnbroken) {
  sim::Scene scene{{{}, {39, 23, 2}}};
  const auto fill = [&](const sim::Box& box, std::string_view material) {
    scene.edits.push_back({0, sim::Fill{box, scene.materials.id(material)}});
  };
  fill({{8, 0, 0}, {8, 23, 2}}, "bedrock");
  fill({{}, {7, 22, 2}}, "water");
  fill({{8, 10, 1}, {8, 10, 1}}, "air");
  sim::Engine simulation(scene);
  simulation.run_to(45);
  const Image image = draw_slice(simulation, Colouring::material, 400, {'z', 1});
  for (int x = 90; x < 200; ++x) {
    int blue = 0;
    for (int y = 0; y < image.height - 10; ++y) blue += part_of(image, x, y, 2) > part_of(image, x, y, 0) + 40 ? 1 : 0;
    EXPECT_GT(blue, 0) << "at " << x;
  }
}

TEST_F(LiquidPicture, FallsSideBySideMakeASheet) {
  EXPECT_GE(narrowest(slice_of({{{{2, 2, 4}, {5, 6, 4}}, "water", 10}})), 3 * pixels_per_cell);
}

TEST_F(LiquidPicture, TheSurfaceOfAPoolIsNoStream) {
  const sim::Box bottom{{0, 1, 0}, {7, 1, 7}}, top{{0, 2, 0}, {7, 2, 7}};
  const Image pool = slice_of({{bottom, "water"}, {top, "water", 51}});
  EXPECT_EQ(blue_in(pool), width * (pixels_per_cell + pixels_per_cell / 5));
}

}  // namespace
}  // namespace cairn::picture
