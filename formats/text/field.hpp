#pragma once

#include <toml++/toml.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/coordinates.hpp"

namespace cairn::formats {

/// Throws InputError.
toml::table parse_toml(std::string_view text, const std::string& file_name);

/// A value in a TOML file that knows where it stands. Asking for what it is not throws an InputError that says so.
class Field {
 public:
  /// The whole document. Both arguments must outlive every field taken from it.
  Field(const toml::table& document, std::string_view file_name) : node_(&document), file_name_(file_name) {}

  [[noreturn]] void refuse(const std::string& problem) const;
  [[nodiscard]] std::string_view key() const { return key_; }

  [[nodiscard]] std::int64_t whole(std::int64_t least, std::int64_t most) const;
  [[nodiscard]] double number() const;
  [[nodiscard]] double number(double least, double most) const;
  [[nodiscard]] bool is_table() const { return node_->is_table(); }
  [[nodiscard]] bool is_list() const { return node_->is_array(); }
  [[nodiscard]] bool is_text() const { return node_->is_string(); }
  [[nodiscard]] bool is_false() const { return node_->value_exact<bool>() == false; }
  [[nodiscard]] bool flag() const;
  [[nodiscard]] const std::string& text() const;
  /// Small enough that sums of a few cannot overflow.
  [[nodiscard]] sim::CellPos triple() const;

  /// `expected` completes the sentence "must be ...", for when this is no list.
  [[nodiscard]] std::vector<Field> items(std::string_view expected) const;
  /// In the order of the file.
  [[nodiscard]] std::vector<Field> entries() const;
  [[nodiscard]] std::optional<Field> find(std::string_view key) const;
  [[nodiscard]] Field require(std::string_view key) const;
  /// For the version of a kind of file.
  void require_version(std::string_view kind, std::int64_t newest) const;
  void allow_only(std::span<const std::string_view> keys) const;

 private:
  [[nodiscard]] const toml::table& table() const;
  [[nodiscard]] Field child(std::string_view key, const toml::node& node) const;

  const toml::node* node_;
  std::string_view file_name_;
  std::string_view key_;
  std::string path_;
};

}  // namespace cairn::formats
