#pragma once

#include <google/protobuf/message_lite.h>

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace cairn::proto {

inline constexpr std::uint32_t version = 1;
/// In either direction, without the length before it.
inline constexpr std::size_t largest_message = std::size_t{1} << 20;

/// The other side sent something that the protocol does not allow.
class Malformed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class TooLong : public Malformed {
 public:
  using Malformed::Malformed;
};

/// The message behind its length.
std::string frame(const google::protobuf::MessageLite& message);
/// Of a message that has only this field. `more` are further fields of the part, which were serialised beforehand.
std::string frame_field(int field, const google::protobuf::MessageLite& part,
                        std::initializer_list<std::string_view> more = {});

/// Throws Malformed.
void parse(std::string_view bytes, google::protobuf::MessageLite& message);

/// Cuts a stream of bytes into messages.
class FrameReader {
 public:
  void append(std::string_view bytes);
  /// Returns false if more bytes are needed. Throws Malformed, or TooLong as soon as the length is in.
  bool next(google::protobuf::MessageLite& message, std::size_t longest = largest_message);
  /// As `next`, without parsing. The bytes are good until `append`.
  std::optional<std::string_view> next_bytes(std::size_t longest = largest_message);

 private:
  std::string buffer_;
  std::size_t consumed_ = 0;
};

}  // namespace cairn::proto
