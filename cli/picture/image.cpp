#include <png.h>

#include "cli/picture/picture.hpp"

namespace cairn::picture {

void Image::set(int x, int y, Colour colour) {
  std::size_t at = 3 * (static_cast<std::size_t>(y) * width + x);
  for (const double part : {colour.red, colour.green, colour.blue}) {
    rgb[at++] = static_cast<std::uint8_t>(std::lround(255 * std::clamp(part, 0.0, 1.0)));
  }
}

std::string Image::as_png() const {
  png_image header{};
  header.version = PNG_IMAGE_VERSION;
  header.width = width;
  header.height = height;
  header.format = PNG_FORMAT_RGB;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(header);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&header, bytes.data(), &size, 0, rgb.data(), 0, nullptr) == 0) {
    throw std::runtime_error(std::string("cannot make the picture: ") + header.message);
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace cairn::picture
