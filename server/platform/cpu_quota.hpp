#pragma once

#include <filesystem>
#include <optional>

namespace cairn::server {

/// The processors' worth of time that this process's cgroups allow, rounded up, if they set a limit. `root` is where
/// proc/ and sys/ are.
std::optional<int> cpu_quota(const std::filesystem::path& root = "/");

}  // namespace cairn::server
