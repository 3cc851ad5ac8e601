#pragma once

#include <filesystem>
#include <vector>

#include "server/access/jwt_keys.hpp"
#include "server/access/token_options.hpp"

namespace cairn::server {

/// The secrets and keys that let clients in. No message of this class holds one.
class Tokens {
 public:
  static constexpr std::size_t shortest = 16, longest = 256, most_file_bytes = 1 << 20, most_keys = 8;

  /// Those of the options or, if they give none, those in the data folder. Throws formats::InputError.
  Tokens(const TokenOptions& options, const std::filesystem::path& data);

  static std::filesystem::path file_in(const std::filesystem::path& data) { return data / "tokens"; }
  /// Writes a new token for each role to the data folder, for its owner's eyes only, and takes them.
  void make(const std::filesystem::path& data);

  [[nodiscard]] bool empty() const { return entries_.empty() && keys_.empty(); }
  [[nodiscard]] bool has_own() const { return !entries_.empty(); }
  /// The file that they came from, if any.
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  /// Throws BadToken.
  [[nodiscard]] Claims admit(const std::string& token) const;
  /// Failing one of its own, a JWT that lasts a minute. Empty if it can sign none either.
  [[nodiscard]] std::string token_for(v1::Role role) const;
  /// Some of what gives an operator's powers: tokens, and secrets that sign JWTs.
  [[nodiscard]] std::vector<std::string> operators_secrets() const;

 private:
  /// ROLE_UNSPECIFIED for a wrong one.
  [[nodiscard]] v1::Role role_of(std::string_view token) const;
  void add(v1::Role role, const std::string& token, const std::string& origin);
  void read(const std::filesystem::path& file);

  std::vector<std::pair<v1::Role, std::string>> entries_;
  std::filesystem::path file_;
  std::vector<JwtKey> keys_;
  std::string audience_;
};

}  // namespace cairn::server
