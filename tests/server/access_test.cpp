// Who gets in to the real program, and how connections end.
#include <future>

#include "proto/framing.hpp"
#include "server/recording/tape.hpp"
#include "tests/server/running.hpp"

namespace cairn::test {
namespace {

using testing::Not;
using v1::Goodbye;

const std::string secret = "open-sesame-0123456789";

class Access : public Cairn {
 protected:
  static Goodbye::Reason last_word(const std::string& bytes) {
    proto::FrameReader reader;
    reader.append(bytes);
    v1::ServerMessage last;
    for (v1::ServerMessage message; reader.next(message);) last = message;
    return last.goodbye().reason();
  }
};

TEST_F(Access, TokensGiveRolesAndReachNeitherLogsNorRecordings) {
  const std::string tokens = folder.write("tokens", "\xEF\xBB\xBF# Ours.\r\nViewer\t" + secret + "-v \r\n\r\n");
  Server server({scene, "--tokens-file", tokens, "--record", folder.path("play.rec")},
                {"CAIRN_PLAYER_TOKEN=" + secret});
  EXPECT_EQ(Guest(server.game, {.token = secret}).client.welcome().value().role(), v1::ROLE_PLAYER);
  EXPECT_EQ(Guest(server.game, {.token = secret + "-v"}).client.welcome().value().role(), v1::ROLE_VIEWER);
  for (const std::string& wrong : {std::string(), secret + "x", secret.substr(1)}) {
    EXPECT_EQ(Guest(server.game, {.token = wrong}).goodbye.reason(), Goodbye::REASON_BAD_TOKEN);
  }
  EXPECT_THAT(complaint_of({"admin", "pause", "--connect", server.game.text(), "--token", secret}, 1),
              HasSubstr("operator"));
  report_of({"load", "--connect", server.game.text(), "--seconds", "0.3", "--token", secret});
  ASSERT_EQ(server.stop(SIGTERM), 0);
  EXPECT_THAT(server.err(), Not(HasSubstr("sesame")));
  int hellos = 0;
  for (recording::TapeReader tape(folder.path("play.rec"), recording::Kind::recording);
       const auto* tick = tape.next_tick();) {
    EXPECT_THAT(tick->SerializeAsString(), Not(HasSubstr("sesame")));
    for (const auto& sent : tick->requests()) hellos += sent.message().has_hello() ? 1 : 0;
  }
  EXPECT_EQ(hellos, 13);
}

TEST_F(Access, TheFirstStartMakesTokensThatLastAndThatAdminFinds) {
  const Words container{"CAIRN_DATA=" + data, "CAIRN_MAKE_TOKENS=true"};
  EXPECT_THAT(Server({scene}, container).err(), HasSubstr("cat " + data + "/tokens"));
  const std::string tokens = folder.read("world/tokens");
  using std::filesystem::perms;
  EXPECT_EQ(std::filesystem::status(data + "/tokens").permissions(), perms::owner_read | perms::owner_write);
  const Server server({scene}, container);
  EXPECT_EQ(folder.read("world/tokens"), tokens);
  EXPECT_THAT(server.err(), Not(HasSubstr(tokens.substr(tokens.find(' ') + 1, 16))));
  complaint_of({"admin", "status"}, 0, joined(container, {"CAIRN_LISTEN=" + server.game.text()}));
  EXPECT_THAT(complaint_of({"admin", "status", "--connect", server.game.text()}, 1), HasSubstr("needs a token"));
}

TEST_F(Access, BadSettingsAreRefusedWithoutRepeatingASecret) {
  const std::vector<std::pair<Words, std::string>> cases{
      {{"serve", "--listen", "0.0.0.0:0"}, "beyond loopback"},
      {{"serve", "--http", "[::]:0"}, "beyond loopback"},
      {serving({"--player-token", "sesame"}), "16 to 256"},
      {serving({"--player-token", secret, "--operator-token", secret}), "already"},
      {serving({"--player-token", secret, "--no-auth"}), "--no-auth"},
      {serving({"--tokens-file", folder.write("swapped", "\n" + secret + " player")}), "swapped:2"},
      {serving({"--tokens-file", folder.write("mac", "# Tokens\rplayer sesame\r")}), "mac:2"},
      {serving({"--tokens-file", folder.write("empty", "")}), "no token"},
      {serving({"--config", folder.write("two.toml", "player-token = ['" + secret + "', 'sesame']")}), "two.toml:1"},
      {serving({"--make-tokens"}), "--data"},
      {serving({"--tls-cert", scene}), "--tls-key"},
      {serving({"--tls-cert", scene, "--tls-key", scene}), "PEM certificate"},
      {serving({"--tls-cert", certify("a", "DNS:a"), "--tls-key", certify("b", "DNS:b") + ".key"}), "b.key"}};
  for (const auto& [arguments, cause] : cases) {
    EXPECT_THAT(complaint_of(arguments, 2), testing::AllOf(HasSubstr(cause), Not(HasSubstr("sesame"))));
  }
}

TEST_F(Access, TlsCoversBothPortsAndClientsCheckTheCertificate) {
  const std::string own = certify("own", "IP:127.0.0.1"), other = certify("other", "DNS:elsewhere.example");
  const Server server({scene, "--tls-cert", own, "--tls-key", own + ".key"});
  Guest guest(server.game, {.tls = client::Trust{own}});
  guest.watch_all();
  EXPECT_EQ(guest.client.cells().at({28, 0, 28}).material, guest.client.material("wood"));
  EXPECT_FALSE(Guest(server.game, {.tls = client::Trust{other}}).client.welcome());
  EXPECT_FALSE(Guest(server.game).client.welcome());
  const std::string http = "CAIRN_HTTP=127.0.0.1:" + std::to_string(server.http_port);
  complaint_of({"health", "--ready"}, 0, {http, "CAIRN_TLS_CERT=" + own});
  complaint_of({"health"}, 1, {http});

  const Server misnamed({scene, "--tls-cert", other, "--tls-key", other + ".key"});
  EXPECT_FALSE(Guest(misnamed.game, {.tls = client::Trust{other}}).client.welcome());
}

TEST_F(Access, AWebSocketNeedsATrustedOriginAndTheSameToken) {
  const Server guarded({scene, "--player-token", secret, "--allow-origin", "https://Game.example/"});
  const std::string greeting = hello().SerializeAsString();
  for (const char* origin : {"", "Origin: http://cairn:7\r\n", "Origin: https://game.example\r\n"}) {
    EXPECT_THAT(over_websocket(guarded, std::string("Host: cairn:7\r\n") + origin, greeting),
                HasSubstr("needs a token"));
  }
  EXPECT_THAT(over_websocket(guarded, "Host: cairn:7\r\nOrigin: http://cairn:8\r\n", greeting), HasSubstr(" 403 "));

  const Server open({scene, "--idle-seconds", "1"});
  EXPECT_THAT(over_websocket(open, "Host: localhost:7\r\nOrigin: http://localhost:7\r\n", greeting),
              HasSubstr("bedrock"));
  EXPECT_THAT(over_websocket(open, "Host: rebound.example\r\nOrigin: http://rebound.example\r\n", greeting),
              HasSubstr(" 403 "));
  const Server no_auth({scene, "--no-auth"});
  EXPECT_THAT(over_websocket(no_auth, "Host: rebound.example\r\nOrigin: http://rebound.example\r\n", greeting),
              HasSubstr(" 403 "));
}

TEST_F(Access, ConnectionsAreLimitedInAllAndByAddress) {
  for (const auto& [flag, reason] : {std::pair{"--max-clients", Goodbye::REASON_FULL},
                                     {"--max-clients-per-address", Goodbye::REASON_TOO_MANY_FROM_ADDRESS}}) {
    const Server server({scene, flag, "2"});
    Guest stays(server.game);
    {
      const Guest leaves(server.game);
      EXPECT_TRUE(leaves.client.welcome());
      EXPECT_EQ(Guest(server.game).goodbye.reason(), reason);
    }
    while (stays.ask(request::ask_status()).status().clients() > 1) {
    }
    EXPECT_TRUE(Guest(server.game).client.welcome());
  }
}

TEST_F(Access, AnOperatorGetsInToAFullServer) {
  const Server server({scene, "--max-clients", "1", "--player-token", secret, "--operator-token", secret + "-o"});
  const Guest player(server.game, {.token = secret});
  EXPECT_EQ(Guest(server.game, {.token = secret}).goodbye.reason(), Goodbye::REASON_FULL);
  EXPECT_TRUE(Guest(server.game, {.token = secret + "-o"}).client.welcome());
}

TEST_F(Access, SilenceAndLongMessagesEndAConnectionButAWatcherStays) {
  const Server server({scene, "--hello-seconds", "0.3", "--idle-seconds", "2", "--max-message-kib", "4"});
  Guest watcher(server.game);
  std::future<std::string> idle =
      std::async(std::launch::async, round_trip, server.game.port, proto::frame(hello()), "");
  watcher.loop.run_for(2600ms);
  EXPECT_EQ(last_word(idle.get()), Goodbye::REASON_IDLE);
  EXPECT_TRUE(watcher.ask(request::ping()).has_pong());
  watcher.client.send(request::set(std::vector<sim::Placement>(2000, {{9, 9, 9}})));
  watcher.await([&] { return watcher.client.closed().has_value(); });
  EXPECT_EQ(watcher.goodbye.reason(), Goodbye::REASON_TOO_LARGE);
  EXPECT_EQ(last_word(round_trip(server.game.port, "")), Goodbye::REASON_IDLE);
}

}  // namespace
}  // namespace cairn::test
