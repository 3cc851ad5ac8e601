#include <spdlog/spdlog.h>
#include <unistd.h>

#include <future>
#include <thread>

#include "cli/commands/front.hpp"
#include "formats/input_error.hpp"
#include "formats/world/files.hpp"
#include "server/host/host.hpp"
#include "server/platform/agones.hpp"
#include "server/relay/relay_host.hpp"
#include "server/store/state_folder.hpp"

namespace cairn::commands {
namespace {

using server::Clock;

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
                        server::Readiness& readiness, server::Relay* relay) {
  server::HostOptions kept = options;
  if (folder != nullptr) kept.data = folder->path();
  server::Host host(kept, folder, lobby.metrics, relay);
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
    readiness.hindrance = host.can_save() ? nullptr : "cannot save";
    // Quick ticks make up for a slow one, but only so far: a long burst would only stall the world again.
    due = std::max(due + period, Clock::now() - most_ticks_behind * period);
    if (!options.stop_when_empty) continue;
    if (host.service().streamer().has_players()) {
      since_watched.emplace();
    } else if (since_watched && since_watched->seconds() >= *options.stop_when_empty) {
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
  const sigset_t signals = start_process(options);
  require_consistent(options);

  const std::optional<formats::WorldFolder> folder = open_folder(options);
  server::Readiness readiness{.patience =
                                  std::chrono::duration<double>(options.stuck_seconds + 1.0 / options.tick_rate)};
  server::Metrics metrics;
  metrics.waiting_for_client.Set(options.wait_for_client ? 1 : 0);
  metrics.target_tick_rate.Set(options.tick_rate);
  metrics.threads.Set(options.threads);
  Front front(options, metrics, readiness);
  std::optional<server::RelayHost> gateways;
  if (!options.link.urls.empty()) gateways.emplace(options.link, front.lobby, [&] { return readiness.ready(); });
  const auto agones =
      server::Agones::from_environment([&] { return readiness.alive(); }, [&] { return readiness.ready(); });
  const auto leave_fleet = [&] {
    if (agones) agones->shut_down();
  };

  std::future<bool> ticking = std::async(std::launch::async, [&] {
    const std::unique_ptr<void, void (*)(void*)> wake_main(&front, [](void*) { kill(getpid(), ended_signal); });
    return tick_until_stopped(options, folder ? &*folder : nullptr, front.lobby, readiness,
                              gateways ? &gateways->relay() : nullptr);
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
  front.close();
  gateways.reset();
  leave_fleet();
  return ticking.get() ? 0 : 1;
}

}  // namespace cairn::commands
