#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "formats/loaders.hpp"
#include "formats/text/limits.hpp"
#include "tests/server/program.hpp"

namespace cairn::formats {

/// Loads scenes from a folder that also holds the files which they name.
class SceneFolder : public testing::Test {
 protected:
  void write(const std::string& name, const std::string& bytes) const { folder.write(name, bytes); }
  [[nodiscard]] sim::Scene load(const std::string& text) const { return load_scene(folder.write("scene.toml", text)); }
  void expect_refusal(const std::string& text, const std::string& place, const std::string& problem) const {
    using testing::HasSubstr;
    EXPECT_THAT([&] { return load(text); }, testing::ThrowsMessage<InputError>(
                                                testing::AllOf(HasSubstr("scene.toml:" + place), HasSubstr(problem))));
  }

  test::Folder folder;
  const std::string world = "[world]\nsize = [16, 16, 16]\n";
  const std::string edit = world + "[[edit]]\n";
};

}  // namespace cairn::formats
