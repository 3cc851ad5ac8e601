// Load tests on several threads and addresses, against the real program.
#include "client/load/crew.hpp"
#include "tests/server/running.hpp"

namespace cairn::test {
namespace {

class Load : public Cairn {};

/// A port of loopback that refuses connections, and that nothing else can take meanwhile.
class DeadPort {
 public:
  DeadPort() {
    sockaddr_in bound{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    socklen_t size = sizeof bound;
    EXPECT_EQ(bind(fd_, reinterpret_cast<const sockaddr*>(&bound), size), 0);
    EXPECT_EQ(getsockname(fd_, reinterpret_cast<sockaddr*>(&bound), &size), 0);
    address_.port = ntohs(bound.sin_port);
  }
  ~DeadPort() { close(fd_); }

  [[nodiscard]] const client::Address& address() const { return address_; }
  [[nodiscard]] std::string text() const { return address_.text(); }

 private:
  int fd_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  client::Address address_;
};

TEST_F(Load, ThreadsAndAddressesAddUpToOneReport) {
  const Server first({scene}), second({scene});
  first.await_log("ready");
  second.await_log("ready");
  const json report = report_of({"load", "--connect", first.game.text(), "--connect", second.game.text(), "--threads",
                                 "3", "--clients", "9", "--seconds", "2", "--edit-rate", "10", "--ramp", "0.2"});
  EXPECT_EQ(report["threads"], 3);
  EXPECT_EQ(report["clients"], 9);
  EXPECT_EQ(report["mismatches"], 0);
  ASSERT_EQ(report["addresses"].size(), 2);
  EXPECT_EQ(report["addresses"][0]["clients"], 5);
  EXPECT_EQ(report["addresses"][1]["clients"], 4);
  EXPECT_EQ(report["addresses"][1]["address"], second.game.text());
  EXPECT_EQ(report["timeline"].back()["clients"], 9);
  int edits = 0;
  for (const json& sample : report["timeline"]) edits += sample["edits_acked"].get<int>();
  EXPECT_GT(edits, 0);
  EXPECT_LE(edits, report["edits_acked"]);
}

TEST_F(Load, AnAddressThatLetsNobodyInIsNamed) {
  const Server server({scene});
  server.await_log("ready");
  const DeadPort dead, other;
  // After a second of this ramp, only the dead address has been tried.
  Program load({"load", "--connect", dead.text() + "," + server.game.text(), "--clients", "2", "--threads", "2",
                "--ramp", "3", "--seconds", "600", "--html", folder.path("report.html")});
  load.await_log(" 1 clients");
  EXPECT_EQ(load.stop(SIGINT), 1);
  for (const std::string& report : {load.out(), folder.read("report.html")}) {
    EXPECT_THAT(report, HasSubstr(dead.text() + ": nobody got in, of 1"));
    EXPECT_THAT(report, HasSubstr(server.game.text() + ": 1 of 1 welcomed, 0 disconnected"));
  }
  const std::string log = complaint_of({"load", "--connect", dead.text() + "," + other.text(), "--seconds", "600"}, 1);
  EXPECT_THAT(log, HasSubstr("no client got in at " + dead.text()));
  EXPECT_THAT(log, HasSubstr("nor at " + other.text()));
}

TEST_F(Load, ItEndsWhenTheClientsOfAllThreadsHaveLeft) {
  Server server({scene});
  Program load(
      {"load", "--connect", server.game.text(), "--clients", "3", "--threads", "8", "--seconds", "600", "--json"});
  load.await_log(" 3 clients");
  EXPECT_EQ(server.stop(SIGTERM), 0);
  ASSERT_EQ(load.wait(), 1) << load.err();
  const json report = json::parse(load.out());
  EXPECT_EQ(report["threads"], 3);
  EXPECT_EQ(report["disconnects"], 3);
  EXPECT_EQ(report["addresses"][0]["disconnects"], 3);
  EXPECT_LT(report["timeline"].size(), 599);
}

TEST_F(Load, WhatAThreadThrowsReachesTheCaller) {
  const DeadPort dead;
  client::LoadPlan plan{.servers = {dead.address()}, .threads = 3, .seconds = 600};
  plan.access.tls.emplace().ca_file = folder.write("ca.pem", "no certificate");
  EXPECT_THROW(client::run_load_test(plan, [](const client::LoadSample&) { return true; }), std::invalid_argument);
}

TEST_F(Load, TheGroundThatOneThreadHearsOfIsFoundByAnother) {
  const Server server({scene});
  client::GroundMap ground;
  const client::LoadPlan plan{.servers = {server.game}, .seconds = 600, .edits_per_second = 0, .walks = false};
  const Stopwatch clock;
  client::Crew crew(plan, clock, ground, {{.verifying = true}});
  const std::jthread thread([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) crew.take_turn();
  });
  const auto roof = [&] { return ground.ground_under({32, 31, 32}, 0).y; };
  while (roof() == 0 && clock.seconds() < 60) std::this_thread::sleep_for(1ms);
  EXPECT_EQ(roof(), 5);
}

TEST_F(Load, TalliesMergeAsIfOneThreadHadSeenAll) {
  client::Tally total;
  Timings all;
  for (int part = 0; const client::Sighting sighting : {client::Sighting{7, 0.1}, {8, 0.4}, {8, 0.3}, {8, 0.5}}) {
    client::Tally tally;
    tally.latest_tick = sighting;
    for (int ms = ++part; ms < 50 * part; ms += part) {
      tally.recent_ack_ms.add(ms);
      all.add(ms);
    }
    total.merge(tally);
  }
  EXPECT_EQ(total.latest_tick.tick, 8);
  EXPECT_EQ(total.latest_tick.seconds, 0.3);
  EXPECT_EQ(total.recent_ack_ms.count(), all.count());
  for (int percent = 0; percent <= 100; ++percent)
    EXPECT_EQ(total.recent_ack_ms.percentile(percent), all.percentile(percent));
}

TEST_F(Load, ItRefusesBadListsAndMoreClientsThanItCanOpen) {
  const DeadPort dead;
  std::string many = dead.text();
  for (int i = 1; i < 256; ++i) many += "," + dead.text();
  EXPECT_THAT(complaint_of({"load", "--connect", many, "--connect", dead.text()}, 2), HasSubstr("at most 256"));
  EXPECT_THAT(complaint_of({"load", "--connect", dead.text() + ","}, 2), HasSubstr("HOST:PORT"));
  EXPECT_THAT(complaint_of({"load", "--connect", many, "--clients", "65537"}, 2), HasSubstr("1 to 65536"));
  const Words with_few_files{"sh", "-c", R"(ulimit -n 100 && exec "$0" "$@")"};
  EXPECT_THAT(complaint_of({"load", "--connect", many, "--clients", "65536"}, 2, with_few_files),
              HasSubstr("open files, but the limit is 100"));
}

}  // namespace
}  // namespace cairn::test
