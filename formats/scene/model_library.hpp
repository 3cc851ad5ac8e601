#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <utility>
#include <vector>

#include "formats/text/field.hpp"
#include "formats/vox/vox_file.hpp"

namespace cairn::formats {

/// The models of one scene, each read once, and the palette that they share.
class ModelLibrary {
 public:
  struct Entry {
    Model model;
    std::array<std::uint8_t, 256> variants{};  ///< By the model's palette index.
  };

  explicit ModelLibrary(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// The model whose path the field gives.
  const Entry& load(const Field& field);
  /// Of any file that the scene names.
  [[nodiscard]] std::filesystem::path path_of(const Field& field) const;
  /// Adds the colour to the palette, or finds the nearest if that is full.
  std::uint8_t variant_for(std::uint32_t colour);
  [[nodiscard]] const std::vector<std::uint32_t>& palette() const { return palette_; }

 private:
  Model read(const Field& field, const std::filesystem::path& path);

  std::filesystem::path folder_;
  std::map<std::filesystem::path, Entry> entries_;
  std::vector<std::uint32_t> palette_;
  std::size_t bytes_read_ = 0;
  std::size_t bytes_decompressed_ = 0;
};

}  // namespace cairn::formats
