#pragma once

#include <optional>
#include <string>

#include "cli/picture/palette.hpp"

/// Pictures of a world, without a browser.
namespace cairn::picture {

inline constexpr std::string_view png_magic = "\x89PNG";
/// Also the greatest height.
inline constexpr int widest = 4096;

struct Image {
  int width = 0, height = 0;
  std::vector<std::uint8_t> rgb = std::vector<std::uint8_t>(std::size_t{3} * width * height);

  void set(int x, int y, Colour colour);
  [[nodiscard]] std::string as_png() const;
};

/// The plane of cells whose coordinate on one axis is `at`.
struct Slice {
  char axis = 'y';
  int at = 0;

  /// Reads "y=12". Throws formats::InputError.
  static Slice parse(const std::string& text);
  /// Throws formats::InputError if it is outside.
  [[nodiscard]] sim::Box within(const sim::Box& bounds) const;
};

/// All that is not air, from above the south-east. Each is at most `width` wide.
Image draw_isometric(sim::Engine& simulation, Colouring colouring, int width);
/// x runs to the right, or z in a slice across x. y runs up, or z down in a slice across y.
Image draw_slice(sim::Engine& simulation, Colouring colouring, int width, const Slice& slice);

}  // namespace cairn::picture
