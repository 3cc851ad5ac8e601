#pragma once

#include <chrono>
#include <optional>

#include "proto/transport/address.hpp"
#include "proto/transport/tls.hpp"
#include "server/net/site.hpp"

namespace cairn::server {

struct HttpCall {
  proto::Address server;
  std::string path;
  std::chrono::milliseconds timeout;
  std::optional<std::string> json{};  ///< With this it is a POST, and otherwise a GET.
  std::optional<proto::Trust> tls{};

  /// If no reply comes, the status is 0 and the body says why.
  [[nodiscard]] HttpReply make() const;
};

}  // namespace cairn::server
