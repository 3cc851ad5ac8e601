#pragma once

#include <google/protobuf/message_lite.h>

#include <array>
#include <memory>
#include <string>

struct evp_cipher_ctx_st;

namespace cairn::server {

std::string random_key();
/// A key from a secret that a person may have chosen. It is slow, so that guessing is.
std::string stretch(std::string_view secret, std::string_view salt);
/// Never 0.
std::uint64_t random_id();

/// Encrypts and authenticates messages with AES-256-GCM, so that the broker and its other users can neither read nor
/// forge them. For one thread at a time.
class Seal {
 public:
  /// Each purpose gives another key.
  Seal(std::string_view secret, std::string_view purpose);

  [[nodiscard]] std::string close(std::string_view subject, const google::protobuf::MessageLite& message);
  /// Returns false unless it was closed with this key, and for this subject.
  [[nodiscard]] bool open(std::string_view subject, std::string_view sealed, google::protobuf::MessageLite& message);

 private:
  /// Does all but the tag.
  bool run(bool closes, const void* nonce, std::string_view subject, std::string_view from, char* to);

  std::unique_ptr<evp_cipher_ctx_st, void (*)(evp_cipher_ctx_st*)> cipher_;
  /// It counts from a random start, since several ends may close messages with one key.
  std::array<unsigned char, 12> nonce_{};
};

}  // namespace cairn::server
