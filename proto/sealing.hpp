#pragma once

#include "proto/framing.hpp"

namespace cairn::proto {

inline constexpr std::size_t largest_sealed_message = std::size_t{1} << 30;

/// A message for the disk: one zstd frame, with its size and checksum. Throws std::length_error if it is too large.
std::string seal(const google::protobuf::MessageLite& message);
/// Throws Malformed.
void unseal(std::string_view sealed, google::protobuf::MessageLite& message);

}  // namespace cairn::proto
