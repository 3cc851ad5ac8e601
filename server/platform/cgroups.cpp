#include "server/platform/cgroups.hpp"

#include <unistd.h>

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

/// Without a limit version 2 writes "max", and version 1 a huge number.
double memory_of(const std::filesystem::path& group) {
  double least = INFINITY;
  for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
    if (double bytes = 0; std::ifstream(group / name) >> bytes && bytes > 0) least = std::min(least, bytes);
  }
  return least;
}

double least_limit(const std::filesystem::path& root, const std::string& controller,
                   double (*limit_of)(const std::filesystem::path&)) {
  double least = INFINITY;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string id, controllers, path;
       std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
    if (!controllers.empty() && ("," + controllers + ",").find("," + controller + ",") == std::string::npos) continue;
    // Any group on the way down may set it. In a container the top one is often the container's own.
    std::filesystem::path group = root / "sys/fs/cgroup" / (controllers.empty() ? "" : controller);
    least = std::min(least, limit_of(group));
    for (const auto& part : std::filesystem::path(path).relative_path())
      least = std::min(least, limit_of(group /= part));
  }
  return least;
}

}  // namespace

std::optional<int> cpu_quota(const std::filesystem::path& root) {
  const double least = least_limit(root, "cpu", quota_of);
  return least < INT16_MAX ? std::optional(static_cast<int>(std::ceil(least))) : std::nullopt;
}

int usual_memory_mib(const std::filesystem::path& root) {
  const double machine = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  return static_cast<int>(
      std::clamp(std::min(least_limit(root, "memory", memory_of), machine) / 4 / (1 << 20), 1.0, 1024.0));
}

}  // namespace cairn::server
