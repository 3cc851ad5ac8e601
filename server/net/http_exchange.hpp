#pragma once

#include <map>

#include "proto/transport/link.hpp"
#include "server/net/site.hpp"

namespace cairn::server {

/// Answers one HTTP request on each link that it is given, or makes a WebSocket of it. For one thread.
class HttpExchanges {
 public:
  using Upgraded = std::function<void(std::unique_ptr<proto::Link>)>;

  HttpExchanges(Site site, Upgraded upgraded) : site_(std::move(site)), upgraded_(std::move(upgraded)) {}

  /// Closes the link if too many are open.
  void take(std::unique_ptr<proto::Link> link);

 private:
  class Exchange;

  Site site_;
  Upgraded upgraded_;
  int open_ = 0;
  std::map<std::string, int> open_by_host_;
};

}  // namespace cairn::server
