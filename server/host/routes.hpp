#pragma once

#include <atomic>

#include "server/net/site.hpp"
#include "server/observe/metrics.hpp"

namespace cairn::server {

struct Readiness {
  std::atomic<bool> loaded = false, can_save = true, stopping = false;

  [[nodiscard]] bool ready() const { return loaded && can_save && !stopping; }
};

struct SiteOptions {
  std::vector<std::string> origins;  ///< Besides the server's own. "*" is any.
  std::string viewer_folder;         ///< In place of the built-in viewer.
  /// The server is open to all who reach it, and relies on being local. A page could point its own name at loopback.
  bool local_names_only = false;
};

/// The probes, the metrics and the viewer. Throws formats::InputError for an origin or a folder that is none.
Site make_site(const SiteOptions& options, const Readiness& readiness, Metrics& metrics);

}  // namespace cairn::server
