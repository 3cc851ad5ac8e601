// Oozes, the quantity and generated worlds, through the real program.
#include "formats/loaders.hpp"
#include "sim/engine/engine.hpp"
#include "tests/server/running.hpp"

namespace cairn::test {
namespace {

const std::string examples = CAIRN_SOURCE_DIR "/examples/";

sim::Box pillar_at(int x, int z, int reach = 0) { return {{x - reach, 0, z - reach}, {x + reach, 255, z + reach}}; }

void watch(Guest& guest, const v1::ClientMessage& subscription) {
  guest.client.send(subscription);
  guest.await([&] { return guest.client.in_sync(); });
}

TEST_F(Cairn, APlayerSpawnsAndSteersAnOozeThatNoOtherCanAndItIsSavedAndReplayed) {
  const std::string recording = folder.path("play.rec");
  Server server(
      {examples + "ooze.toml", "--data", data, "--record", recording, "--player-token", "a-long-enough-token"});
  auto owner = std::make_unique<Guest>(server.game, client::ClientOptions{.token = "a-long-enough-token"});
  Guest other(server.game, {.token = "a-long-enough-token"});
  other.watch_all();
  const sim::MaterialId body = other.client.material("ooze");
  const auto refusal = [](Guest& guest, const v1::ClientMessage& message) {
    return guest.ask(message).refusal().reason();
  };
  EXPECT_EQ(refusal(*owner, request::spawn_ooze({40, 5, 5}, body, 9)), v1::Refusal::REASON_FAILED);
  EXPECT_EQ(refusal(*owner, request::spawn_ooze({5, 5, 5}, sim::air, 9)), v1::Refusal::REASON_UNKNOWN_MATERIAL);
  EXPECT_EQ(refusal(*owner, request::spawn_ooze({5, 5, 5}, body, 4097)), v1::Refusal::REASON_OUT_OF_RANGE);
  EXPECT_EQ(refusal(*owner, request::steer_ooze(99, 1, 0)), v1::Refusal::REASON_FAILED);
  EXPECT_EQ(refusal(*owner, proto::make_request(sim::SetFocus{})), v1::Refusal::REASON_FORBIDDEN);

  const std::uint32_t id = owner->ask(request::spawn_ooze({5, 5, 5}, body, 30)).ack().ooze();
  EXPECT_EQ(id, 2U);
  for (const int z : {30, 36, 42}) EXPECT_TRUE(owner->ask(request::spawn_ooze({2, 5, z}, body, 1)).has_ack());
  EXPECT_EQ(refusal(*owner, request::spawn_ooze({9, 5, 42}, body, 1)), v1::Refusal::REASON_TOO_LARGE);
  EXPECT_EQ(refusal(other, request::steer_ooze(id, 1, 0)), v1::Refusal::REASON_FORBIDDEN);
  EXPECT_TRUE(owner->ask(request::steer_ooze(id, 1, 0)).has_ack());
  other.await(
      [&] { return other.client.last_tick().oozes_size() == 5 && other.client.last_tick().oozes(1).head().x() == 39; });
  EXPECT_EQ(other.client.last_tick().oozes(1).particles(), 30U);
  EXPECT_EQ(other.client.cells().at(proto::read_cell(other.client.last_tick().oozes(1).head()) - sim::up).level, 0);

  owner.reset();
  while (other.ask(request::ask_status()).status().clients() > 1) continue;
  EXPECT_TRUE(other.ask(request::dissolve_ooze(3)).has_ack());
  EXPECT_EQ(other.client.cells().mismatches(), 0U);
  EXPECT_EQ(server.stop(SIGTERM), 0);
  EXPECT_EQ(report_of({"replay", recording})["hash"], report_of({"info", data})["hash"]);
  EXPECT_EQ(report_of({"run", data, "--ticks", "0"})["oozes"].size(), 4U);
}

TEST_F(Cairn, TheQuantityAndTheAnalysisOfARuleTableAreStreamed) {
  const Server server({examples + "mood.toml"});
  Guest guest(server.game);
  EXPECT_TRUE(guest.client.welcome().value_or(v1::Welcome()).has_quantity());
  watch(guest, request::subscribe(guest.bounds(), true, false, true));
  guest.await([&] { return guest.client.quantity().at({40, 0, 48}).level > 0 && guest.client.in_sync(); });
  EXPECT_EQ(guest.client.quantity().at({48, 0, 48}).level, sim::whole_quantity >> 8);
  EXPECT_EQ(guest.client.stress().at({40, 0, 48}).material, 1);
  EXPECT_EQ(guest.ask(request::inspect({48, 0, 48})).cell().quantity(), 1);
  EXPECT_EQ(guest.client.quantity().mismatches(), 0U);
}

TEST_F(Cairn, AGeneratedWorldSurvivesEvictionAKillAndAReplay) {
  const std::string recording = folder.path("play.rec");
  const Words flags{examples + "endless.toml", "--data", data, "--memory-mib", "1", "--checkpoint-seconds", "0.05"};
  const sim::Engine untouched(formats::load_scene(examples + "endless.toml"));
  const std::array places{-524280, 0, 400000};
  {
    Server server(joined(flags, {"--record", recording}));
    Guest guest(server.game);
    for (const int x : places) {
      watch(guest, request::subscribe(pillar_at(x, 5, 16), true));
      EXPECT_EQ(guest.client.cells().chunk(chunk_of(sim::CellPos{x, 40, 5})).checksum(),
                untouched.world().chunk(chunk_of(sim::CellPos{x, 40, 5})).checksum());
      EXPECT_EQ(guest.client.stress().at({x, 1, 5}).material, 1);
      EXPECT_TRUE(guest.fill({{x, 1, 5}, {x + 1, 140, 6}}, "steel").has_ack());
      EXPECT_TRUE(guest.fill({{x + 3, 130, 3}, {x + 5, 132, 5}}, "water").has_ack());
      guest.await([&] {
        return guest.client.cells().at({x, 140, 5}).material != sim::air && guest.client.last_tick().at_rest();
      });
    }
    guest.await([&] { return std::filesystem::exists(data + "/evicted.sqlite"); });
    EXPECT_EQ(guest.ask(request::inspect({places[0], 140, 5})).cell().material(), guest.client.material("steel"));
    EXPECT_TRUE(guest.fill({{3, 200, 3}, {5, 202, 5}}, "sand").has_ack());
    EXPECT_EQ(guest.client.cells().mismatches() + guest.client.stress().mismatches(), 0U);
    server.stop(SIGKILL);
  }
  EXPECT_EQ(report_of({"replay", recording, "--threads", "3"})["diverged_at"], nullptr);
  const json resumed = report_of({"run", data, "--ticks", "3000", "--until-rest"});
  EXPECT_EQ(resumed["cells"]["steel"], 3 * 4 * 140);
  EXPECT_EQ(resumed["ledger"]["water"]["added"]["edits"], 3 * 27 * 255);
  EXPECT_EQ(resumed["ledger_balances"], true);
  const Server again(flags);
  Guest guest(again.game);
  watch(guest, request::subscribe(pillar_at(4, 4)));
  guest.await([&] { return guest.client.last_tick().at_rest(); });
  EXPECT_EQ(guest.client.cells().at({0, 140, 5}).material, guest.client.material("steel"));
  for (int y = 150; y < 256; ++y)
    EXPECT_EQ(guest.client.cells().at({4, y, 4}).material, sim::air) << "the sand hangs at " << y;
}

TEST_F(Cairn, OpensAWorldOfTerrainVersionOneWithItsOozeAndTimers) {
  std::filesystem::copy(CAIRN_SOURCE_DIR "/tests/fixtures/generated-1", data);
  const json facts = report_of({"info", data});
  EXPECT_EQ(facts["hash"], "20f8fe142a711a85");
  EXPECT_EQ(facts["cells"]["stone"], 114274);
  EXPECT_EQ(facts["cells"]["ooze"], 25);
  const json later = report_of({"run", data, "--ticks", "4950"});
  EXPECT_GT(later["cells"]["steel"], 0) << "its timers had begun";
  EXPECT_EQ(later["ledger_balances"], true);
}

TEST_F(Cairn, ABakeOfAGeneratedWorldPlaysOverItsTerrain) {
  const std::string bake = folder.path("fall.bake");
  const std::string fall = folder.write("fall.toml",
                                        "[world]\nsize = [100000, 128, 64]\n[terrain]\n[[edit]]\nbox = [[9000, 110, "
                                        "9], [9001, 111, 10]]\nmaterial = 'steel'");
  report_of({"run", fall, "--ticks", "500", "--until-rest", "--bake", bake});
  sim::Engine expected(formats::load_scene(fall));
  expected.run_to(500);
  const Server server({"--play", bake});
  Guest guest(server.game);
  watch(guest, request::subscribe(pillar_at(9000, 9, 40)));
  guest.await([&] { return guest.client.last_tick().at_rest() && guest.client.in_sync(); });
  pillar_at(9000, 9, 40).for_each_chunk([&](sim::ChunkPos pos) {
    EXPECT_EQ(guest.client.cells().chunk(pos).checksum(), expected.world().chunk(pos).checksum());
  });
  EXPECT_THAT(complaint_of({"export", fall, folder.path("all.vox")}, 2), HasSubstr("--box"));
  EXPECT_EQ(report_of({"generate", examples + "valley.toml"})["biomes"], json({"hhff", "flpd", "pfld"}));
}

TEST_F(Cairn, BeyondTheSimulationDistanceSandWaitsForAPlayerAndTheRecordingKnowsIt) {
  const std::string recording = folder.path("play.rec");
  Server server({folder.write("long.toml", "[world]\nsize = [1024, 32, 32]"), "--simulation-distance", "64", "--record",
                 recording});
  Guest guest(server.game);
  watch(guest, request::subscribe(pillar_at(16, 16)));
  guest.await_tick(guest.fill({{900, 30, 5}, {900, 30, 5}}, "sand").ack().tick() + 60);
  const sim::MaterialId sand = guest.client.material("sand");
  EXPECT_EQ(guest.ask(request::inspect({900, 30, 5})).cell().material(), sand);
  watch(guest, request::subscribe(pillar_at(880, 16, 30)));
  guest.await([&] { return guest.client.cells().at({900, 0, 5}).material == sand; });
  EXPECT_EQ(server.stop(SIGTERM), 0);
  EXPECT_EQ(report_of({"replay", recording})["verified"], true);
}

}  // namespace
}  // namespace cairn::test
