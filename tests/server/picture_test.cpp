#include <png.h>

#include "tests/server/running.hpp"

namespace cairn::test {
namespace {

class Picture : public Cairn {
 protected:
  struct Pixel {
    std::uint8_t red, green, blue;
  };

  void SetUp() override {
    scene = folder.write("beam.toml", R"(
      world = { size = [16, 8, 4], origin = [-8, 0, -2] }
      materials.red = { kind = "solid", colour = "#ff0000", span = 4 }
      materials.green = { kind = "solid", colour = "#00ff00" }
      edit = [{ box = [[-8, 0, -2], [-8, 3, 1]], material = "bedrock" }, { box = [[-7, 3, -2], [0, 3, 1]], material = "red" },
              { box = [[6, 0, -2], [7, 1, 1]], material = "green" }])");
  }
  void draw(const Words& options) {
    const std::string path = folder.path("out.png");
    report_of(joined({"run", scene, "--ticks", "0", "--picture", path, "--picture-width", "160"}, options));
    image = {};
    image.version = PNG_IMAGE_VERSION;
    ASSERT_TRUE(png_image_begin_read_from_file(&image, path.c_str()));
    pixels.resize(std::size_t{image.width} * image.height);
    ASSERT_TRUE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr));
  }
  [[nodiscard]] Pixel cell(int column, int row) const {
    return pixels.at((10 * row + 5) * image.width + 10 * column + 5);
  }

  png_image image{};
  std::vector<Pixel> pixels;
};

TEST_F(Picture, ASliceShowsEachCellByMaterialOrUtilisation) {
  draw({"--slice", "z=-1"});
  EXPECT_EQ(std::pair(image.width, image.height), std::pair(160U, 80U));
  EXPECT_TRUE(cell(4, 4).red > 230 && cell(4, 4).green == 0);
  EXPECT_TRUE(cell(15, 7).green > 230 && cell(15, 7).red == 0);
  EXPECT_GT(cell(4, 3).blue, 230) << "air";
  draw({"--slice", "Z=-1", "--colour", "Utilisation"});
  EXPECT_GT(cell(1, 4).red, 2 * cell(1, 4).blue) << "the root is overloaded";
  EXPECT_GT(cell(8, 4).blue, 2 * cell(8, 4).red) << "the tip is not";
}

TEST_F(Picture, TheIsometricViewHasEastToTheRight) {
  draw({});
  EXPECT_EQ(image.width, 160U);
  std::set<std::size_t> red_columns, green_columns;
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    if (pixels[i].blue != 0) continue;
    if (pixels[i].green == 0) red_columns.insert(i % image.width);
    if (pixels[i].red == 0) green_columns.insert(i % image.width);
  }
  ASSERT_GT(std::min(red_columns.size(), green_columns.size()), 30U);
  EXPECT_LT(*red_columns.rbegin(), *green_columns.begin());
}

TEST_F(Picture, BadRequestsAreRefusedBeforeTheRun) {
  const Words run{"run", demo, "--ticks", "1000000000", "--picture"};
  EXPECT_THAT(complaint_of(joined(run, {scene}), 2), HasSubstr("will not be replaced"));
  EXPECT_THAT(complaint_of(joined(run, {folder.path("a.png"), "--slice", "y=-1"}), 2), HasSubstr("outside"));
  EXPECT_THAT(complaint_of(joined(run, {folder.path("a.png"), "--slice", "y=1.5"}), 2), HasSubstr("like x=4"));
}

}  // namespace
}  // namespace cairn::test
