#pragma once

#include <string>

namespace cairn::server {

struct TokenOptions {
  std::string viewer, player, operator_, file;
  bool make = false, no_auth = false;
};

}  // namespace cairn::server
