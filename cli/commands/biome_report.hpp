#pragma once

#include "cli/picture/picture.hpp"
#include "sim/scene.hpp"

namespace cairn::commands {

/// The map of a terrain's biomes. Of a large world, the part around its middle.
class BiomeReport {
 public:
  static constexpr int most_squares = 32;

  BiomeReport(const sim::TerrainSpec& spec, const sim::Box& bounds);

  /// In the form that a scene's `map` takes.
  void print() const;
  void print_as_json() const;
  /// From above, with the hills shaded.
  [[nodiscard]] picture::Image draw(int width) const;

 private:
  [[nodiscard]] std::vector<std::string> rows() const;

  sim::TerrainSpec spec_;
  sim::CellPos origin_;
  sim::Box shown_;  ///< From the world's low corner.
};

}  // namespace cairn::commands
