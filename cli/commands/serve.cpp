#include <spdlog/spdlog.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <thread>

#include "cli/commands/commands.hpp"
#include "formats/input_error.hpp"
#include "formats/world/files.hpp"
#include "server/host/host.hpp"
#include "server/host/routes.hpp"
#include "server/net/port.hpp"
#include "server/observe/logging.hpp"
#include "server/platform/agones.hpp"
#include "server/platform/announcement.hpp"
#include "server/store/state_folder.hpp"

namespace cairn::commands {
namespace {

using server::Clock;

/// The tick thread raises this when it ends, to wake the main thread.
constexpr int ended_signal = SIGUSR1;

/// With the goodbyes, within the ten seconds that Docker gives.
constexpr std::chrono::seconds time_to_stop{8};

void require_consistent(const ServeOptions& options) {
  const auto refuse_if = [](bool wrong, const char* problem) {
    if (wrong) throw formats::InputError(problem);
  };
  refuse_if(!options.play.empty() && !(options.scene + options.record).empty(),
            "--play takes no scene and no --record");
  refuse_if(!options.play.empty() && !options.script.empty(), "--play cannot be used with --script");
  refuse_if(options.no_save && options.play.empty() && !options.data.empty(), "--no-save cannot be used with --data");
  refuse_if(options.loop && options.play.empty(), "--loop needs --play");
  refuse_if(options.tls.certificate_file.empty() != options.tls.key_file.empty(),
            "--tls-cert and --tls-key need each other");
}

/// With the file that they are in, wherever that was found.
server::TokenOptions find_tokens(const ServeOptions& options) {
  server::Tokens tokens(options.tokens, options.data);
  if (options.tokens.no_auth) {
    if (!tokens.empty()) throw formats::InputError("--no-auth cannot be used with tokens or --jwt-key");
    spdlog::warn("with --no-auth, anyone who reaches a port is a player, and anyone on loopback an operator");
    return {};
  }
  if (!tokens.has_own() && options.tokens.make) {
    if (options.data.empty()) throw formats::InputError("--make-tokens needs --data, to keep them in");
    tokens.make(options.data);
    spdlog::info("made a token for each role");
  }
  if (!tokens.file().empty())
    spdlog::info("clients need a token; read them with: cat {}", formats::shown(absolute(tokens.file())));
  for (const client::Address& address : {options.listen, options.http}) {
    if (!tokens.empty() || address.is_loopback()) continue;
    throw formats::InputError(
        address.text() + " is beyond loopback, which needs tokens (such as --data DIR --make-tokens) or --no-auth");
  }
  server::TokenOptions found = options.tokens;
  found.file = tokens.file();
  return found;
}

server::Port open_port(const client::Address& address, const ServeOptions& options, server::Lobby& lobby,
                       std::optional<server::Site> site = std::nullopt) try {
  return {address, options.tls.key_file.empty() ? std::nullopt : std::optional(options.tls), lobby, std::move(site)};
} catch (const std::invalid_argument& error) {
  throw formats::InputError(error.what());
}

/// None if nothing is to be kept.
std::optional<formats::WorldFolder> open_folder(const ServeOptions& options) {
  if (options.data.empty() && (options.no_save || !options.play.empty())) return std::nullopt;
  if (options.data.empty()) return store::make_unnamed_world(options.scene);
  formats::WorldFolder folder(options.data);
  store::keep_for_good(folder);
  return folder;
}

/// Returns whether all was saved.
bool tick_until_stopped(const ServeOptions& options, const formats::WorldFolder* folder, server::Lobby& lobby,
                        server::Readiness& readiness) {
  server::HostOptions kept = options;
  if (folder != nullptr) kept.data = folder->path();
  server::Host host(kept, folder, lobby.metrics);
  if (folder != nullptr && options.data.empty()) {
    spdlog::info("to resume this world, give --data {}; otherwise the last {} are kept", formats::shown(folder->path()),
                 store::unnamed_worlds_kept);
    store::retire_older_worlds(*folder);
  }
  readiness.last_beat = Clock::now();
  readiness.loaded = true;
  spdlog::info("ready: {} ticks a second on {} threads, with {} kernels and {} MiB for the world", options.tick_rate,
               options.threads, sim::supported_kernels().front().name, host.source().memory_cap() >> 20);

  constexpr int most_ticks_behind = 5;
  const auto period = Clock::duration(std::chrono::seconds(1)) / options.tick_rate;
  while (options.wait_for_client && lobby.inbox.size() == 0 && !readiness.stopping) {
    readiness.last_beat = Clock::now();
    std::this_thread::sleep_for(period);
  }
  lobby.metrics.waiting_for_client.Set(0);
  std::optional<Stopwatch> since_watched;
  for (auto due = Clock::now(); !readiness.stopping; std::this_thread::sleep_until(due)) {
    host.tick(lobby.inbox);
    readiness.last_beat = Clock::now();
    readiness.can_save = host.can_save();
    // Quick ticks make up for a slow one, but only so far: a long burst would only stall the world again.
    due = std::max(due + period, Clock::now() - most_ticks_behind * period);
    if (host.service().streamer().has_players()) {
      since_watched.emplace();
    } else if (since_watched && options.stop_when_empty && since_watched->seconds() >= *options.stop_when_empty) {
      spdlog::info("everyone has left, so the server stops");
      readiness.stopping = true;
    }
  }
  const bool saved = host.finish();
  const Timings& tick_ms = host.meter().all_ms();
  spdlog::info("stopped at tick {}: p50 {:.2f} ms, p99 {:.2f} ms, max {:.2f} ms; {} bytes streamed",
               host.source().tick(), tick_ms.percentile(50), tick_ms.percentile(99), tick_ms.percentile(100),
               host.service().streamer().bytes_streamed());
  return saved;
}

}  // namespace

int serve(const ServeOptions& options) {
  // Blocked before any thread starts, so that only sigwait sees them.
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, ended_signal}) sigaddset(&signals, number);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  server::start_logging(options.log_format, options.log_level);
  for (const std::string& name : options.unknown_variables) spdlog::warn("{} is no setting, and is ignored", name);
  require_consistent(options);

  const std::optional<formats::WorldFolder> folder = open_folder(options);
  server::Readiness readiness{.patience =
                                  std::chrono::duration<double>(options.stuck_seconds + 1.0 / options.tick_rate)};
  server::Metrics metrics;
  metrics.waiting_for_client.Set(options.wait_for_client ? 1 : 0);
  metrics.target_tick_rate.Set(options.tick_rate);
  metrics.threads.Set(options.threads);
  server::Lobby lobby(options.limits, find_tokens(options), metrics);
  const server::SiteOptions site{options.origins, options.viewer_dir, lobby.is_open()};
  server::Port game = open_port(options.listen, options, lobby);
  server::Port http = open_port(options.http, options, lobby, make_site(site, readiness, metrics));
  spdlog::info("game clients on {}, HTTP on {}", game.address().text(), http.address().text());
  spdlog::info("see the world at {}://{}/", options.tls.key_file.empty() ? "http" : "https",
               from_this_host(http.address()).text());
  const server::Announcement announcement({options.unflagged_http, options.unflagged_tls},
                                          {http.address(), !options.tls.key_file.empty()});
  const auto agones =
      server::Agones::from_environment([&] { return readiness.alive(); }, [&] { return readiness.ready(); });
  const auto leave_fleet = [&] {
    if (agones) agones->shut_down();
  };

  std::future<bool> ticking = std::async(std::launch::async, [&] {
    const std::unique_ptr<void, void (*)(void*)> wake_main(&lobby, [](void*) { kill(getpid(), ended_signal); });
    return tick_until_stopped(options, folder ? &*folder : nullptr, lobby, readiness);
  });

  int received = 0;
  sigwait(&signals, &received);
  readiness.stopping = true;
  if (received != ended_signal && !readiness.loaded) {
    // Loading cannot be interrupted, and a world on disk is whole at every moment.
    spdlog::info("stopped while loading");
    leave_fleet();
    std::_Exit(0);
  }
  if (ticking.wait_for(time_to_stop) != std::future_status::ready) {
    spdlog::error("a tick or the disk is stuck, so the server stops without it");
    leave_fleet();
    std::_Exit(1);
  }
  game.close();
  http.close();
  leave_fleet();
  return ticking.get() ? 0 : 1;
}

}  // namespace cairn::commands
