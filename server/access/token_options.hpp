#pragma once

#include <string>
#include <vector>

namespace cairn::server {

struct TokenOptions {
  std::string viewer, player, operator_, file;
  bool make = false, no_auth = false;
  std::vector<std::string> jwt_keys{};
  std::string jwt_audience{};
};

}  // namespace cairn::server
