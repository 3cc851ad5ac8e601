#pragma once

#include <span>
#include <string>
#include <vector>

namespace cairn::server {

/// What `--nats` says. The credentials are kept apart, so that no log can show them, and so that they also serve for
/// the nodes of a cluster that are learnt of later.
struct BrokerUrls {
  /// Throws formats::InputError, which repeats nothing of a URL.
  explicit BrokerUrls(std::span<const std::string> urls);

  std::vector<std::string> servers;  ///< As HOST:PORT.
  std::string user, password, token;
  bool tls = false;
};

}  // namespace cairn::server
