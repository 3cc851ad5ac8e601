#pragma once

#include <atomic>

#include "server/access/allowance.hpp"
#include "server/net/site.hpp"
#include "server/observe/metrics.hpp"

namespace cairn::server {

struct Readiness {
  std::atomic<bool> loaded = false, stopping = false;
  std::atomic<const char*> hindrance = nullptr;             ///< Why it cannot serve, though it has loaded.
  std::atomic<Clock::time_point> last_beat = Clock::now();  ///< When the tick thread last came round.
  std::chrono::duration<double> patience{30};

  /// Loading may take any time.
  [[nodiscard]] bool alive() const { return !loaded || Clock::now() - last_beat.load() < patience; }
  [[nodiscard]] bool ready() const { return loaded && hindrance == nullptr && !stopping && alive(); }
};

struct SiteOptions {
  std::vector<std::string> origins;  ///< Besides the server's own. "*" is any.
  std::string viewer_folder;         ///< In place of the built-in viewer.
  /// Whoever comes from loopback is an operator. A page could point its own name there.
  bool trusts_loopback = false;
};

/// The probes, the metrics and the viewer. Throws formats::InputError for an origin or a folder that is none.
Site make_site(const SiteOptions& options, const Readiness& readiness, Metrics& metrics);

}  // namespace cairn::server
