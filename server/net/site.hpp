#pragma once

#include <functional>
#include <string>

namespace cairn::server {

struct HttpReply {
  unsigned status = 200;
  std::string body;
  std::string type = "text/plain; charset=utf-8";
};

/// What the HTTP port serves.
struct Site {
  static constexpr std::string_view websocket_path = "/ws";

  /// For GET and HEAD.
  std::function<HttpReply(std::string_view path)> route;
  /// Whether a page from this origin may open a WebSocket to this host.
  std::function<bool(const std::string& origin, const std::string& host, bool from_loopback)> trusts;
};

}  // namespace cairn::server
