#pragma once

#include <chrono>
#include <filesystem>
#include <vector>

#include "server/access/claims.hpp"

namespace cairn::server {

/// A file's secret for HS256, or its P-256 key for ES256. The file decides which, and a token never does.
class JwtKey {
 public:
  static constexpr std::size_t shortest_secret = 16;

  /// Throws formats::InputError.
  explicit JwtKey(const std::filesystem::path& file);

  [[nodiscard]] bool is_private() const { return kind_ == Kind::private_key; }
  [[nodiscard]] bool can_sign() const { return kind_ != Kind::public_key; }
  /// Throws formats::InputError.
  [[nodiscard]] std::string sign(const Claims& claims, std::chrono::seconds lifetime,
                                 const std::string& audience) const;
  [[nodiscard]] const std::string& secret() const { return trimmed_; }
  [[nodiscard]] bool has_signed(std::string_view token) const;
  [[nodiscard]] const char* algorithm() const { return kind_ == Kind::secret ? "HS256" : "ES256"; }

 private:
  enum class Kind : std::uint8_t { secret, public_key, private_key };

  Kind kind_ = Kind::secret;
  std::string bytes_;  ///< As in the file.
  std::string trimmed_;
};

/// Whether it has the form of a JWT.
bool is_jwt(std::string_view token);
/// Throws BadToken. With no audience, a token that names one is refused.
Claims verify_jwt(const std::string& token, const std::vector<JwtKey>& keys, const std::string& audience);

}  // namespace cairn::server
