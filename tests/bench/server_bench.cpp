// Times joining, saving and loading at two sizes, and measures the serial share of a tick that is hashed and streamed.
#include <unistd.h>

#include <cstdio>

#include "client/requests.hpp"
#include "formats/world/recovery.hpp"
#include "formats/world/world_folder.hpp"
#include "server/service/service.hpp"
#include "tests/bench/sharing_meter.hpp"
#include "tests/bench/workloads.hpp"

namespace {

using namespace cairn;

/// A client that reads all that it is sent, at once.
struct Sink : server::Peer {
  void send(std::vector<server::Frame>, std::vector<server::Frame> frames) override {
    if (!frames.empty()) last_count = frames.size();
  }
  [[nodiscard]] std::size_t unsent_bytes() const override { return 0; }
  [[nodiscard]] bool closed() const override { return false; }
  void dismiss(v1::Goodbye::Reason, std::string) override {}

  std::size_t last_count = 0;
};

/// A service on one thread, with no sockets.
struct Rig {
  explicit Rig(const sim::Scene& scene) : source(std::make_unique<sim::Engine>(scene)) {}

  std::shared_ptr<Sink> join(const sim::Box& region, bool reads_compact = false) {
    auto sink = std::make_shared<Sink>();
    sink->role = v1::ROLE_VIEWER;
    sink->reads_compact_deltas = reads_compact;
    v1::ClientMessage hello;
    hello.mutable_hello();
    inbox.push({sink, hello});
    inbox.push({sink, client::request::subscribe(region)});
    return sink;
  }

  server::LiveSource source;
  server::Metrics metrics;
  server::TickMeter meter{metrics, 20};
  server::Inbox inbox;
  server::Service service{source, {20, {}, metrics, meter}};
};

struct Costs {
  double join = 0, save = 0, load = 0;
};

/// Of terrain that is 512 x 128 x 512 at a scale of 1.
Costs measure_storage(int scale) {
  sim::Scene scene{.bounds = {{}, {512 * scale - 1, 127, 511}}};
  scene.terrain = {.seed = 1, .ground = 56};
  Rig rig(scene);
  sim::Engine& simulation = *rig.source.simulation();
  while (!simulation.at_rest()) simulation.step();
  Costs costs;

  const Stopwatch joining;
  const std::shared_ptr<Sink> sink = rig.join(scene.bounds);
  while (sink->last_count != 1) rig.service.tick(rig.inbox);  // Until a tick's marker comes alone.
  costs.join = joining.seconds();

  const auto path = std::filesystem::temp_directory_path() / ("cairn-bench-" + std::to_string(getpid()));
  const formats::WorldFolder folder(path);
  const Stopwatch saving;
  formats::Draft(folder).save(simulation);
  costs.save = saving.seconds();

  const Stopwatch loading;
  const formats::Recovered loaded = formats::recover(*formats::open_world(path), {});
  costs.load = loading.seconds();
  remove_all(path);
  if (loaded.simulation->hash() != simulation.hash()) throw std::runtime_error("the world that was loaded differs");
  return costs;
}

constexpr int clients = 100, warm_up = 3, ticks = 30;

void seat_clients(Rig& rig, bool reads_compact) {
  const sim::Box& bounds = rig.source.world().bounds();
  for (int i = 0; i < clients; ++i) {
    const sim::CellPos middle{bounds.high.x * (i % 10) / 9, 0, bounds.high.z * (i / 10) / 9};
    rig.join(sim::Box::around(middle, 64).clipped(bounds), reads_compact);
  }
  for (int tick = 0; tick < warm_up; ++tick) rig.service.tick(rig.inbox);
}

double seconds_to_serve(Rig& rig, int count) {
  const Stopwatch serving;
  for (; count > 0; --count) {
    rig.service.tick(rig.inbox);
    rig.source.simulation()->hash();
  }
  return serving.seconds();
}

/// In a run of its own, since a server that takes itself to have many threads spends more on compact deltas.
double serial_share(const bench::Workload& workload, bool reads_compact) {
  Rig rig(workload.make(1));
  seat_clients(rig, reads_compact);
  const bench::SharingMeter meter(rig.source.workers());
  return meter.serial_share(seconds_to_serve(rig, ticks));
}

void measure_serving(const bench::Workload& workload, bool reads_compact) {
  constexpr int ticks_per_turn = 10;
  const double serial = serial_share(workload, reads_compact);
  Rig rig(workload.make(1));
  seat_clients(rig, reads_compact);
  // By turns with the same world alone, so that both meet the same noise.
  sim::Engine alone(workload.make(1));
  alone.run_to(warm_up);
  double served = 0, bare = 0;
  for (int tick = 0; tick < ticks; tick += ticks_per_turn) {
    served += seconds_to_serve(rig, ticks_per_turn);
    const Stopwatch running;
    alone.run_to(rig.source.tick());
    bare += running.seconds();
  }
  std::printf(
      "%s, hashed and streamed to %d clients of %s deltas: %.1f ms a tick, %.1f times the bare tick, %.1f%% serial\n",
      std::string(workload.name).c_str(), clients, reads_compact ? "compact" : "plain", 1000 * served / ticks,
      served / bare, 100 * serial);
  std::fflush(stdout);
}

}  // namespace

int main() try {
  constexpr int large = 10;
  for (const char* name : {"storm", "drips"}) {
    for (const bool reads_compact : {false, true}) measure_serving(bench::workload(name), reads_compact);
  }
  const Costs small = measure_storage(1), wide = measure_storage(large);
  std::puts("\n| Work | 34 million cells, s | 336 million, s | Cost / work at 10x |\n|---|---|---|---|");
  for (const auto& [name, part] : {std::pair{"join", &Costs::join}, {"save", &Costs::save}, {"load", &Costs::load}}) {
    std::printf("| %s | %.2f | %.2f | %.2f |\n", name, small.*part, wide.*part, wide.*part / (small.*part) / large);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
