// Settings, metrics, logs, orders and platforms, with the real program.
#include <poll.h>

#include <mutex>
#include <thread>

#include "server/platform/agones.hpp"
#include "server/platform/cgroups.hpp"
#include "tests/server/running.hpp"

namespace cairn::test {
namespace {

constexpr std::string_view flood = R"(
  world.size = [128, 64, 128]
  edit = [{ box = [[0, 0, 0], [127, 0, 127]], material = "drain" },
          { box = [[8, 60, 8], [60, 60, 8]], material = "spring" },
          { box = [[70, 60, 70], [70, 60, 120]], material = "spring" }])";

/// It takes far longer to load than any test waits.
constexpr std::string_view endless = R"(
  world = { size = [256, 64, 256], settle = 100000 }
  edit = [{ box = [[0, 60, 0], [255, 60, 255]], material = "spring" }, { box = [[0, 0, 0], [255, 0, 255]], material = "drain" }])";

double metric(const Server& server, const std::string& name) {
  const std::string page = server.get("/metrics");
  const std::size_t at = page.find("\n" + name + " ");
  return at == std::string::npos ? NAN : std::stod(page.substr(at + name.size() + 2));
}

/// Stands in for the Agones sidecar. It refuses connections until it is started.
class Sidecar {
 public:
  Sidecar() {
    socklen_t size = sizeof address_;
    EXPECT_EQ(bind(socket_, reinterpret_cast<sockaddr*>(&address_), size), 0);
    getsockname(socket_, reinterpret_cast<sockaddr*>(&address_), &size);
  }
  ~Sidecar() {
    thread_ = {};
    close(socket_);
  }

  [[nodiscard]] int port() const { return ntohs(address_.sin_port); }
  void start() {
    listen(socket_, 8);
    thread_ = std::jthread([this](const std::stop_token& stop) {
      for (pollfd waiting{socket_, POLLIN, 0}; !stop.stop_requested();) {
        if (poll(&waiting, 1, 20) > 0) answer(accept(socket_, nullptr, nullptr));
      }
    });
  }
  std::vector<std::string> calls() {
    const std::scoped_lock lock(mutex_);
    return calls_;
  }

 private:
  void answer(int caller) {
    std::string request;
    for (char c = 0; !request.ends_with("\r\n\r\n{}") && read(caller, &c, 1) == 1;) request += c;
    EXPECT_THAT(request, HasSubstr("Content-Type: application/json"));
    const std::scoped_lock lock(mutex_);
    calls_.push_back(request.substr(0, request.find(" HTTP")));
    const bool stumbles = calls_.back() == "POST /ready" && std::ranges::count(calls_, calls_.back()) == 1;
    const std::string reply =
        std::string("HTTP/1.1 ") + (stumbles ? "503 No" : "200 OK") + "\r\nContent-Length: 2\r\n\r\n{}";
    send(caller, reply.data(), reply.size(), MSG_NOSIGNAL);
    close(caller);
  }

  int socket_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in address_{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
  std::mutex mutex_;
  std::vector<std::string> calls_;
  std::jthread thread_;
};

using Operations = Cairn;

TEST_F(Operations, AFlagBeatsAVariableAndThatBeatsTheFile) {
  const std::string config =
      folder.write("cairn.toml",
                   "\xEF\xBB\xBFscene = 'hut.toml'\r\ndata = 'world'\r\ntick-rate = 7\r\n"
                   "idle_seconds = 70\r\nchunks-per-region = 700\r\nallow-origin = []\r\nloop = false");
  const Server server({"--tick-rate", "90"}, {"CAIRN_CONFIG=" + config, "CAIRN_TICK_RATE=8", "CAIRN_IDLE_SECONDS=80",
                                              "CAIRN_CHUNKS_PER_REGION=", "CAIRN_PORT=tcp://kubernetes"});
  const Guest guest(server.game);
  const v1::Welcome& welcome = guest.client.welcome().value();
  EXPECT_EQ(welcome.ticks_per_second(), 90U);
  EXPECT_EQ(welcome.limits().idle_seconds(), 80U);
  EXPECT_EQ(welcome.limits().chunks_per_region(), 700U);
  EXPECT_EQ(report_of({"info", data})["bounds"][1][0], 63);
}

TEST_F(Operations, ABadSettingIsNamedWithItsSource) {
  const auto with_file = [&](const std::string& text) {
    return complaint_of(serving({"--config", folder.write("c.toml", text)}), 2);
  };
  EXPECT_THAT(with_file("\nthraeds = 2"), testing::AllOf(HasSubstr("c.toml:2"), HasSubstr("'threads'")));
  EXPECT_THAT(with_file("threads = 0"), HasSubstr("c.toml:1: --threads: must be a number from 1"));
  EXPECT_THAT(with_file("version = 2"), HasSubstr("version 1"));
  EXPECT_THAT(complaint_of(serving({}), 2, {"CAIRN_MAX_CLIENTS=many"}), HasSubstr("CAIRN_MAX_CLIENTS"));
  EXPECT_THAT(complaint_of(serving({}), 2, {"CAIRN_NO_AUTH=perhaps"}), HasSubstr("CAIRN_NO_AUTH"));
  EXPECT_THAT(complaint_of(serving({"--data", ""}), 2), HasSubstr("empty"));
}

TEST_F(Operations, TheReferencePageHasEverySetting) {
  Program help({"serve", "--help"});
  ASSERT_EQ(help.wait(), 0);
  const std::string page = (std::ostringstream() << std::ifstream(CAIRN_SOURCE_DIR "/docs/settings.md").rdbuf()).str();
  std::istringstream lines(help.out());
  int flags = 0;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("  --")) continue;
    ++flags;
    EXPECT_NE(page.find(line.substr(4, line.find(' ', 4) - 4)), std::string::npos) << line;
  }
  EXPECT_GT(flags, 30);
}

TEST_F(Operations, MetricsFollowWhatHappens) {
  const Server server({folder.write("flood.toml", flood), "--data", data, "--threads", "3"});
  Guest guest(server.game);
  guest.watch_all();
  guest.fill({{100, 1, 9}, {100, 9, 9}}, "stone");
  guest.fill({{-1, 0, 0}, {}}, "stone");
  guest.ask(request::admin(v1::Admin::ACTION_SAVE));
  guest.await([&] { return metric(server, "cairn_awake_chunks") > 0; });
  for (const auto& [name, value] : std::map<std::string, double>{{"cairn_clients", 1},
                                                                 {"cairn_threads", 3},
                                                                 {"cairn_ready", 1},
                                                                 {"cairn_edits_total", 1},
                                                                 {"cairn_checkpoint_seconds_count", 1},
                                                                 {R"(cairn_refusals_total{reason="outside_world"})", 1},
                                                                 {R"(cairn_refusals_total{reason="busy"})", 0}}) {
    EXPECT_EQ(metric(server, name), value) << name;
  }
  for (const char* name :
       {"cairn_tick_seconds_sum", R"(cairn_phase_seconds_sum{phase="flow"})", "cairn_stress_stacks_total",
        "cairn_sent_bytes_total", "cairn_received_bytes_total", "cairn_journal_write_seconds_count",
        R"(cairn_stream_bytes_total{kind="delta"})", "process_resident_memory_bytes"}) {
    EXPECT_GT(metric(server, name), 0) << name;
  }
}

TEST_F(Operations, JsonLogsNameThePhaseOfAnOverrunOnceInAWhile) {
  scene = folder.write("a \"quoted\"\nname.toml", "world.size = [256, 64, 256]");
  Server server({scene, "--log-format", "JSON", "--tick-rate", "1000", "--data", folder.path("a\"\n\xff")});
  Guest guest(server.game);
  for (const char* material : {"stone", "air", "sand"}) guest.fill(guest.bounds(), material);
  EXPECT_GE(metric(server, "cairn_tick_overruns_total"), 2);
  ASSERT_EQ(server.stop(SIGTERM), 0);
  std::istringstream lines(server.err());
  int warnings = 0;
  for (std::string line; std::getline(lines, line);) {
    warnings += json::parse(line)["message"].get<std::string>().find("in the phase '") != std::string::npos ? 1 : 0;
  }
  EXPECT_THAT(warnings, testing::AnyOf(1, 2));
  EXPECT_EQ(json::parse(complaint_of(serving({"--log-format", "json", "--loop"}), 2))["level"], "error");
}

TEST_F(Operations, AdminPausesStepsSavesRecordsAndKicks) {
  const Server server({scene, "--data", data});
  const auto admin = [&](const Words& order) {
    return report_of(joined({"admin", "--connect", server.game.text()}, order));
  };
  Guest player(server.game);
  player.watch_all();
  const int paused_at = admin({"pause"})["tick"];
  const std::uint64_t waiting =
      player.client.send(request::fill({{9, 9, 9}, {9, 9, 9}}, player.client.material("sand")));
  player.ask(request::ping());
  admin({"record", "start", "evening.rec"});
  EXPECT_EQ(admin({"step", "5"})["tick"], paused_at + 5);
  EXPECT_EQ(player.reply_to(waiting).ack().tick(), paused_at + 1);
  const json status = admin({"status"});
  EXPECT_EQ(status["paused"], true);
  EXPECT_EQ(status["recording"], data + "/recordings/evening.rec");
  admin({"record", "stop"});
  admin({"save"});
  const json saved = report_of({"info", data});
  EXPECT_EQ(saved["checkpoint_tick"], paused_at + 5);
  EXPECT_EQ(report_of({"replay", status["recording"]})["hash"], saved["hash"]);
  EXPECT_THAT(complaint_of({"admin", "--connect", server.game.text(), "record", "start", "../out"}, 1),
              HasSubstr("a name is"));

  admin({"resume"});
  player.await_tick(paused_at + 10);
  const json first = admin({"clients"})["clients"][0];
  EXPECT_EQ(first["edits"], 1);
  admin({"kick", first["id"].dump()});
  player.await([&] { return player.client.closed().has_value(); });
  EXPECT_EQ(player.goodbye.reason(), v1::Goodbye::REASON_KICKED);
}

TEST_F(Operations, AWorldCanWaitForItsFirstClient) {
  const Server server({scene, "--wait-for-client"});
  ASSERT_TRUE(server.await_page("/readyz", " 200 "));
  std::this_thread::sleep_for(50ms);
  Guest first(server.game);
  EXPECT_EQ(first.client.welcome().value().tick(), 0U);
  first.await_tick(5);
}

TEST_F(Operations, ASlowStartIsLiveButNotReadyAndStopsCleanly) {
  Server server({folder.write("endless.toml", endless), "--data", data});
  const Words local{"CAIRN_HTTP=127.0.0.1:" + std::to_string(server.http_port)};
  complaint_of({"health"}, 0, local);
  complaint_of({"health", "--ready"}, 1, local);
  EXPECT_THAT(server.get("/readyz"), HasSubstr("loading"));
  EXPECT_EQ(server.stop(SIGTERM), 0);
  EXPECT_TRUE(Guest(Server({scene, "--data", data}).game).client.welcome());
}

TEST_F(Operations, ReadersThatStopAreCappedAndDroppedWhileOthersPlayOn) {
  const Server server(
      {folder.write("flood.toml", flood), "--client-buffer-kib", "16", "--idle-seconds", "2", "--tick-rate", "1000"});
  Guest stalled(server.game), other(server.game);
  stalled.watch_all();
  stalled.client.throttle(0);
  const std::string dropped = R"(cairn_goodbyes_total{reason="too_slow"})";
  // It must go on pinging while a fill waits for its turn, or it would be dropped as idle.
  const std::jthread pinger([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(10ms)) stalled.loop.run_for(10ms);
  });
  const auto deadline = std::chrono::steady_clock::now() + 120s;
  for (int round = 0; std::chrono::steady_clock::now() < deadline && metric(server, dropped) == 0; ++round) {
    std::this_thread::sleep_for(20ms);
    ASSERT_TRUE(other.fill({{90, 9, 9}, {120, 40, 60}}, round % 2 == 0 ? "water" : "oil").has_ack());
    ASSERT_LT(metric(server, "cairn_unsent_bytes"), 100'000);
  }
  EXPECT_EQ(metric(server, dropped), 1);
}

TEST_F(Operations, AClientThatRejoinsDuringAFloodKeepsWhatItHad) {
  const Server server({folder.write("flood.toml", flood)});
  auto guest = std::make_unique<Guest>(server.game);
  guest->await_tick(60);
  guest->watch_all();
  const int at_first = guest->snapshots;
  for (int visit = 0; visit < 5; ++visit) {
    auto again = std::make_unique<Guest>(server.game);
    again->client.inherit(guest->client);
    guest = std::move(again);
    guest->watch_all();
    EXPECT_LT(guest->snapshots, at_first);
    guest->await_tick(guest->client.last_tick().tick() + 10);
    EXPECT_EQ(guest->client.cells().mismatches(), 0U);
    EXPECT_EQ(guest->client.cells().at({127, 0, 0}).material, guest->client.material("drain"));
  }
}

TEST_F(Operations, AgonesHearsOfHealthReadinessAndTheEndOfAMatch) {
  Sidecar sidecar;
  Server server({scene, "--stop-when-empty", "0.1"}, {"AGONES_SDK_HTTP_PORT=" + std::to_string(sidecar.port())});
  server.await_log("will be tried again");
  sidecar.start();
  server.await_log("told Agones");
  Guest(server.game).watch_all();
  EXPECT_EQ(server.wait(), 0);
  const std::vector<std::string> calls = sidecar.calls();
  EXPECT_GE(std::ranges::count(calls, "POST /health"), 1);
  EXPECT_EQ(std::ranges::count(calls, "POST /ready"), 2);
  EXPECT_EQ(calls.back(), "POST /shutdown");
}

TEST_F(Operations, AgonesHearsOfAStopDuringLoading) {
  Sidecar sidecar;
  sidecar.start();
  Server server({folder.write("endless.toml", endless)}, {"AGONES_SDK_HTTP_PORT=" + std::to_string(sidecar.port())});
  EXPECT_EQ(server.stop(SIGTERM), 0);
  EXPECT_THAT(sidecar.calls(), testing::Contains("POST /shutdown"));
}

TEST(Agones, HearsNothingOfHealthWhileTheTickIsStuck) {
  Sidecar sidecar;
  sidecar.start();
  std::atomic<int> asked = 0;
  server::Agones agones(
      {.port = static_cast<std::uint16_t>(sidecar.port())}, [&] { return ++asked < 0; }, [] { return false; });
  while (asked < 2) std::this_thread::sleep_for(10ms);
  EXPECT_TRUE(sidecar.calls().empty());
}

/// The part of a file system that says what a process's cgroups allow.
struct Cgroups : Folder {
  Cgroups(const std::string& groups, const std::map<std::string, std::string>& files) {
    const auto put = [&](const std::filesystem::path& name, const std::string& text) {
      std::filesystem::create_directories(path(name.parent_path()));
      write(name, text);
    };
    put("proc/self/cgroup", groups);
    for (const auto& [name, text] : files) put("sys/fs/cgroup/" + name, text);
  }
};

TEST(MemoryLimit, AQuarterOfItIsForTheWorld) {
  EXPECT_EQ(
      server::usual_memory_mib(
          Cgroups("0::/pod/box\n", {{"pod/memory.max", "2147483648\n"}, {"pod/box/memory.max", "max\n"}}).path("")),
      512);
  EXPECT_EQ(
      server::usual_memory_mib(Cgroups("7:memory:/a\n", {{"memory/a/memory.limit_in_bytes", "268435456"}}).path("")),
      64);
  EXPECT_EQ(server::usual_memory_mib(Cgroups("0::/\n", {{"memory.max", "max\n"}}).path("")),
            server::usual_memory_mib(Folder().path("")));
}

TEST(CpuQuota, FollowsTheTightestGroupOfEitherVersion) {
  const auto quota = [](const std::string& groups, const std::map<std::string, std::string>& files) {
    return server::cpu_quota(Cgroups(groups, files).path("")).value_or(0);
  };
  EXPECT_EQ(quota("0::/\n", {{"cpu.max", "200000 100000\n"}}), 2);
  EXPECT_EQ(quota("0::/\n", {{"cpu.max", "25000 100000\n"}}), 1);
  EXPECT_EQ(quota("0::/\n", {{"cpu.max", "max 100000\n"}}), 0);
  EXPECT_EQ(quota("0::/pod/box\n", {{"pod/cpu.max", "250000 100000"}, {"pod/box/cpu.max", "max 100000"}}), 3);
  EXPECT_EQ(quota("5:cpuset:/x\n4:cpu,cpuacct:/docker/a\n",
                  {{"cpu/cpu.cfs_quota_us", "200000"}, {"cpu/cpu.cfs_period_us", "50000"}}),
            4);
  EXPECT_EQ(quota("4:cpu:/\n", {{"cpu/cpu.cfs_quota_us", "-1"}, {"cpu/cpu.cfs_period_us", "100000"}}), 0);
}

}  // namespace
}  // namespace cairn::test
