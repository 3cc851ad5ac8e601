#include "formats/scene/model_library.hpp"

#include <algorithm>

#include "core/colours.hpp"
#include "formats/input_error.hpp"
#include "formats/text/limits.hpp"
#include "formats/text/text.hpp"
#include "formats/vox/vox_compression.hpp"

namespace cairn::formats {

std::filesystem::path ModelLibrary::path_of(const Field& field) const {
  if (field.text().empty() || field.text().find('\0') != std::string::npos) field.refuse("must be the path of a file");
  return folder_ / field.text();
}

const ModelLibrary::Entry& ModelLibrary::load(const Field& field) {
  const std::filesystem::path path = path_of(field);
  if (const auto known = entries_.find(path); known != entries_.end()) return known->second;

  Entry entry{read(field, path)};
  for (const Voxel& voxel : entry.model.voxels) {
    std::uint8_t& variant = entry.variants[voxel.index];
    if (variant == 0) variant = variant_for(entry.model.palette[voxel.index]);
  }
  return entries_.emplace(path, std::move(entry)).first->second;
}

Model ModelLibrary::read(const Field& field, const std::filesystem::path& path) {
  try {
    const std::string bytes = read_model_file(path);
    bytes_read_ += bytes.size();
    if (bytes_read_ > most_model_bytes) {
      throw VoxError("takes the scene's models past the limit of " + std::to_string(most_model_bytes / mebibyte) +
                     " MiB");
    }
    Model model = parse_vox(bytes);
    bytes_decompressed_ += model.decompressed_bytes;
    if (bytes_decompressed_ > most_decompressed_bytes) {
      throw VoxError("takes the scene's compressed shapes past the limit of " +
                     std::to_string(most_decompressed_bytes / mebibyte) + " MiB after decompression");
    }
    return model;
  } catch (const VoxError& error) {
    field.refuse(escaped(path.string()) + ": " + error.what());
  } catch (const InputError& error) {
    const bool has_backslash = field.text().find('\\') != std::string::npos;
    field.refuse(std::string(error.what()) + (has_backslash ? "; write / between folders, not \\" : ""));
  }
}

std::uint8_t ModelLibrary::variant_for(std::uint32_t colour) {
  if (palette_.size() < most_colours && std::ranges::count(palette_, colour) == 0) palette_.push_back(colour);
  return static_cast<std::uint8_t>(1 + sim::nearest_colour(palette_, colour));
}

}  // namespace cairn::formats
