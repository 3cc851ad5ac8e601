// The real program, killed and starved of disk.
#include <random>

#include "tests/server/failing_disk.hpp"
#include "tests/server/running.hpp"

namespace cairn::test {
namespace {

/// Anchors in the sky, where no bot reaches and no rule moves them.
sim::Box marker(int number) {
  const sim::CellPos pos{number % 128, 255 - number / 128 / 128, number / 128 % 128};
  return {pos, pos};
}

class Crash : public Cairn {
 protected:
  void SetUp() override {
    scene = folder.write("field.toml", R"(
      world.size = [128, 256, 128]
      edit = [{ box = [[0, 0, 0], [127, 3, 127]], material = "stone" }])");
  }

  /// Waits for the reply, and returns it.
  v1::ServerMessage mark(Guest& guest) {
    v1::ServerMessage reply = guest.fill(marker(next_marker), "bedrock");
    if (reply.has_ack()) acknowledged.push_back(next_marker);
    ++next_marker;
    return reply;
  }
  void expect_all_markers(Guest& guest) {
    guest.watch_all();
    for (const int number : acknowledged) {
      ASSERT_EQ(guest.client.cells().at(marker(number).low).material, guest.client.material("bedrock")) << number;
    }
  }

  std::vector<int> acknowledged;
  int next_marker = 0;
  std::string switch_file = folder.write("switch", std::string(sizeof(DiskSwitch), '\0'));
  DiskSwitch& disk = DiskSwitch::in(switch_file.c_str());
  Words on_failing_disk{"LD_PRELOAD=" CAIRN_FAILING_DISK, "DISK_SWITCH=" + switch_file};
};

TEST_F(Crash, KillsAtRandomMomentsUnderLoadLoseNoAcknowledgedEdit) {
  const char* wanted = std::getenv("TEST_KILLS");
  const int kills = wanted != nullptr ? std::stoi(wanted) : 12;
  std::mt19937 random(5);
  const Words arguments{scene, "--data", data, "--checkpoint-seconds", "0.1"};
  for (int kill = 0; kill < kills && !HasFailure(); ++kill) {
    if (kill % 3 == 0) {
      const Program starting(serving(arguments));
      std::this_thread::sleep_for(std::chrono::milliseconds(random() % 60));
    }
    Server server(arguments);
    Guest guest(server.game);
    expect_all_markers(guest);
    const Program bots({"load", "--connect", server.game.text(), "--clients", "10", "--edit-rate", "10", "--seconds",
                        "5", "--seed", std::to_string(kill)});
    const std::jthread killer([&, life = std::chrono::microseconds(random() % 500'000)] {
      std::this_thread::sleep_for(life);
      server.stop(SIGKILL);
    });
    EXPECT_THROW(while (true) mark(guest), std::runtime_error);
  }
  const Server server(arguments);
  Guest guest(server.game);
  expect_all_markers(guest);
  EXPECT_GT(std::ssize(acknowledged), kills);
}

TEST_F(Crash, AFloodAFireAndACollapseResumeToTheHashOfARunThatNeverStopped) {
  const Words arguments{demo, "--data", data, "--checkpoint-seconds", "0.02", "--tick-rate", "1000"};
  for (const std::uint64_t tick : {530, 700, 1012, 1030, 1106}) {
    const Server server(arguments);
    Guest(server.game).await_tick(tick);
  }
  Server server(arguments);
  Guest(server.game).await_tick(1140);
  ASSERT_EQ(server.stop(SIGTERM), 0);
  const json saved = report_of({"info", data});
  EXPECT_EQ(saved["checkpoint_tick"], saved["tick"]);
  EXPECT_EQ(saved["hash"], report_of({"run", demo, "--ticks", saved["tick"].dump()})["hash"]);
}

TEST_F(Crash, AWriteThatFailsAtAnyStepOfACheckpointLeavesTheWorldWhole) {
  int step = 0;
  for (bool failed = true; failed && !HasFailure(); ++step) {
    SCOPED_TRACE(step);
    disk.heal();
    Server server({scene, "--data", data = folder.path(std::to_string(step))}, on_failing_disk);
    acknowledged.clear();
    {
      Guest guest(server.game);
      ASSERT_TRUE(mark(guest).has_ack());
      ASSERT_TRUE(guest.fill({{20, 3, 20}, {40, 3, 20}}, "air").has_ack());
    }
    disk.fail_after(step);
    const int status = server.stop(SIGTERM);
    failed = disk.failures > 0;
    EXPECT_THAT(status, testing::AnyOf(0, failed ? 1 : 0));
    const json cells = report_of({"info", data})["cells"];
    EXPECT_EQ(cells, (json{{"bedrock", 1}, {"stone", 128 * 128 * 4 - 21}}));
  }
  EXPECT_GT(step, 10);
}

TEST_F(Crash, OnAFullDiskTheWorldPausesAndRefusesEditsUntilWritesWork) {
  const Words arguments{scene, "--data", data, "--checkpoint-seconds", "0.01"};
  {
    const Server server(arguments, on_failing_disk);
    Guest guest(server.game);
    ASSERT_TRUE(guest.fill({{9, 9, 9}, {9, 9, 9}}, "spring").has_ack());
    for (int step = 0; step < 24 && !HasFailure(); step += 3) {
      SCOPED_TRACE(step);
      disk.fail_after(step);
      const std::uint64_t racing = guest.client.send(request::fill(marker(999), guest.client.material("bedrock")));
      guest.loop.poll();
      ASSERT_TRUE(server.await_page("/readyz", "cannot save"));
      EXPECT_THAT(server.get("/healthz"), HasSubstr(" 200 "));
      const v1::Refusal refusal = mark(guest).refusal();
      EXPECT_EQ(refusal.reason(), v1::Refusal::REASON_CANNOT_SAVE);
      EXPECT_THAT(refusal.detail(), HasSubstr("disk"));
      disk.heal();
      ASSERT_TRUE(server.await_page("/readyz", " 200 "));
      guest.reply_to(racing);
      EXPECT_TRUE(mark(guest).has_ack());
    }
  }
  const Server server(arguments);
  Guest guest(server.game);
  expect_all_markers(guest);
  EXPECT_EQ(guest.client.cells().at(marker(0).low).material, sim::air);
}

TEST_F(Crash, TicksGoOnWhileACheckpointWaitsForTheDisk) {
  const Server server({scene, "--data", data}, on_failing_disk);
  Guest guest(server.game);
  mark(guest);
  guest.await_tick(guest.ask(request::ask_status()).status().tick() + 8);
  disk.stalled = true;
  const std::uint64_t save = guest.client.send(request::admin(v1::Admin::ACTION_SAVE));
  guest.await_tick(guest.client.last_tick().tick() + 100);
  EXPECT_FALSE(guest.replies.contains(save));
  disk.heal();
  EXPECT_TRUE(guest.reply_to(save).has_ack());
}

TEST_F(Crash, AnAvatarWalksOnWhileAnEditWaitsForTheDisk) {
  const Server server({scene, "--data", data, "--tick-rate", "20"}, on_failing_disk);
  Guest guest(server.game);
  guest.ask(request::spawn_avatar(sim::Vector3{8, 0, 50}));
  disk.stalled = true;
  const std::uint64_t edit = guest.client.send(request::fill(marker(0), guest.client.material("bedrock")));
  guest.client.send(request::input({.x = 127}));
  const auto* own = &guest.client.avatars();
  guest.await([&] { return own->own() != nullptr && own->own()->walker.position.holder().x >= 10; });
  EXPECT_FALSE(guest.replies.contains(edit));
  disk.heal();
  EXPECT_TRUE(guest.reply_to(edit).has_ack());
}

TEST_F(Crash, NoOneHearsOfAnEditThatIsNotOnDisk) {
  const Server server({scene, "--data", data}, on_failing_disk);
  Guest guest(server.game);
  guest.watch_all();
  disk.fail_after(0);
  const std::uint64_t edit = guest.client.send(request::fill(marker(0), guest.client.material("bedrock")));
  guest.loop.poll();
  ASSERT_TRUE(server.await_page("/readyz", "cannot save"));
  EXPECT_EQ(guest.ask(request::inspect(marker(0).low)).refusal().reason(), v1::Refusal::REASON_CANNOT_SAVE);
  EXPECT_FALSE(guest.replies.contains(edit));
  EXPECT_EQ(guest.client.cells().at(marker(0).low).material, sim::air);
  disk.heal();
  EXPECT_TRUE(guest.reply_to(edit).has_ack());
  guest.await([&] { return guest.client.cells().at(marker(0).low).material != sim::air; });
}

}  // namespace
}  // namespace cairn::test
