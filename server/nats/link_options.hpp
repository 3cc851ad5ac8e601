#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace cairn::server {

/// How a world and its gateways find each other. Without a URL there are no gateways.
struct LinkOptions {
  static constexpr std::size_t longest_world_name = 64, most_urls = 16;

  std::vector<std::string> urls{};
  std::string world{};
  std::string credentials_file{}, ca_file{}, certificate_file{}, key_file{};
  std::vector<std::string> gateway_keys{};
  double seconds = 15;  ///< For which the other end may be silent.

  [[nodiscard]] std::chrono::duration<double> patience() const { return std::chrono::duration<double>(seconds); }
};

}  // namespace cairn::server
