#include <spdlog/spdlog.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <thread>

#include "server/commands/commands.hpp"
#include "server/commands/timings.hpp"
#include "server/formats/scene_file.hpp"
#include "server/net/game_port.hpp"
#include "server/net/http_port.hpp"
#include "server/service.hpp"

namespace cairn::commands {
namespace {

using Clock = std::chrono::steady_clock;

/// The tick thread raises this when it fails, to wake the main thread.
constexpr int failure_signal = SIGUSR1;

struct Status {
  std::atomic<bool> ready = false, stopping = false;
};

server::HttpReply route(std::string_view path, const Status& status) {
  if (path == "/healthz") return {200, "ok\n"};
  if (path != "/readyz") return {404, "not found\n"};
  if (status.stopping) return {503, "stopping\n"};
  return status.ready ? server::HttpReply{200, "ready\n"} : server::HttpReply{503, "loading\n"};
}

void tick_until_stopped(const ServeOptions& options, server::Inbox& inbox, Status& status) {
  server::Service service(options.scene.empty() ? formats::demo_scene() : formats::load_scene(options.scene),
                          {.threads = options.threads}, options.tick_rate);
  if (const std::uint64_t ticks = service.simulation().settled_ticks(); ticks > 0) {
    spdlog::info("settled for {} ticks; the world is {}", ticks,
                 service.simulation().at_rest() ? "at rest" : "not at rest");
  }
  spdlog::info("ready: {} ticks a second on {} threads, with {} kernels", options.tick_rate, options.threads,
               service.simulation().settings().kernels->name);
  status.ready = true;

  const auto period = Clock::duration(std::chrono::seconds(1)) / options.tick_rate;
  Timings tick_ms;
  for (auto due = Clock::now(); !status.stopping; std::this_thread::sleep_until(due)) {
    const Stopwatch watch;
    service.tick(inbox);
    tick_ms.add(watch.milliseconds());
    // After a slow tick the world runs late. Catching up in a burst would only stall it again.
    due = std::max(due + period, Clock::now());
  }
  spdlog::info("stopped after {} ticks: p50 {:.2f} ms, p99 {:.2f} ms, max {:.2f} ms; {} bytes streamed",
               service.simulation().tick(), tick_ms.percentile(50), tick_ms.percentile(99), tick_ms.percentile(100),
               service.streamer().bytes_streamed());
}

}  // namespace

int serve(const ServeOptions& options) {
  // Blocked before any thread starts, so that only sigwait sees them.
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, failure_signal}) sigaddset(&signals, number);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  Status status;
  server::GamePort game(options.listen);
  const server::HttpPort http(options.http, [&](std::string_view path) { return route(path, status); });
  spdlog::info("game clients on {}, HTTP on {}", game.address().text(), http.address().text());

  std::future<void> ticking = std::async(std::launch::async, [&] {
    try {
      tick_until_stopped(options, game.inbox(), status);
    } catch (...) {
      kill(getpid(), failure_signal);
      throw;
    }
  });

  int received = 0;
  sigwait(&signals, &received);
  status.stopping = true;
  if (received != failure_signal && !status.ready) {
    // Loading cannot be interrupted, and has made nothing worth waiting for.
    spdlog::info("stopped while loading");
    std::_Exit(0);
  }
  ticking.get();
  return 0;
}

}  // namespace cairn::commands
