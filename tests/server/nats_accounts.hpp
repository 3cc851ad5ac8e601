#pragma once

#include <openssl/evp.h>

#include <boost/crc.hpp>
#include <nlohmann/json.hpp>

/// What NATS' own tool for accounts would make, which Debian does not have.
namespace cairn::test {

/// Without padding.
inline std::string in_digits(std::string_view bytes, int bits, std::string_view digits) {
  std::string text;
  for (std::size_t at = 0; at < 8 * bytes.size(); at += bits) {
    std::size_t value = 0;
    for (std::size_t bit = at; bit < at + bits; ++bit)
      value = value << 1 | (bit / 8 < bytes.size() ? bytes[bit / 8] >> (7 - bit % 8) & 1 : 0);
    text += digits[value];
  }
  return text;
}

/// An Ed25519 key of an operator, an account or a user.
class NKey {
 public:
  /// `kind` is the letter that its public form starts with.
  explicit NKey(char kind) : kind_(kind - 'A') {}

  [[nodiscard]] std::string name() const {
    return spelled({static_cast<char>(kind_ << 3)}, EVP_PKEY_get_raw_public_key);
  }
  [[nodiscard]] std::string seed() const {
    return spelled({static_cast<char>(('S' - 'A') << 3 | kind_ >> 2), static_cast<char>((kind_ & 3) << 6)},
                   EVP_PKEY_get_raw_private_key);
  }
  [[nodiscard]] std::string vouch_for(const NKey& other, const std::string& type) const {
    const auto part = [](const std::string& bytes) {
      return in_digits(bytes, 6, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_");
    };
    const nlohmann::json limits{{"subs", -1}, {"data", -1}, {"payload", -1}, {"conn", -1}};
    nlohmann::json claims{{"iss", name()}, {"sub", other.name()}, {"iat", 1}, {"nats", limits}};
    claims["nats"].update({{"type", type}, {"version", 2}, {"limits", limits}});
    const std::string text = part(R"({"typ":"JWT","alg":"ed25519-nkey"})") + "." + part(claims.dump());
    const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> signer(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    std::string signature(64, '\0');
    std::size_t size = signature.size();
    EVP_DigestSignInit(signer.get(), nullptr, nullptr, nullptr, key_.get());
    EVP_DigestSign(signer.get(), reinterpret_cast<unsigned char*>(signature.data()), &size,
                   reinterpret_cast<const unsigned char*>(text.data()), text.size());
    return text + "." + part(signature);
  }
  [[nodiscard]] std::string credentials_for(const NKey& user) const {
    return "-----BEGIN NATS USER JWT-----\n" + vouch_for(user, "user") + "\n------END NATS USER JWT------\n\n" +
           "-----BEGIN USER NKEY SEED-----\n" + user.seed() + "\n------END USER NKEY SEED------\n";
  }

 private:
  [[nodiscard]] std::string spelled(std::string bytes, decltype(EVP_PKEY_get_raw_public_key)* get) const {
    std::array<unsigned char, 32> raw{};
    std::size_t size = raw.size();
    get(key_.get(), raw.data(), &size);
    bytes.append(raw.begin(), raw.end());
    const unsigned crc = boost::crc<16, 0x1021, 0, 0, false, false>(bytes.data(), bytes.size());
    bytes += {static_cast<char>(crc), static_cast<char>(crc >> 8)};
    return in_digits(bytes, 5, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567");
  }

  int kind_;
  std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key_{EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519"),
                                                           EVP_PKEY_free};
};

}  // namespace cairn::test
