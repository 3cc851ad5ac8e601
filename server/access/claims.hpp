#pragma once

#include <stdexcept>
#include <string>

#include "cairn/v1/cairn.pb.h"

namespace cairn::server {

/// "operator" for ROLE_OPERATOR.
std::string name_of(v1::Role role);

/// Who a client is. Without a subject it is a guest.
struct Claims {
  static constexpr std::size_t longest_subject = 256;
  /// Of the JWTs that `cairn admin` signs for itself.
  static constexpr std::string_view admins_subject = "cairn-admin";

  v1::Role role = v1::ROLE_UNSPECIFIED;
  std::string subject{}, name{}, team{};
};

/// Its message is for the client, and holds nothing of the token.
struct BadToken : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// As many whole characters as an avatar's name has room for.
std::string cut_to_name(std::string text);

}  // namespace cairn::server
