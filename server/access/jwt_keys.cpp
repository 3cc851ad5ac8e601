#include "server/access/jwt_keys.hpp"

#include <openssl/crypto.h>
#include <openssl/x509.h>
#include <spdlog/fmt/fmt.h>

#include <jwt/jwt.hpp>

#include "core/objects.hpp"
#include "formats/input_error.hpp"
#include "formats/text/text.hpp"
#include "formats/world/files.hpp"
#include "server/access/secrets.hpp"

namespace cairn::server {
namespace {

using Json = nlohmann::json;
using Key = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;

/// For a login service whose clock is ahead.
constexpr double leeway_seconds = 60;

Key read_pem(const std::string& text, decltype(PEM_read_bio_PUBKEY)* read) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> source(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())),
                                                         BIO_free);
  const auto no_password = [](char*, int, int, void*) { return 0; };
  return {read(source.get(), nullptr, no_password, nullptr), EVP_PKEY_free};
}

bool is_p256(const Key& key) {
  std::array<char, 32> curve{};
  return key && EVP_PKEY_get_group_name(key.get(), curve.data(), curve.size(), nullptr) == 1 &&
         curve.data() == std::string_view(SN_X9_62_prime256v1);
}

/// Were a public key taken for a secret, anyone who knew it could sign.
bool looks_like_a_key(std::string text) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(text.data());
  if (Key(d2i_PUBKEY(nullptr, &bytes, std::ssize(text)), EVP_PKEY_free)) return true;
  std::erase(text, '\0');
  return std::ranges::any_of(
      std::array{"-----BEGIN", "\"kty\"", "ecdsa-sha2-", "ssh-rsa ", "ssh-ed25519 ", "MFkwEwYHKoZI"},
      [&](const char* sign) { return text.find(sign) != std::string::npos; });
}

bool has_mac(std::string_view secret, std::string_view signed_part, std::string_view signature) {
  // The library's own check does not take constant time.
  const auto [mac, error] = jwt::HMACSign<jwt::algo::HS256>::sign(secret, signed_part);
  std::string text = jwt::base64_encode(mac.data(), mac.size());
  text.resize(jwt::base64_uri_encode(text.data(), text.size()));
  return !error && text.size() == signature.size() && CRYPTO_memcmp(text.data(), signature.data(), text.size()) == 0;
}

/// Empty if it is absent. Some services number their users and teams.
std::string text_claim(const Json& claims, const char* name, std::size_t longest) {
  const Json value = claims.value(name, Json());
  if (!value.is_null() && !value.is_string() && !value.is_number_integer())
    throw BadToken(fmt::format("the token's `{}` is not text", name));
  std::string text = value.is_number() ? value.dump() : value.is_null() ? "" : value.get<std::string>();
  if (text.size() > longest) throw BadToken(fmt::format("the token's `{}` is over {} bytes", name, longest));
  return text;
}

void require_current(const Json& claims) {
  const double now = std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
  const Json expiry = claims.value("exp", Json()), start = claims.value("nbf", Json(0));
  if (!expiry.is_number()) throw BadToken("the token has no expiry, `exp`");
  if (expiry.get<double>() <= now) throw BadToken("the token has expired");
  if (!start.is_number() || start.get<double>() > now + leeway_seconds) throw BadToken("the token is not valid yet");
}

void require_audience(const Json& claims, const std::string& audience) {
  if (audience.empty() && !claims.contains("aud")) return;
  const Json named = claims.value("aud", Json());
  if (!audience.empty() &&
      (named == audience || (named.is_array() && std::count(named.begin(), named.end(), audience) > 0)))
    return;
  throw BadToken("the token's `aud` is not the server's --jwt-audience");
}

Claims read_claims(const Json& claims) {
  Claims read{v1::ROLE_PLAYER, text_claim(claims, "sub", Claims::longest_subject),
              cut_to_name(text_claim(claims, "name", SIZE_MAX)),
              text_claim(claims, "team", sim::AvatarReport::longest_name)};
  if (read.subject.empty()) throw BadToken("the token has no subject, `sub`");
  if (!claims.contains("role")) return read;
  for (const v1::Role role : {v1::ROLE_VIEWER, v1::ROLE_PLAYER, v1::ROLE_OPERATOR}) {
    if (claims["role"] == name_of(read.role = role)) return read;
  }
  throw BadToken("the token's `role` is not 'viewer', 'player' or 'operator'");
}

}  // namespace

JwtKey::JwtKey(const std::filesystem::path& file)
    : bytes_(read_key_file(file, "--jwt-key")), trimmed_(trim_key(bytes_)) {
  const auto refuse = [&](const std::string& problem) { throw formats::InputError(formats::shown(file) + problem); };
  if (is_p256(read_pem(trimmed_, PEM_read_bio_PrivateKey))) {
    kind_ = Kind::private_key;
  } else if (is_p256(read_pem(trimmed_, PEM_read_bio_PUBKEY))) {
    kind_ = Kind::public_key;
  } else if (looks_like_a_key(bytes_)) {
    refuse(" holds a key, but ES256 needs one of the curve P-256, as PEM and without a password");
  } else if (trimmed_.size() < shortest_secret) {
    refuse(fmt::format(" is too short for a secret, which has {} bytes or more", shortest_secret));
  }
}

std::string JwtKey::sign(const Claims& claims, std::chrono::seconds lifetime, const std::string& audience) const try {
  jwt::jwt_object token{jwt::params::algorithm(algorithm()), jwt::params::secret(trimmed_)};
  token.add_claim("sub", claims.subject).add_claim("role", name_of(claims.role));
  token.add_claim("exp", std::chrono::system_clock::now() + lifetime);
  if (!claims.name.empty()) token.add_claim("name", claims.name);
  if (!claims.team.empty()) token.add_claim("team", claims.team);
  if (!audience.empty()) token.add_claim("aud", audience);
  return token.signature();
} catch (const Json::exception&) {
  throw formats::InputError("a token's claims must be UTF-8");
}

bool JwtKey::has_signed(std::string_view token) const {
  const std::string_view signed_part = token.substr(0, token.rfind('.')),
                         signature = token.substr(signed_part.size() + 1);
  if (kind_ != Kind::secret) return jwt::PEMSign<jwt::algo::ES256>::verify(trimmed_, signed_part, signature).first;
  // A login service may or may not drop the line break that ends the file.
  return has_mac(trimmed_, signed_part, signature) || has_mac(bytes_, signed_part, signature);
}

bool is_jwt(std::string_view token) {
  constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.";
  return std::ranges::count(token, '.') == 2 && token.find_first_not_of(alphabet) == std::string_view::npos;
}

Claims verify_jwt(const std::string& token, const std::vector<JwtKey>& keys, const std::string& audience) try {
  // First, so that nothing of a stranger's is parsed.
  const auto key = std::ranges::find_if(keys, [&](const JwtKey& each) { return each.has_signed(token); });
  if (key == keys.end()) throw BadToken("the token is not signed with a key of this server's");
  const std::size_t first_dot = token.find('.');
  const auto decode = [&](std::size_t from, std::size_t to) {
    return Json::parse(jwt::base64_uri_decode(&token[from], to - from));
  };
  const Json header = decode(0, first_dot), claims = decode(first_dot + 1, token.rfind('.'));
  if (header.at("alg") != key->algorithm() || header.contains("crit")) throw BadToken("the token's header is wrong");
  require_current(claims);
  require_audience(claims, audience);
  return read_claims(claims);
} catch (const Json::exception&) {
  throw BadToken("the token is signed, but malformed");
}

}  // namespace cairn::server
