// Worlds on disk, as an operator handles them.
#include <SQLiteCpp/SQLiteCpp.h>

#include "formats/loaders.hpp"
#include "formats/vox/vox_file.hpp"
#include "formats/world/state_codec.hpp"
#include "tests/server/running.hpp"

namespace cairn::test {
namespace {

class Storage : public Cairn {
 protected:
  /// Leaves a world with a checkpoint, and with `journalled` edits after it.
  void make_world(int journalled = 0) {
    Server server({scene, "--data", data});
    Guest guest(server.game);
    for (int i = 0; i < journalled; ++i) guest.fill({{i, 30, 0}, {i, 30, 0}}, "bedrock");
    server.stop(journalled > 0 ? SIGKILL : SIGTERM);
  }
  void tamper(const std::string& statement) {
    SQLite::Database(data + "/world.sqlite", SQLite::OPEN_READWRITE).exec(statement);
  }
};

TEST_F(Storage, AWorldOpensWithoutItsSceneAndKeepsItsOwnMaterials) {
  scene = folder.write("odd.toml", std::string(hut) +
                                       "[materials.wood]\nweight = 0.25\n[materials.jam]\nkind = 'liquid'\n"
                                       "[players]\nmay_edit = ['Spring']\nprotect = [[[1, 2, 3], [4, 5, 6]]]");
  make_world(2);
  std::filesystem::remove(scene);
  const Server server({scene, "--data", data});
  Guest guest(server.game);
  EXPECT_TRUE(guest.fill({{9, 0, 9}, {9, 0, 9}}, "jam").has_ack());
  const auto& materials = guest.client.welcome().value().materials();
  EXPECT_EQ(std::ranges::find(materials, "wood", &v1::Material::name)->weight(), 0.25);
  EXPECT_FALSE(std::ranges::find(materials, "spring", &v1::Material::name)->restricted());
  EXPECT_TRUE(std::ranges::find(materials, "drain", &v1::Material::name)->restricted());
  EXPECT_EQ(proto::read_box(guest.client.welcome().value().protected_regions().at(0)),
            (sim::Box{{1, 2, 3}, {4, 5, 6}}));
  EXPECT_THAT(server.err(), HasSubstr("2 journalled edits"));
}

TEST_F(Storage, AChunkThatWasEmptiedStaysEmpty) {
  Server server({scene, "--data", data});
  Guest guest(server.game);
  guest.fill(guest.bounds(), "air");
  ASSERT_EQ(server.stop(SIGTERM), 0);
  EXPECT_EQ(report_of({"info", data})["chunks"], 0);
}

TEST(SavedSetup, GivesTheSameFutureForEveryExample) {
  for (const auto& entry : std::filesystem::directory_iterator(CAIRN_SOURCE_DIR "/examples")) {
    if (entry.path().extension() != ".toml") continue;
    SCOPED_TRACE(entry.path());
    sim::Engine original(formats::load_scene(entry.path()));
    original.run_to(40);
    sim::Saved saved{formats::read_scene(formats::encode_setup(original)),
                     formats::read_progress(formats::encode_progress(original.progress()))};
    sim::Workers workers(1);
    formats::encode_all_chunks(original, [&](const formats::Chunks& chunks) {
      EXPECT_TRUE(formats::decode_chunks(chunks, workers, saved.chunks).empty());
    });
    sim::Engine copy(std::move(saved));
    for (sim::Engine* each : {&original, &copy}) each->run_to(140);
    EXPECT_EQ(copy.hash(), original.hash());
    EXPECT_EQ(copy.ledger().entries(), original.ledger().entries());
  }
}

TEST_F(Storage, ADamagedChunkIsNamedAndOnlyDroppedOnRequest) {
  make_world();
  tamper("UPDATE chunks SET data = substr(data, 1, 20) || 'x' || substr(data, 22) WHERE x = 1 AND z = 1");
  const std::string copy = folder.path("copy");
  for (const Words& command : {serving({"--data", data}), Words{"info", data}, Words{"backup", data, copy}}) {
    EXPECT_THAT(complaint_of(command, 2), HasSubstr("chunk [1, 0, 1]"));
  }
  EXPECT_FALSE(std::filesystem::exists(copy));
  EXPECT_THAT(complaint_of({"backup", data, copy, "--drop-damaged"}, 0), HasSubstr("chunk [1, 0, 1]"));
  EXPECT_EQ(report_of({"info", copy})["volume"]["water"], 4 * 255);
}

TEST_F(Storage, WhatIsMissingOrNewerIsRefusedAndLeftAsItIs) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"DELETE FROM chunks WHERE x = 1 AND z = 1", "chunks are missing"},
      {"DELETE FROM journal WHERE tick = (SELECT min(tick) FROM journal)", "gap"},
      {"UPDATE setup SET data = substr(data, 1, 99)", "damaged"},
      {"PRAGMA application_id = 7", "not a Cairn world"},
      {"PRAGMA user_version = 99", "newer Cairn"}};
  for (const auto& [statement, cause] : cases) {
    std::filesystem::remove_all(data);
    make_world(3);
    tamper(statement);
    const std::string before = folder.read("world/world.sqlite");
    EXPECT_THAT(complaint_of(serving({"--data", data}), 2), HasSubstr(cause));
    EXPECT_TRUE(folder.read("world/world.sqlite") == before) << cause;
  }
}

TEST_F(Storage, ADamagedJournalIsSalvagedUpToTheDamage) {
  make_world(3);
  tamper("UPDATE journal SET data = zeroblob(30) WHERE tick = (SELECT max(tick) FROM journal)");
  EXPECT_THAT(complaint_of({"info", data}, 2), HasSubstr("its journal has an entry"));
  EXPECT_THAT(complaint_of({"backup", data, folder.path("copy"), "--drop-damaged"}, 0), HasSubstr("copy ends there"));
  EXPECT_THAT(report_of({"info", folder.path("copy")})["cells"]["bedrock"].get<int>(), testing::AnyOf(2, 3));
}

TEST_F(Storage, AFolderInUseOrUnwritableIsRefused) {
  const Server first({scene, "--data", data});
  EXPECT_THAT(complaint_of(serving({"--data", data}), 1), HasSubstr(data + " is in use"));
  // No one, not even root, can make a folder inside a file.
  EXPECT_THAT(complaint_of(serving({"--data", scene + "/world"}), 1),
              HasSubstr(scene + "/world as user " + std::to_string(geteuid())));
}

TEST_F(Storage, ABackupOfARunningWorldHasAllThatWasAcknowledgedBeforeIt) {
  const Server server({scene, "--data", data, "--checkpoint-seconds", "0.01"});
  Guest guest(server.game);
  guest.fill({{9, 9, 9}, {9, 9, 9}}, "spring");
  for (int i = 1; i <= 5; ++i) {
    guest.fill({{i, 30, 0}, {i, 30, 0}}, "bedrock");
    const std::string copy = folder.path(std::to_string(i));
    complaint_of({"backup", data, copy}, 0);
    EXPECT_EQ(report_of({"info", copy})["cells"]["bedrock"], i);
  }
  EXPECT_THAT(complaint_of({"backup", data, folder.path("1")}, 2), HasSubstr("holds a world already"));
}

TEST_F(Storage, AnExportedRegionImportsAsItWas) {
  scene = folder.write("long.toml", R"(
    world = { size = [600, 8, 8], collapse = false }
    edit = [{ box = [[0, 0, 0], [599, 0, 1]], material = "stone" }, { box = [[9, 1, 0], [9, 3, 0]], material = "wood" }])");
  make_world();
  complaint_of({"export", data, folder.path("long.vox"), "--box", "5,0,0,590,7,7"}, 0);
  const formats::Model model = formats::parse_vox(folder.read("long.vox"));
  EXPECT_EQ(model.size, (sim::CellPos{586, 4, 2}));
  EXPECT_EQ(model.voxels.size(), 586U * 2 + 3);
  const auto top = std::ranges::find(model.voxels, sim::CellPos{4, 3, 0}, &formats::Voxel::pos);
  ASSERT_NE(top, model.voxels.end());
  const sim::Materials materials;
  EXPECT_EQ(model.palette.at(top->index), materials.spec(materials.id("wood")).colour);
  EXPECT_THAT(complaint_of({"export", data, scene}, 2), HasSubstr("will not be replaced"));
  EXPECT_THAT(complaint_of({"export", data, folder.path("a.vox"), "--box", "0,0,0,600,0,0"}, 2), HasSubstr("outside"));
}

/// The hash covers every body, impact and ooze.
void expect_in_flight_whole(const json& facts, int format) {
  EXPECT_EQ(facts["format"], format);
  EXPECT_EQ(facts["hash"], "9e563b40203bae09");
}

TEST_F(Storage, WhatWasFallingOrTippingInAWorldOfFormatOneGoesOnAsBodiesAndLands) {
  std::filesystem::copy(CAIRN_SOURCE_DIR "/tests/fixtures/in-flight-1", data);
  const auto loose_blocks_after = [&](const char* ticks) {
    const json report = report_of({"run", data, "--ticks", ticks});
    EXPECT_EQ(report["ledger_balances"], true);
    int blocks = 0;
    for (const json& body : report["bodies"]) blocks += body["blocks"].get<int>();
    return blocks;
  };
  EXPECT_EQ(loose_blocks_after("0"), 717);
  EXPECT_EQ(loose_blocks_after("600"), 0);
}

TEST_F(Storage, AWorldOfFormatOneKeepsWhatIsInFlightAndBecomesFormatTwoWhenItIsSaved) {
  std::filesystem::copy(CAIRN_SOURCE_DIR "/tests/fixtures/in-flight-1", data);
  expect_in_flight_whole(report_of({"info", data}), 1);
  const json ledger = report_of({"run", data, "--ticks", "0"})["ledger"];
  EXPECT_EQ(ledger["ooze"]["added"]["oozes"], 12);
  EXPECT_EQ(ledger["brick"]["removed"]["breaking"], 1);
  Server server({"--data", data, "--wait-for-client"});
  server.await_log("ready: ");
  EXPECT_EQ(server.stop(SIGTERM), 0);
  expect_in_flight_whole(report_of({"info", data}), 2);
  EXPECT_EQ(report_of({"run", data, "--ticks", "0"})["ledger"], ledger);
}

TEST_F(Storage, AWorldOfFormatTwoOpensWhole) {
  std::filesystem::copy(CAIRN_SOURCE_DIR "/tests/fixtures/world-2", data);
  expect_in_flight_whole(report_of({"info", data}), 2);
  const json later = report_of({"run", data, "--ticks", "2000", "--until-rest"});
  EXPECT_EQ(later["at_rest"], true);
  EXPECT_EQ(later["ledger_balances"], true);
}

TEST_F(Storage, AWorldThatWasSavedInMidSolveGetsItsVerdict) {
  std::filesystem::copy(CAIRN_SOURCE_DIR "/tests/fixtures/mid-solve-2", data);
  EXPECT_EQ(report_of({"info", data})["hash"], "ad18cf64a13a1890");
  const json later = report_of({"run", data, "--ticks", "400"});
  EXPECT_GT(later["cells"]["rubble"], 0);
  EXPECT_EQ(later["at_rest"], true);
}

TEST_F(Storage, AWorldThatWasSavedInMidFloodOpensWithItsStateAndComesToRest) {
  std::filesystem::copy(CAIRN_SOURCE_DIR "/tests/fixtures/mid-flood-2", data);
  EXPECT_EQ(report_of({"info", data})["hash"], "751f59421f096622");
  const json later = report_of({"run", data, "--ticks", "20000", "--until-rest"});
  EXPECT_EQ(later["volume"], report_of({"info", data})["volume"]);
  EXPECT_EQ(later["at_rest"], true);
}

TEST_F(Storage, AWorldFromOlderRulesIsBackedUpOnceAndWhatWouldFailIsLogged) {
  std::filesystem::copy(CAIRN_SOURCE_DIR "/tests/fixtures/tank-1", data);
  const json before = report_of({"info", data});
  const std::string backup = data + "/backup-rules-1";
  {
    Server server({"--data", data, "--tick-rate", "200"});
    Guest guest(server.game);
    for (int i = 0; i < 20; ++i) guest.fill({{i, 23, 0}, {i, 23, 0}}, "bedrock");
    EXPECT_EQ(server.stop(SIGTERM), 0);
    EXPECT_THAT(server.err(),
                testing::AllOf(HasSubstr(backup), HasSubstr("this would fail: joint"), HasSubstr("bending")));
  }
  EXPECT_LT(report_of({"info", data})["cells"]["glass"], before["cells"]["glass"]);
  EXPECT_EQ(report_of({"info", backup})["cells"], before["cells"]);
  EXPECT_EQ(report_of({"info", backup})["rules"], 1);

  const auto start_and_stop = [&] {
    Server server({"--data", data});
    server.await_log("ready: ");
    EXPECT_EQ(server.stop(SIGTERM), 0);
  };
  start_and_stop();
  EXPECT_FALSE(std::filesystem::exists(backup + "-2"));
  for (const char* file : {"/world.sqlite", "/world.sqlite-wal", "/world.sqlite-shm"})
    std::filesystem::remove(data + file);
  std::filesystem::copy(CAIRN_SOURCE_DIR "/tests/fixtures/world-1/world.sqlite", data);
  start_and_stop();
  EXPECT_EQ(report_of({"info", backup + "-2"})["cells"]["marble"], 27) << "another world gets a backup of its own";
}

TEST_F(Storage, AWorldOfFormatOneOpensWhole) {
  std::filesystem::copy(CAIRN_SOURCE_DIR "/tests/fixtures/world-1", data);
  const json facts = report_of({"info", data});
  EXPECT_EQ(facts["format"], 1);
  EXPECT_GT(facts["journalled_edits"], 0);
  EXPECT_EQ(facts["scheduled_edits"], 1);
  EXPECT_EQ(facts["cells"]["marble"], 27);
  EXPECT_EQ(facts["volume"]["jam"], 8 * 255);
  const Server server({"--data", data});
  Guest guest(server.game);
  EXPECT_TRUE(guest.fill({{0, 20, 0}, {0, 20, 0}}, "marble").has_ack());
}

}  // namespace
}  // namespace cairn::test
