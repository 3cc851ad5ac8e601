#pragma once

#include <string>

#include "server/limits.hpp"

namespace cairn::server {

/// Which world to serve, and what to keep of it. An empty path means none.
struct HostOptions {
  std::string scene, data, record, recordings, play, script;
  bool loop = false;
  int threads = 1;
  int tick_rate = 20;
  double checkpoint_seconds = 30;
  int memory_mib = 1024;
  int recording_mib = 1024;
  int simulation_distance = 0;
  Limits limits{};
};

}  // namespace cairn::server
