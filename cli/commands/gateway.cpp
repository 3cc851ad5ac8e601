#include "server/gateway/gateway.hpp"

#include <spdlog/spdlog.h>
#include <unistd.h>

#include <future>

#include "cli/commands/front.hpp"
#include "formats/input_error.hpp"
#include "formats/text/text.hpp"
#include "server/nats/broker.hpp"

namespace cairn::commands {
namespace {

std::string name_of_gateway(const client::Address& game) {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return client::Address{formats::printable(host.data()), game.port}.text();
}

void work_until_stopped(server::Gateway& gateway, server::Readiness& readiness) {
  for (; !readiness.stopping; gateway.wait()) {
    gateway.work(server::Clock::now());
    readiness.last_beat = server::Clock::now();
    readiness.hindrance = !gateway.is_linked()        ? "not linked to a world"
                          : !gateway.is_world_ready() ? "the world is not ready"
                                                      : nullptr;
  }
  gateway.close(server::Clock::now());
}

}  // namespace

int gateway(const ServeOptions& options) {
  const sigset_t signals = start_process(options);
  if (options.link.urls.empty()) throw formats::InputError("a gateway needs --nats and --world");
  server::Readiness readiness{.loaded = true,
                              .hindrance = "not linked to a world",
                              .patience = std::chrono::duration<double>(options.stuck_seconds)};
  server::Metrics metrics(server::Metrics::Of::gateway);
  server::LinkMetrics link_metrics(metrics);
  Front front(options, metrics, readiness);
  const std::string name = name_of_gateway(front.game.address());
  server::Broker broker(options.link, "cairn gateway " + name, link_metrics);
  server::Gateway gateway({options.link, name, options.threads, static_cast<std::size_t>(options.memory_mib) << 20},
                          broker, front.lobby, link_metrics);
  const server::Broker::Delivery delivery(broker, std::bind_front(&server::Gateway::hear, &gateway));
  spdlog::info("this is the gateway {} of the world {}", name, options.link.world);

  std::future<void> working = std::async(std::launch::async, [&] {
    const std::unique_ptr<void, void (*)(void*)> wake_main(&front, [](void*) { kill(getpid(), ended_signal); });
    work_until_stopped(gateway, readiness);
  });
  int received = 0;
  sigwait(&signals, &received);
  readiness.stopping = true;
  working.get();
  front.close();
  return 0;
}

}  // namespace cairn::commands
