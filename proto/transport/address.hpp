#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cairn::proto {

struct Address {
  std::string host = "127.0.0.1";
  std::uint16_t port = 0;

  /// Reads `HOST:PORT` or `[IPV6]:PORT`. Throws std::invalid_argument.
  static Address parse(std::string_view text);
  [[nodiscard]] std::string text() const;
  /// By its spelling: `localhost`, 127.x.x.x or ::1. No name is looked up.
  [[nodiscard]] bool is_loopback() const;
};

}  // namespace cairn::proto
