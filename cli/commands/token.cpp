#include <spdlog/fmt/fmt.h>

#include "cli/commands/commands.hpp"
#include "formats/input_error.hpp"
#include "formats/world/files.hpp"
#include "server/access/jwt_keys.hpp"

namespace cairn::commands {

int token(const SigningOptions& options) {
  const server::TokenOptions& local = options.local.tokens;
  if (options.key.empty() && local.jwt_keys.empty()) throw formats::InputError("give --jwt-key, to sign with");
  const std::string& file = options.key.empty() ? local.jwt_keys.front() : options.key;
  const server::JwtKey key(file);
  if (!key.can_sign())
    throw formats::InputError(formats::shown(file) + " is a public key; signing needs the private one");

  server::Claims claims = options.claims;
  for (const v1::Role role : {v1::ROLE_VIEWER, v1::ROLE_PLAYER, v1::ROLE_OPERATOR}) {
    if (server::name_of(role) == options.role) claims.role = role;
  }
  const std::string& audience = options.audience.empty() ? local.jwt_audience : options.audience;
  fmt::print("{}\n", key.sign(claims, std::chrono::seconds(options.seconds), audience));
  return 0;
}

}  // namespace cairn::commands
