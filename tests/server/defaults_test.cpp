// What the real program does when it is told nothing, or nearly the right thing.
#include <random>

#include "server/store/state_folder.hpp"
#include "tests/server/running.hpp"

namespace cairn::test {
namespace {

namespace fs = std::filesystem;

class Defaults : public Cairn {
 protected:
  [[nodiscard]] std::set<fs::path> unnamed_worlds() const {
    return {fs::directory_iterator(folder.path("cairn/worlds")), {}};
  }

  Words own_state{"XDG_STATE_HOME=" + folder.path("")};
};

TEST_F(Defaults, WithoutDataAWorldIsKeptAndNamedAndTheLastFewStay) {
  const auto place_of = [](const Server& server) {
    const std::string rest = server.await_log("give --data ");
    return fs::path(rest.substr(0, rest.find(';')));
  };
  fs::path first;
  {
    Server killed({scene}, own_state);
    first = place_of(killed);
    ASSERT_TRUE(Guest(killed.game).fill({{9, 0, 9}, {9, 2, 9}}, "steel").has_ack());
  }
  EXPECT_EQ(report_of({"info", first})["cells"]["steel"], 3);
  Server({"--data", first}).await_log("ready");

  const Server still_running({scene}, own_state);
  std::vector<fs::path> later;
  for (std::size_t start = 0; start <= store::unnamed_worlds_kept; ++start) {
    const Server afresh({scene}, own_state);
    afresh.await_log("ready");
    later.push_back(place_of(afresh));
  }
  complaint_of(serving({folder.write("broken.toml", "world = 1")}), 2, own_state);
  std::set<fs::path> expected(later.begin() + 1, later.end());
  expected.insert({first, place_of(still_running)});
  EXPECT_EQ(unnamed_worlds(), expected);

  Server({scene, "--no-save"}, own_state).await_log("ready");
  EXPECT_EQ(unnamed_worlds(), expected);
  EXPECT_THAT(complaint_of(serving({}), 1, {"XDG_STATE_HOME=" + scene}), HasSubstr("--no-save"));
  complaint_of(serving({"--no-save", "--data", data}), 2);
}

TEST_F(Defaults, ANearMissOfASettingIsRefusedButNotWhatKubernetesInjects) {
  for (const auto& [given, meant] : {std::pair{"CAIRN_DATA_DIR", "CAIRN_DATA?"},
                                     {"CAIRN_TICKRATE", "CAIRN_TICK_RATE?"},
                                     {"CAIRN_HTTP_PORT", "CAIRN_HTTP?"},
                                     {"cairn_threads", "CAIRN_THREADS?"},
                                     {"CAIRN_MEMORY", "CAIRN_MEMORY_MIB?"},
                                     {"CAIRN_CONFIG_FILE", "CAIRN_CONFIG?"}}) {
    EXPECT_THAT(complaint_of(serving({}), 2, {std::string(given) + "=8"}),
                testing::AllOf(HasSubstr(given), HasSubstr(meant)));
  }
  const Server server(
      {scene}, {"CAIRN_SERVICE_HOST=10.0.0.1", "CAIRN_SERVICE_PORT=7420", "CAIRN_SERVICE_PORT_HTTP=7421",
                "CAIRN_PORT=tcp://10.0.0.1:7420", "CAIRN_PORT_7420_TCP_ADDR=10.0.0.1",
                "CAIRN_HTTP_PORT=tcp://10.0.0.2:7421", "CAIRN_HTTP_SERVICE_HOST=10.0.0.2", "CAIRN_FLAVOUR=mint"});
  server.await_log("ready");
  EXPECT_THAT(server.err(),
              testing::AllOf(HasSubstr("CAIRN_FLAVOUR is no setting"), testing::Not(HasSubstr("CAIRN_PORT"))));
}

TEST_F(Defaults, AdminSendsNoTokenToAnotherMachineInTheClear) {
  const Server server({scene, "--operator-token", "a-long-enough-token"});
  // It reaches this machine, but is not spelt as loopback is.
  const Words admin{"admin", "--connect", "0.0.0.0:" + std::to_string(server.game.port), "--token",
                    "a-long-enough-token"};
  EXPECT_THAT(complaint_of(joined(admin, {"status"}), 2), HasSubstr("in the clear"));
  complaint_of(joined(admin, {"--send-token-in-clear", "status"}), 0);
}

TEST_F(Defaults, HealthFindsAPortThatAFlagHasMoved) {
  const Words variables{"CAIRN_HTTP=127.0.0.1:" + std::to_string(Server({scene}).http_port)};
  complaint_of({"health"}, 1, variables);
  const Server server({scene}, variables);
  server.await_log("ready");
  complaint_of({"health", "--ready"}, 0, variables);
  complaint_of({"health", "--http", "127.0.0.1:" + std::to_string(server.http_port)}, 0);
  const Server another({scene}, variables);
  another.await_log("ready");
  EXPECT_THAT(complaint_of({"health"}, 1, variables), HasSubstr("--http"));
}

TEST_F(Defaults, AStuckTickIsNotHealthy) {
  scene = folder.write(
      "rock.toml", "world.size = [160, 160, 160]\nedit = [{ box = [[0, 0, 0], [159, 159, 159]], material = 'stone' }]");
  const Server server({scene, "--no-save", "--stuck-seconds", "0.05", "--threads", "1"});
  Guest guest(server.game);
  guest.client.send(request::explode({80, 80, 80}, 64, 1'000'000));
  guest.loop.run_for(20ms);
  EXPECT_TRUE(server.await_page("/healthz", "stuck"));
}

TEST_F(Defaults, ProtobufsComplaintsAreJsonAndFew) {
  Server server({scene, "--log-format", "json"});
  for (int i = 0; i < 30; ++i) round_trip(server.game.port, "\x08\x12\x06\x08\x01\x12\x02\xff\xfe");
  ASSERT_EQ(server.stop(SIGTERM), 0);
  std::istringstream lines(server.err());
  int complaints = 0;
  for (std::string line; std::getline(lines, line);)
    complaints += json::parse(line)["message"].get<std::string>().starts_with("Protobuf") ? 1 : 0;
  EXPECT_THAT(complaints, testing::AllOf(testing::Ge(1), testing::Lt(30)));
}

TEST_F(Defaults, EveryAddressOfIpv6TakesIpv4Too) {
  const Program server(
      {"serve", scene, "--listen", "[::]:0", "--http", "127.0.0.1:0", "--player-token", "a-long-enough-token"});
  const auto port = static_cast<std::uint16_t>(std::stoi(server.await_log("clients on [::]:")));
  EXPECT_EQ(Guest({.port = port}).goodbye.reason(), v1::Goodbye::REASON_BAD_TOKEN);
  server.await_log("closing 127.0.0.1:");
}

TEST_F(Defaults, ARecordingKeepsLittleOfWhatIsRefusedAndEndsAtItsCap) {
  const std::string file = folder.path("play.rec");
  scene = folder.write("box.toml", "world = { size = [64, 64, 64], collapse = false }");
  Server server({scene, "--record", file, "--max-recording-mib", "1"});
  Guest guest(server.game);
  std::mt19937 random(1);
  const auto noise = [&](int reach) {
    std::vector<sim::Placement> cells(16384);
    const auto any = [&] { return static_cast<int>(random() % reach); };
    for (sim::Placement& cell : cells) cell = {{any(), any(), any()}, sim::air, static_cast<std::uint8_t>(random())};
    return request::set(cells);
  };
  for (int i = 0; i < 12; ++i) ASSERT_TRUE(guest.ask(noise(1'000'000)).has_refusal());
  const std::size_t at_start = fs::file_size(file);
  guest.await([&] { return guest.ask(request::ping()).has_pong() && fs::file_size(file) > at_start; });
  EXPECT_LT(fs::file_size(file), 20'000U);

  for (int i = 0; i < 14; ++i) ASSERT_TRUE(guest.ask(noise(64)).has_ack());
  guest.await(
      [&] { return guest.ask(noise(64)).has_ack() && server.err().find("max-recording-mib") != std::string::npos; });
  EXPECT_TRUE(guest.fill({}, "stone").has_ack());
  EXPECT_EQ(report_of({"replay", file})["ending"], "complete");
}

TEST_F(Defaults, AJournalThatWouldExhaustMemoryOpensWithAllItsEdits) {
  scene = folder.write("endless.toml", "world.size = [1000000, 64, 1000]\n[terrain]");
  sim::Place steel;
  {
    Server server({scene, "--data", data});
    const sim::MaterialId id = Guest(server.game).client.material("steel");
    for (int i = 0; i < 100; ++i) steel.cells.push_back({{9999 * i, 2, 500}, id});
    ASSERT_EQ(server.stop(SIGTERM), 0);
  }
  {
    formats::WorldFile file(fs::path(data) / formats::WorldFile::name, formats::WorldFile::Access::write);
    std::array<disk::v1::JournalEntry, 2> entries;
    for (std::uint64_t tick = file.checkpoint().progress().tick(); disk::v1::JournalEntry & entry : entries)
      entry.set_tick(tick += 1000);
    *entries[0].add_edits() = proto::make_request(steel);
    *entries[1].add_edits() = request::fill({steel.cells[0].pos, steel.cells[0].pos}, sim::air);
    file.append(entries);
  }
  const std::string copy = folder.path("copy");
  complaint_of({"backup", data, copy, "--piecemeal"}, 0);
  Server server({"--data", data, "--memory-mib", "16"});
  server.await_log("ready");
  EXPECT_THAT(server.err(), HasSubstr("would not fit in memory"));
  ASSERT_EQ(server.stop(SIGTERM), 0);
  for (const std::string& world : {data, copy}) {
    const json facts = report_of({"info", world});
    EXPECT_EQ(facts["cells"]["steel"], 99);
    EXPECT_EQ(facts["journalled_edits"], 0);
    EXPECT_GE(facts["tick"], 2000);
  }
}

}  // namespace
}  // namespace cairn::test
