#include <spdlog/spdlog.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <thread>

#include "server/commands/commands.hpp"
#include "server/host.hpp"
#include "server/net/game_port.hpp"
#include "server/net/http_port.hpp"

namespace cairn::commands {
namespace {

using Clock = std::chrono::steady_clock;

/// The tick thread raises this when it fails, to wake the main thread.
constexpr int failure_signal = SIGUSR1;

/// Within the ten seconds that Docker gives.
constexpr std::chrono::milliseconds time_to_stop{8500};

struct Status {
  std::atomic<bool> ready = false, can_save = true, stopping = false;
};

server::HttpReply route(std::string_view path, const Status& status) {
  if (path == "/healthz") return {200, "ok\n"};
  if (path != "/readyz") return {404, "not found\n"};
  if (status.stopping) return {503, "stopping\n"};
  if (!status.can_save) return {503, "cannot save\n"};
  return status.ready ? server::HttpReply{200, "ready\n"} : server::HttpReply{503, "loading\n"};
}

/// Returns whether all was saved.
bool tick_until_stopped(const ServeOptions& options, const store::WorldFolder* folder, server::Inbox& inbox,
                        Status& status) {
  server::Host host(options, folder);
  status.ready = true;
  spdlog::info("ready: {} ticks a second on {} threads, with {} kernels", options.tick_rate, options.threads,
               sim::Settings{}.kernels->name);

  const auto period = Clock::duration(std::chrono::seconds(1)) / options.tick_rate;
  Timings tick_ms;
  for (auto due = Clock::now(); !status.stopping; std::this_thread::sleep_until(due)) {
    const Stopwatch watch;
    host.tick(inbox);
    tick_ms.add(watch.milliseconds());
    status.can_save = host.can_save();
    // After a slow tick the world runs late. Catching up in a burst would only stall it again.
    due = std::max(due + period, Clock::now());
  }
  const bool saved = host.finish();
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
  for (const int number : {SIGINT, SIGTERM, failure_signal}) sigaddset(&signals, number);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  std::optional<store::WorldFolder> folder;
  if (!options.data.empty()) folder.emplace(options.data);
  Status status;
  server::GamePort game(options.listen);
  const server::HttpPort http(options.http, [&](std::string_view path) { return route(path, status); });
  spdlog::info("game clients on {}, HTTP on {}", game.address().text(), http.address().text());

  std::future<bool> ticking = std::async(std::launch::async, [&] {
    try {
      return tick_until_stopped(options, folder ? &*folder : nullptr, game.inbox(), status);
    } catch (...) {
      kill(getpid(), failure_signal);
      throw;
    }
  });

  int received = 0;
  sigwait(&signals, &received);
  status.stopping = true;
  if (received != failure_signal && !status.ready) {
    // Loading cannot be interrupted, and a world on disk is whole at every moment.
    spdlog::info("stopped while loading");
    std::_Exit(0);
  }
  if (ticking.wait_for(time_to_stop) != std::future_status::ready) {
    spdlog::error("a tick or the disk is stuck, so the server stops without it");
    std::_Exit(1);
  }
  return ticking.get() ? 0 : 1;
}

}  // namespace cairn::commands
