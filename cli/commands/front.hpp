#pragma once

#include <csignal>

#include "cli/commands/commands.hpp"
#include "server/host/routes.hpp"
#include "server/net/port.hpp"
#include "server/platform/announcement.hpp"

/// What `serve` and `gateway` have in common.
namespace cairn::commands {

/// Raised when the working thread ends, to wake the main thread.
inline constexpr int ended_signal = SIGUSR1;

/// Call before any thread starts. It starts the log, and returns the signals that only `sigwait` will now see.
sigset_t start_process(const ServeOptions& options);

/// The lobby and both ports: all that faces clients. Throws formats::InputError.
struct Front {
  Front(const ServeOptions& options, server::Metrics& metrics, const server::Readiness& readiness);

  void close() {
    game.close();
    http.close();
  }

  server::Lobby lobby;
  server::Port game, http;
  server::Announcement announcement;
};

}  // namespace cairn::commands
