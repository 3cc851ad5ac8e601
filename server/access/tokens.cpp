#include "server/access/tokens.hpp"

#include <openssl/crypto.h>
#include <spdlog/fmt/fmt.h>

#include <sstream>

#include "formats/input_error.hpp"
#include "formats/text/text.hpp"
#include "formats/world/files.hpp"
#include "server/access/secrets.hpp"

namespace cairn::server {
namespace {

constexpr std::array roles{v1::ROLE_OPERATOR, v1::ROLE_PLAYER, v1::ROLE_VIEWER};

}  // namespace

Tokens::Tokens(const TokenOptions& options, const std::filesystem::path& data) : audience_(options.jwt_audience) {
  const std::array given{&options.operator_, &options.player, &options.viewer};
  for (std::size_t i = 0; i < roles.size(); ++i) {
    if (given[i]->empty()) continue;
    // A secret that was made from a file usually ends in a line break.
    add(roles[i], given[i]->substr(0, given[i]->find_last_not_of(" \t\r\n") + 1), "--" + name_of(roles[i]) + "-token");
  }
  if (!options.file.empty()) read(options.file);
  std::error_code unreadable;
  if (empty() && !options.no_auth && !data.empty() && exists(file_in(data), unreadable)) read(file_in(data));
  if (options.jwt_keys.size() > most_keys)
    throw formats::InputError(fmt::format("--jwt-key may be given {} times", most_keys));
  for (const std::string& file : options.jwt_keys) {
    if (!keys_.emplace_back(file).is_private()) continue;
    throw formats::InputError(formats::shown(file) +
                              " is a private key. Give the server the public one: openssl pkey -pubout");
  }
}

void Tokens::add(v1::Role role, const std::string& token, const std::string& origin) {
  if (token.size() < shortest || token.size() > longest ||
      !std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~'; })) {
    throw formats::InputError(fmt::format("{}: a token is {} to {} ASCII letters, digits or signs, without spaces",
                                          origin, shortest, longest));
  }
  if (const v1::Role known = role_of(token); known != v1::ROLE_UNSPECIFIED && known != role) {
    throw formats::InputError(fmt::format("{}: that token is already the {}'s", origin, name_of(known)));
  }
  entries_.emplace_back(role, token);
}

void Tokens::read(const std::filesystem::path& file) {
  std::string text = formats::read_file(file, most_file_bytes);
  if (text.starts_with(formats::byte_order_mark)) text.erase(0, formats::byte_order_mark.size());
  if (text.find('\0') != std::string::npos) throw formats::InputError(formats::shown(file) + " must be saved as UTF-8");
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  std::istringstream lines(text);
  const std::size_t before = entries_.size();
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    const std::string origin = fmt::format("{}:{}", formats::shown(file), ++number);
    std::string word, token, rest;
    std::istringstream(line) >> word >> token >> rest;
    if (word.empty() || word.starts_with('#')) continue;
    const auto* role = std::ranges::find(roles, formats::lower_case(word), name_of);
    if (role == roles.end() || !(rest.empty() || rest.starts_with('#'))) {
      throw formats::InputError(origin + ": a line is 'operator', 'player' or 'viewer', a space, and a token");
    }
    add(*role, token, origin);
  }
  if (entries_.size() == before) throw formats::InputError(formats::shown(file) + " holds no token");
  file_ = file;
}

void Tokens::make(const std::filesystem::path& data) {
  std::string text;
  for (const v1::Role role : roles) text += name_of(role) + " " + random_hex(16) + "\n";
  std::filesystem::rename(write_private_draft(file_in(data), text), file_in(data));
  formats::sync_to_disk(data);
  read(file_in(data));
}

v1::Role Tokens::role_of(std::string_view token) const {
  v1::Role found = v1::ROLE_UNSPECIFIED;
  for (const auto& [role, secret] : entries_) {
    if (secret.size() == token.size() && CRYPTO_memcmp(secret.data(), token.data(), token.size()) == 0) found = role;
  }
  return found;
}

std::string Tokens::token_for(v1::Role role) const {
  const auto found = std::ranges::find(entries_, role, &decltype(entries_)::value_type::first);
  if (found != entries_.end()) return found->second;
  const auto key = std::ranges::find_if(keys_, &JwtKey::can_sign);
  return key != keys_.end() ? key->sign({role, std::string(Claims::admins_subject)}, std::chrono::minutes(1), audience_)
                            : "";
}

std::vector<std::string> Tokens::operators_secrets() const {
  std::vector<std::string> secrets;
  for (const auto& [role, token] : entries_) {
    if (role == v1::ROLE_OPERATOR && secrets.size() < most_keys) secrets.push_back(token);
  }
  for (const JwtKey& key : keys_) {
    if (key.can_sign()) secrets.push_back(key.secret());
  }
  return secrets;
}

Claims Tokens::admit(const std::string& token) const {
  if (const v1::Role role = role_of(token); role != v1::ROLE_UNSPECIFIED) return {role};
  if (!keys_.empty() && is_jwt(token)) return verify_jwt(token, keys_, audience_);
  throw BadToken(token.empty() ? "this server needs a token" : "the token is wrong");
}

}  // namespace cairn::server
