#include "server/platform/cpu_quota.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>

namespace cairn::server {
namespace {

/// Infinite without a limit, which version 2 writes as "max" and version 1 as -1.
double quota_of(const std::filesystem::path& group) {
  double time = 0, period = 0;
  std::ifstream(group / "cpu.max") >> time >> period;
  std::ifstream(group / "cpu.cfs_quota_us") >> time;
  std::ifstream(group / "cpu.cfs_period_us") >> period;
  return time > 0 && period > 0 ? time / period : INFINITY;
}

}  // namespace

std::optional<int> cpu_quota(const std::filesystem::path& root) {
  double least = INFINITY;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string id, controllers, path;
       std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    // Any group on the way down may set it. In a container the top one is often the container's own.
    std::filesystem::path group = root / "sys/fs/cgroup" / (controllers.empty() ? "" : "cpu");
    least = std::min(least, quota_of(group));
    for (const auto& part : std::filesystem::path(path).relative_path())
      least = std::min(least, quota_of(group /= part));
  }
  return least < INT16_MAX ? std::optional(static_cast<int>(std::ceil(least))) : std::nullopt;
}

}  // namespace cairn::server
