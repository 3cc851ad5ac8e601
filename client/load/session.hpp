#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/coordinates.hpp"

namespace cairn::client {

/// What some players once sent to a server.
struct Session {
  struct Step {
    double seconds;
    std::string request;  ///< A serialised ClientMessage.
  };
  using Script = std::vector<Step>;

  sim::Box bounds;
  std::map<std::uint32_t, std::string> materials{};  ///< Their names, by id.
  std::vector<Script> scripts{};                     ///< One for each player. None is empty.
  double seconds = 0;                                ///< Later than every step.
};

}  // namespace cairn::client
