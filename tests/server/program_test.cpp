#include "formats/loaders.hpp"
#include "proto/framing.hpp"
#include "sim/engine/engine.hpp"
#include "tests/server/running.hpp"

namespace cairn::test {
namespace {

TEST_F(Cairn, RunReportsAndDumps) {
  Program run({"run", scene, "--ticks", "5000", "--until-rest", "--json", "--dump", folder.path("cells.csv")});
  ASSERT_EQ(run.wait(), 0) << run.err();
  const json report = json::parse(run.out());
  EXPECT_EQ(report["volume"]["water"], 4 * 255);
  EXPECT_EQ(report["cells"]["wood"], 9 * 9 * 6 - 7 * 7 * 5);
  EXPECT_EQ(report["at_rest"], true);
  EXPECT_LT(report["ticks"], 5000);
  EXPECT_THAT(folder.read("cells.csv"), HasSubstr("\n32,5,32,wood,,4,"));

  Program plain({"run", scene, "--ticks", "5000", "--threads", "3", "--simd", "scalar"});
  ASSERT_EQ(plain.wait(), 0);
  EXPECT_THAT(plain.out(), HasSubstr(report["hash"].get<std::string>()));
}

TEST_F(Cairn, BadUsageAndInputExitWithTwoAndSayWhy) {
  const std::string typo = folder.write("typo.toml", "[world]\nsize = [8, 8, 8]\nsede = 1\n");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{}, "serve"},
      {{"run", typo, "--ticks", "1"}, "sede"},
      {{"run", scene, "--ticks", "-1"}, "--ticks"},
      {{"run", scene, "--ticks", "1", "--simd", "fast"}, "scalar"},
      {{"run", scene, "--ticks", "1", "--dump", scene}, "overwrite"},
      {{"serve", typo, "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"}, "typo.toml"},
      {{"serve", "--listen", "127.0.0.1:65536"}, "65535"}};
  for (const auto& [arguments, cause] : cases) {
    Program program(arguments);
    EXPECT_EQ(program.wait(), 2) << cause;
    EXPECT_THAT(program.err(), HasSubstr(cause));
    EXPECT_EQ(program.out(), "");
  }
}

TEST_F(Cairn, CheckFailsOnlyWhatWouldFall) {
  EXPECT_EQ(Program({"check", scene}).wait(), 0);
  const std::string cloud = "[[edit]]\nbox = [[9, 9, 9], [10, 9, 9]]\nmaterial = \"stone\"\n";
  Program check({"check", folder.write("cloud.toml", std::string(hut) + cloud)});
  EXPECT_EQ(check.wait(), 1);
  EXPECT_EQ(check.out(), "floating  2 blocks in [[9,9,9],[10,9,9]]\n");
}

TEST_F(Cairn, ALateJoinerEndsWithTheWorldThatTheAcknowledgedEditsGive) {
  Server server({scene});
  sim::Scene expected = formats::load_scene(scene);
  const sim::Box bounds = expected.bounds;
  std::uint64_t acked_at = 0;
  client::Client player(loop, server.game, [&](const v1::ServerMessage& message) {
    if (message.has_ack()) acked_at = message.ack().tick();
  });
  const auto edit = [&](const v1::ClientMessage& message, const sim::Edit& same) {
    acked_at = 0;
    player.send(message);
    ASSERT_TRUE(loop.run_until([&] { return acked_at != 0; }, 30s));
    expected.edits.push_back({acked_at, same});
  };
  const sim::Box pool{{40, 8, 20}, {50, 14, 40}};
  const sim::Box roof{{28, 5, 28}, {36, 5, 36}};
  const sim::Box walls{{28, 0, 28}, {36, 1, 36}};
  const sim::MaterialId water = expected.materials.id("water");
  edit(request::fill(pool, water), sim::Fill{pool, water});
  edit(request::ignite(roof), sim::Ignite{roof});
  client::Client joiner(loop, server.game);
  joiner.send(request::subscribe(bounds, false, true));
  edit(request::fill(walls, sim::air), sim::Fill{walls});
  ASSERT_TRUE(loop.run_until([&] { return joiner.in_sync() && joiner.last_tick().tick() > acked_at + 60; }, 30s));

  sim::Engine replay(std::move(expected));
  while (replay.tick() < joiner.last_tick().tick()) replay.step();
  bounds.for_each_cell([&](sim::CellPos pos) {
    sim::Cell cell = replay.world().at(pos);
    ASSERT_EQ(joiner.temperature(pos), replay.world().materials().degrees(std::exchange(cell.heat, 0)));
    cell.level = cell.level_or_state();
    ASSERT_TRUE(joiner.cells().at(pos) == cell);
  });

  EXPECT_EQ(server.stop(SIGINT), 0);
  ASSERT_TRUE(loop.run_until([&] { return joiner.closed().has_value(); }, 30s));
  EXPECT_THAT(*joiner.closed(), HasSubstr("shutting down"));
}

TEST_F(Cairn, AnOperatorChangesTheWindOfARunningWorld) {
  const Server server({scene});
  client::Client player(loop, server.game);
  EXPECT_EQ(Program({"admin", "wind", "-.5", "1", "--connect", server.game.text()}).wait(), 0);
  ASSERT_TRUE(loop.run_until([&] { return player.last_tick().has_wind(); }, 30s));
  EXPECT_EQ(player.last_tick().wind().x(), -0.5);
  EXPECT_EQ(player.last_tick().wind().z(), 1);
  EXPECT_EQ(Program({"admin", "wind", "2", "0", "--connect", server.game.text()}).wait(), 2);
}

TEST_F(Cairn, RunSaysWhereMatterWentAndWhatKeepsAWorldAwake) {
  const std::string river = folder.write("river.toml", R"(
    world.size = [48, 4, 1]
    edit = [{ box = [[40, 0, 0], [40, 0, 0]], material = "spring" },
            { box = [[44, 0, 0], [44, 0, 0]], material = "drain" }])");
  Program run({"run", river, "--ticks", "200", "--until-rest", "--json"});
  ASSERT_EQ(run.wait(), 0);
  const auto report = nlohmann::json::parse(run.out());
  const auto& water = report["ledger"]["water"];
  EXPECT_EQ(report["ledger_balances"], true);
  EXPECT_GT(water["removed"]["drains"], 0);
  EXPECT_EQ(water["added"]["springs"].get<int>() - water["removed"]["drains"].get<int>(), report["volume"]["water"]);
  const auto springs = nlohmann::json::parse(R"({"rule": "springs", "count": 1, "chunks": [[1, 0, 0]]})");
  EXPECT_EQ(std::count(report["awake"].begin(), report["awake"].end(), springs), 1) << report["awake"];

  Program text({"run", river, "--ticks", "200"});
  ASSERT_EQ(text.wait(), 0);
  EXPECT_THAT(text.out(), HasSubstr("springs in 1 chunk, with corners at [32, 0, 0]"));
}

TEST_F(Cairn, AMalformedMessageClosesOnlyItsConnectionWithAReason) {
  const Server server({scene});
  bool ponged = false;
  client::Client bystander(loop, server.game, [&](const auto& message) { ponged |= message.has_pong(); });
  ASSERT_TRUE(loop.run_until([&] { return bystander.welcome().has_value(); }, 30s));
  v1::ClientMessage newer;
  newer.mutable_hello()->set_version(2);
  const std::vector<std::pair<std::string, v1::Goodbye::Reason>> cases{
      {"\xff\xff\xff\x7f", v1::Goodbye::REASON_TOO_LARGE},
      {"\2\xff\xff", v1::Goodbye::REASON_MALFORMED},
      {proto::frame(request::ping()), v1::Goodbye::REASON_MALFORMED},
      {proto::frame(newer), v1::Goodbye::REASON_WRONG_VERSION}};
  for (const auto& [bytes, reason] : cases) {
    proto::FrameReader reader;
    reader.append(round_trip(server.game.port, bytes));
    v1::ServerMessage message;
    ASSERT_TRUE(reader.next(message));
    EXPECT_EQ(message.goodbye().reason(), reason);
  }
  bystander.send(request::ping());
  EXPECT_TRUE(loop.run_until([&] { return ponged; }, 30s));
}

TEST_F(Cairn, ProbesAnswerAndLoadPlays) {
  Server server({scene});
  server.await_log("ready");
  Program load({"load", "--connect", server.game.text(), "--clients", "8", "--seconds", "1", "--json"});
  ASSERT_EQ(load.wait(), 0) << load.err();
  const json report = json::parse(load.out());
  EXPECT_EQ(report["clients"], 8);
  EXPECT_GT(report["edits_acked"], 0);
  EXPECT_EQ(report["mismatches"], 0);
  EXPECT_THAT(server.get("/healthz"), HasSubstr(" 200 "));
  EXPECT_THAT(server.get("/readyz?probe"), HasSubstr(" 200 "));
  EXPECT_THAT(server.get("/nothing"), HasSubstr(" 404 "));

  Program second({"serve", scene, "--listen", server.game.text(), "--http", "127.0.0.1:0"});
  EXPECT_EQ(second.wait(), 1);
  EXPECT_THAT(second.err(), HasSubstr(server.game.text()));
  EXPECT_EQ(server.stop(SIGTERM), 0);
}

}  // namespace
}  // namespace cairn::test
