#include "server/nats/seal.hpp"

#include <openssl/evp.h>
#include <openssl/hmac.h>

#include <stdexcept>

#include "server/access/secrets.hpp"

namespace cairn::server {
namespace {

constexpr int tag_bytes = 16;

const unsigned char* as_bytes(const void* data) { return static_cast<const unsigned char*>(data); }

}  // namespace

std::string random_key() {
  std::string key(32, '\0');
  fill_at_random(key.data(), key.size());
  return key;
}

std::string stretch(std::string_view secret, std::string_view salt) {
  constexpr int rounds = 100'000;
  std::array<unsigned char, 32> key{};
  if (PKCS5_PBKDF2_HMAC(secret.data(), static_cast<int>(secret.size()), as_bytes(salt.data()),
                        static_cast<int>(salt.size()), rounds, EVP_sha256(), key.size(), key.data()) != 1) {
    throw std::runtime_error("OpenSSL has no PBKDF2");
  }
  return {key.begin(), key.end()};
}

std::uint64_t random_id() {
  std::uint64_t id = 0;
  fill_at_random(&id, sizeof id);
  return id | 1;
}

Seal::Seal(std::string_view secret, std::string_view purpose) : cipher_(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free) {
  std::array<unsigned char, 32> key{};
  if (HMAC(EVP_sha256(), secret.data(), static_cast<int>(secret.size()), as_bytes(purpose.data()), purpose.size(),
           key.data(), nullptr) == nullptr ||
      EVP_CipherInit_ex(cipher_.get(), EVP_aes_256_gcm(), nullptr, key.data(), nullptr, 1) != 1) {
    throw std::runtime_error("OpenSSL has no AES-256-GCM");
  }
  fill_at_random(nonce_.data(), nonce_.size());
}

bool Seal::run(bool closes, const void* nonce, std::string_view subject, std::string_view from, char* to) {
  int size = 0;
  return EVP_CipherInit_ex(cipher_.get(), nullptr, nullptr, nullptr, as_bytes(nonce), closes ? 1 : 0) == 1 &&
         EVP_CipherUpdate(cipher_.get(), nullptr, &size, as_bytes(subject.data()), static_cast<int>(subject.size())) ==
             1 &&
         EVP_CipherUpdate(cipher_.get(), reinterpret_cast<unsigned char*>(to), &size, as_bytes(from.data()),
                          static_cast<int>(from.size())) == 1;
}

std::string Seal::close(std::string_view subject, const google::protobuf::MessageLite& message) {
  for (unsigned char& digit : nonce_) {
    if (++digit != 0) break;
  }
  std::string sealed(nonce_.begin(), nonce_.end());
  message.AppendToString(&sealed);
  const std::size_t length = sealed.size() - nonce_.size();
  sealed.resize(sealed.size() + tag_bytes);
  char* text = sealed.data() + nonce_.size();
  int size = 0;
  if (!run(true, nonce_.data(), subject, {text, length}, text) ||
      EVP_CipherFinal_ex(cipher_.get(), nullptr, &size) != 1 ||
      EVP_CIPHER_CTX_ctrl(cipher_.get(), EVP_CTRL_AEAD_GET_TAG, tag_bytes, text + length) != 1) {
    throw std::runtime_error("cannot encrypt a message");
  }
  return sealed;
}

bool Seal::open(std::string_view subject, std::string_view sealed, google::protobuf::MessageLite& message) {
  if (sealed.size() < nonce_.size() + tag_bytes) return false;
  std::string text(sealed.substr(nonce_.size()));
  const std::size_t length = text.size() - tag_bytes;
  int size = 0;
  return run(false, sealed.data(), subject, {text.data(), length}, text.data()) &&
         EVP_CIPHER_CTX_ctrl(cipher_.get(), EVP_CTRL_AEAD_SET_TAG, tag_bytes, text.data() + length) == 1 &&
         EVP_CipherFinal_ex(cipher_.get(), nullptr, &size) == 1 &&
         message.ParseFromArray(text.data(), static_cast<int>(length));
}

}  // namespace cairn::server
