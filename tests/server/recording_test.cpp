// Recordings, bakes and load tests, with the real program.
#include "formats/loaders.hpp"
#include "proto/sealing.hpp"
#include "server/recording/tape.hpp"
#include "tests/server/running.hpp"

namespace cairn::test {
namespace {

class Recording : public Cairn {
 protected:
  void record_bots() {
    Server server({scene, "--record", file, "--data", data});
    report_of({"load", "--connect", server.game.text(), "--clients", "5", "--edit-rate", "20", "--seconds", "1.5"});
    ASSERT_EQ(server.stop(SIGTERM), 0);
  }
  /// Changes each block of the file.
  void rewrite(const std::function<void(disk::v1::TapeBlock&)>& change) {
    constexpr std::size_t preamble = 12;
    const std::string old = folder.read("play.rec");
    std::string bytes = old.substr(0, preamble);
    for (std::uint32_t at = preamble, size = 0; at < old.size(); at += sizeof size + size) {
      std::memcpy(&size, &old[at], sizeof size);
      disk::v1::TapeBlock block;
      proto::unseal(old.substr(at + sizeof size, size), block);
      change(block);
      const std::string sealed = proto::seal(block);
      const auto new_size = static_cast<std::uint32_t>(sealed.size());
      bytes.append(reinterpret_cast<const char*>(&new_size), sizeof new_size).append(sealed);
    }
    folder.write("play.rec", bytes);
  }

  std::string file = folder.path("play.rec");
};

TEST_F(Recording, ReplaysToTheServersOwnHashOnAnyNumberOfThreads) {
  record_bots();
  std::filesystem::remove(scene);
  const json saved = report_of({"info", data});
  for (const char* threads : {"1", "2", "7"}) {
    const json replayed = report_of({"replay", file, "--threads", threads});
    EXPECT_EQ(replayed["hash"], saved["hash"]);
    EXPECT_EQ(replayed["tick"], saved["tick"]);
    EXPECT_EQ(replayed["diverged_at"], nullptr);
    EXPECT_GT(replayed["edits"], 20);
  }
  EXPECT_EQ(report_of({"info", file})["clients"], 5);
}

TEST_F(Recording, OnesStartedWhileTheWorldMovesAndIsSavedReplayExactly) {
  Server server({scene, "--data", data});
  Guest guest(server.game);
  constexpr int takes = 6;
  const auto name_of = [](int take) { return "take-" + std::to_string(take); };
  for (int take = 0; take < takes; ++take) {
    const sim::Box cloud{{8 * take, 16, 0}, {8 * take + 5, 28, 20}};
    v1::ClientMessage start = request::admin(v1::Admin::ACTION_START_RECORDING);
    start.mutable_admin()->set_name(name_of(take));
    // A save and a start each need the world's one snapshot, so each is sent on the heels of the other.
    std::vector orders{request::admin(v1::Admin::ACTION_SAVE), start};
    if (take % 2 == 1) std::ranges::reverse(orders);
    orders.insert(orders.begin(), request::fill(cloud, guest.client.material("water")));
    orders.push_back(request::fill(cloud, guest.client.material("sand")));
    if (take < 2) orders.push_back(request::admin(v1::Admin::ACTION_STOP_RECORDING));
    std::vector<std::uint64_t> numbers(orders.size());
    std::ranges::transform(orders, numbers.begin(), [&](const auto& order) { return guest.client.send(order); });
    for (const std::uint64_t number : numbers) ASSERT_TRUE(guest.reply_to(number).has_ack()) << take;
    if (take < 2) continue;
    EXPECT_THAT(guest.ask(start).refusal().detail(), HasSubstr("already"));
    guest.await_tick(guest.fill(cloud, "oil").ack().tick() + 5);
    if (take + 1 < takes) {
      ASSERT_TRUE(guest.ask(request::admin(v1::Admin::ACTION_STOP_RECORDING)).has_ack());
    }
  }
  ASSERT_EQ(server.stop(SIGTERM), 0);
  json replayed;
  for (int take = 0; take < takes; ++take) {
    replayed = report_of({"replay", data + "/recordings/" + name_of(take)});
    EXPECT_EQ(replayed["diverged_at"], nullptr) << take;
    if (take >= 2) {
      EXPECT_GE(replayed["edits"], 1) << take;
    }
  }
  EXPECT_EQ(replayed["hash"], report_of({"info", data})["hash"]);
}

TEST_F(Recording, NamesTheFirstTickAndChunkThatDiffer) {
  Server server({scene, "--record", file});
  const std::uint64_t tick = Guest(server.game).fill({{50, 30, 9}, {50, 30, 9}}, "bedrock").ack().tick();
  ASSERT_EQ(server.stop(SIGTERM), 0);
  rewrite([](disk::v1::TapeBlock& block) {
    if (block.has_header()) block.mutable_header()->mutable_progress()->set_rules(0);
    for (disk::v1::TapeTick& each : *block.mutable_ticks()) {
      for (disk::v1::Request& sent : *each.mutable_requests()) {
        if (sent.message().has_fill()) sent.mutable_message()->mutable_fill()->set_variant(1);
      }
    }
  });
  const json replayed = report_of({"replay", file}, 1);
  EXPECT_EQ(replayed["diverged_at"], tick);
  EXPECT_EQ(replayed["diverged_chunk"], (json{1, 0, 0}));
  EXPECT_THAT(complaint_of({"replay", file}, 1), HasSubstr("recorded under rules version 0"));
  const Server target({scene});
  EXPECT_GE(report_of({"load", "--connect", target.game.text(), "--recording", file})["edits_acked"], 1);
}

TEST_F(Recording, OneCutShortPlaysUpToItsEndAndSaysSo) {
  record_bots();
  std::uint64_t before_last_block = 0;
  rewrite([&](const disk::v1::TapeBlock& block) {
    if (!block.last() && !block.ticks().empty()) before_last_block = block.ticks().rbegin()->tick();
  });
  const std::string whole = folder.read("play.rec");
  const std::string cut = folder.write("cut.rec", whole.substr(0, whole.size() - 9));
  const json replayed = report_of({"replay", cut});
  EXPECT_EQ(replayed["ending"], "cut_short");
  EXPECT_GT(replayed["ticks"], 0);
  EXPECT_EQ(replayed["tick"], before_last_block);
  EXPECT_THAT(complaint_of({"replay", cut}, 0), HasSubstr("cut short"));
  EXPECT_THAT(complaint_of({"replay", folder.write("cut.rec", whole.substr(0, 40))}, 2), HasSubstr("header"));
  EXPECT_THAT(complaint_of({"replay", folder.write("new.rec", "CAIRNREC\77" + whole.substr(9))}, 2),
              HasSubstr("newer"));
  EXPECT_THAT(complaint_of({"replay", scene}, 2), HasSubstr("not a recording"));
}

TEST_F(Recording, RollsAWorldBackToBeforeTheDamage) {
  Server server({scene, "--record", file});
  Guest vandal(server.game);
  vandal.fill({{50, 30, 9}, {50, 30, 9}}, "bedrock");
  const std::uint64_t damage = vandal.fill(vandal.bounds(), "air").ack().tick();
  ASSERT_EQ(server.stop(SIGTERM), 0);
  report_of({"replay", file, "--until", std::to_string(damage - 1), "--save", data});
  const json facts = report_of({"info", data});
  EXPECT_EQ(facts["tick"], damage - 1);
  EXPECT_EQ(facts["cells"]["bedrock"], 1);
  EXPECT_EQ(facts["cells"]["wood"], 9 * 9 * 6 - 7 * 7 * 5);
}

TEST_F(Recording, ARestartKeepsTheEarlierOne) {
  for (int start = 0; start < 2; ++start) Server({scene, "--record", file}).await_log("ready");
  EXPECT_EQ(report_of({"info", file + ".1"})["kind"], "recording");
}

TEST_F(Recording, ItsPlayersAreMultipliedIntoLoadWithThresholdsAndAPage) {
  record_bots();
  const Server target({demo});
  const Words load{"load", "--connect", target.game.text(), "--recording", file, "--speed", "2", "--seconds", "1.5"};
  const json report = report_of(joined(load, {"--clients", "20", "--slow", "0.2", "--verify", "1", "--ramp", "0.5",
                                              "--html", folder.path("report.html")}));
  EXPECT_EQ(report["clients"], 20);
  EXPECT_EQ(report["slow_clients"], 4);
  EXPECT_GT(report["edits_acked"], 100);
  EXPECT_EQ(report["mismatches"], 0);
  EXPECT_THAT(folder.read("report.html"), HasSubstr("<polyline"));
  EXPECT_EQ(report_of(joined(load, {"--min-tick-rate", "5000"}), 1)["passed"], false);
}

TEST_F(Recording, LoadKeepsSendingToAStalledServerAndCountsTheWait) {
  const Server server({scene});
  Program load({"load", "--connect", server.game.text(), "--edit-rate", "10", "--seconds", "3", "--json"});
  load.await_log("clients");
  server.signal(SIGSTOP);
  std::this_thread::sleep_for(1s);
  server.signal(SIGCONT);
  ASSERT_EQ(load.wait(), 0) << load.err();
  // A third of the edits fell due in the stall. A tester that waited for replies would have ten slow ones in all.
  EXPECT_GT(json::parse(load.out())["ack_ms"]["p90"], 400);
}

TEST_F(Recording, ABakeShowsEachTickAsItWasSimulatedAndLoops) {
  constexpr std::uint64_t ticks = 60;
  scene = folder.write("fire.toml",
                       std::string(hut) + "[[edit]]\ntick = 1\nbox = [[28, 5, 28], [30, 5, 30]]\nignite = true");
  report_of({"run", scene, "--ticks", std::to_string(ticks), "--bake", file});
  std::vector<std::uint64_t> expected;
  sim::Engine simulation(formats::load_scene(scene));
  for (; simulation.tick() <= ticks; simulation.step()) expected.push_back(simulation.world().chunk({}).checksum());

  const Server server({"--play", file, "--loop"});
  Guest guest(server.game);
  guest.watch_all();
  for (int look = 0; look < 150; ++look) {
    const std::uint64_t before = guest.client.last_tick().tick();
    guest.await([&] { return guest.client.last_tick().tick() > before && guest.client.in_sync(); });
    ASSERT_EQ(guest.client.cells().chunk({}).checksum(), expected[guest.client.last_tick().tick() % expected.size()]);
  }
  EXPECT_EQ(guest.fill({}, "stone").refusal().reason(), v1::Refusal::REASON_PLAYBACK);
}

TEST_F(Recording, BodiesAreRecordedSavedBakedAndDumped) {
  scene = folder.write("pond.toml",
                       "[world]\nsize = [16, 16, 16]\n[[edit]]\nbox = [[0, 0, 0], [15, 3, 15]]\nmaterial = 'water'\n"
                       "[[edit]]\nbox = [[4, 8, 4], [8, 8, 8]]\nmaterial = 'wood'\nloose = true\nspin = [0.3, 1, 0]");
  Server server({scene, "--record", file, "--data", data});
  Guest guest(server.game);
  guest.watch_all();
  const std::uint32_t stone =
      guest.ask(request::launch({{12, 12, 12}, {13, 13, 13}}, guest.client.material("steel"), {0, 40, 0})).ack().body();
  guest.await([&] { return guest.client.bodies().contains(1) && guest.client.bodies().at(1).position.y < 5; });
  EXPECT_EQ(stone, 2U);
  ASSERT_EQ(server.stop(SIGTERM), 0);
  EXPECT_EQ(report_of({"replay", file})["hash"], report_of({"info", data})["hash"]);

  const std::string bake = folder.path("pond.bake");
  const json ended =
      report_of({"run", data, "--ticks", "3000", "--until-rest", "--bake", bake, "--dump", folder.path("cells.csv")});
  EXPECT_EQ(ended["cells"]["wood"], 25);
  ASSERT_EQ(ended["bodies"].size(), 1U);
  const std::string dump = folder.read("cells.csv");
  std::size_t rows = 0;
  for (std::size_t at = 0; (at = dump.find(",wood,", at + 1)) != std::string::npos;) ++rows;
  EXPECT_EQ(rows, 25U);

  const Server player({"--play", bake, "--tick-rate", "1000"});
  Guest watcher(player.game);
  watcher.watch_all();
  watcher.await([&] { return watcher.client.last_tick().at_rest() && watcher.client.in_sync(); });
  ASSERT_EQ(watcher.client.bodies().size(), 1U);
  EXPECT_NEAR(watcher.client.bodies().at(1).position.x, ended["bodies"][0]["position"][0].get<double>(), 0.01);
}

// It was made under other rules, so it cannot be verified. The pinned hashes guard the rules.
TEST_F(Recording, OneOfFormatOneReplays) {
  const std::string fixture = CAIRN_SOURCE_DIR "/tests/fixtures/recording-1.rec";
  const json facts = report_of({"info", fixture});
  EXPECT_EQ(facts["ending"], "complete");
  EXPECT_EQ(facts["same_rules"], false);
  const json replayed = report_of({"replay", fixture, "--save", data, "--no-verify"});
  EXPECT_EQ(replayed["edits"], facts["edits"]);
  EXPECT_GT(replayed["edits"], 10);
  EXPECT_EQ(report_of({"info", data})["cells"]["marble"], 27);
}

TEST_F(Recording, OneOfFormatTwoStartsWithWhatWasInFlightAndReplays) {
  const std::string fixture = CAIRN_SOURCE_DIR "/tests/fixtures/recording-2.rec";
  EXPECT_EQ(report_of({"replay", fixture, "--until", "0", "--no-verify"})["hash"], "9e563b40203bae09");
  const json replayed = report_of({"replay", fixture, "--no-verify"});
  EXPECT_EQ(replayed["edits"], report_of({"info", fixture})["edits"]);
  EXPECT_GT(replayed["edits"], 2);
}

TEST_F(Recording, ABakeOfFormatTwoPlaysWithItsOoze) {
  const Server server({"--play", CAIRN_SOURCE_DIR "/tests/fixtures/bake-2.bake", "--tick-rate", "200"});
  Guest guest(server.game);
  guest.watch_all();
  guest.await([&] { return guest.client.last_tick().at_rest() && guest.client.in_sync(); });
  ASSERT_EQ(guest.client.last_tick().oozes_size(), 1);
  EXPECT_EQ(guest.client.last_tick().oozes(0).particles(), 12);
  EXPECT_EQ(guest.client.cells().at({2, 1, 2}).material, guest.client.material("steel"));
}

TEST_F(Recording, ABakeOfFormatOnePlays) {
  const Server server({"--play", CAIRN_SOURCE_DIR "/tests/fixtures/bake-1.bake"});
  Guest guest(server.game);
  guest.watch_all();
  guest.await([&] { return guest.client.last_tick().at_rest() && guest.client.in_sync(); });
  EXPECT_EQ(guest.client.cells().at({41, 29, 41}).material, guest.client.material("marble"));
  EXPECT_EQ(guest.client.cells().at({44, 2, 20}).material, guest.client.material("jam"));
}

}  // namespace
}  // namespace cairn::test
