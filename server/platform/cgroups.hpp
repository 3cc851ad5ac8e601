#pragma once

#include <filesystem>
#include <optional>

/// What this process's cgroups allow. `root` is where proc/ and sys/ are.
namespace cairn::server {

/// The processors' worth of time, rounded up, if they set a limit.
std::optional<int> cpu_quota(const std::filesystem::path& root = "/");

/// The memory for a world's cells and their analysis: 1,024 MiB, or a quarter of the limit if that is less. The rest is
/// for what is in use beyond the cap, for copies of chunks, and for the clients' queues.
int usual_memory_mib(const std::filesystem::path& root = "/");

}  // namespace cairn::server
