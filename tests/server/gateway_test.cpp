// `cairn gateway` as its users meet it: ports, tokens, settings, and who may join.
#include <regex>

#include "tests/server/brokers.hpp"
#include "tests/server/nats_accounts.hpp"

namespace cairn::test {
namespace {

using testing::Not;

const std::string operators_token = "the-token-of-the-operator", players_token = "the-token-of-a-player";

TEST_F(Gateways, ServeTcpTlsWebSocketsAndTheViewer) {
  const Nats nats;
  const std::string own = certify("own", "IP:127.0.0.1");
  const Server world(linked(nats.url(), {scene}), keyed);
  const GatewayProgram plain(linked(nats.url(), {"--idle-seconds", "1"}), keyed);
  const GatewayProgram secure(linked(nats.url(), {"--tls-cert", own, "--tls-key", own + ".key"}), keyed);
  Guest guest(secure.game, {.tls = client::Trust{own}});
  guest.watch_all();
  EXPECT_EQ(guest.client.cells().at({28, 0, 28}).material, guest.client.material("wood"));
  EXPECT_THAT(over_websocket(plain, "Host: localhost:7\r\n", hello().SerializeAsString()), HasSubstr("bedrock"));
  EXPECT_EQ(plain.get("/"), world.get("/"));
  EXPECT_TRUE(plain.await_page("/readyz", " 200 "));
  complaint_of({"health", "--ready", "--http", "127.0.0.1:" + std::to_string(plain.http_port)}, 0);
  EXPECT_THAT(plain.get("/metrics"),
              testing::AllOf(HasSubstr("\ncairn_gateway_linked 1"), Not(HasSubstr("cairn_paused"))));
  EXPECT_TRUE(world.await_page("/metrics", "\ncairn_gateways 2"));
  EXPECT_THAT(Server({scene}).get("/metrics"), Not(HasSubstr("broker")));
}

TEST_F(Gateways, ScriptsRecordingsAndOrdersSeeThePlayersBehindThemButNoTokenTravels) {
  const Nats nats;
  Cable cable(nats.port);
  const std::string secret = folder.write("secret", "0123456789abcdef0123456789abcdef"), tape = folder.path("tape");
  const std::string script = folder.write("game.lua", R"(
    cairn.on("join", function(player) cairn.say("all", player.name .. " is here") end)
    cairn.on("edit", function(player, edit) return edit.box.low.x ~= 9, "not there, " .. player.name end))");
  const Words access{"--jwt-key", secret, "--operator-token", operators_token};
  // No key is given: what both know is enough.
  Server world(linked(cable.url(), joined(access, {scene, "--script", script, "--record", tape})));
  const GatewayProgram first(linked(cable.url(), access)), second(linked(cable.url(), {"--jwt-key", secret}));
  Program signing({"token", "--jwt-key", secret, "--sub", "ada-lovelace", "--name", "Ada"});
  signing.wait();
  const std::string jwt = signing.out().substr(0, signing.out().find('\n'));
  const auto order = [&](const Words& words) {
    return report_of(joined(joined({"admin"}, words), {"--connect", first.game.text(), "--token", operators_token}));
  };
  EXPECT_EQ(Guest(second.game, {.token = operators_token}).goodbye.reason(), v1::Goodbye::REASON_BAD_TOKEN);

  Guest ada(second.game, {.token = jwt});
  ada.watch_all();
  EXPECT_EQ(ada.fill({{9, 0, 9}, {9, 0, 9}}, "stone").refusal().detail(), "not there, Ada");
  EXPECT_TRUE(ada.fill({{8, 0, 9}, {8, 0, 9}}, "stone").has_ack());
  const json listed = order({"clients"})["clients"][0];
  EXPECT_EQ(listed["player"]["subject"], "ada-lovelace");
  EXPECT_EQ(listed["edits"], 1);
  EXPECT_THAT(listed["gateway"].get<std::string>(), testing::EndsWith(":" + std::to_string(second.game.port)));
  order({"ban", listed["player"]["number"].dump()});
  await_goodbye(ada);
  EXPECT_EQ(ada.goodbye.reason(), v1::Goodbye::REASON_BANNED);
  EXPECT_EQ(Guest(first.game, {.token = jwt}).goodbye.reason(), v1::Goodbye::REASON_BANNED);

  EXPECT_EQ(world.stop(SIGTERM), 0);
  EXPECT_EQ(report_of({"replay", tape})["edits"], 1);
  for (const std::string& hidden : {jwt, operators_token, std::string("ada-lovelace"), std::string("bedrock")})
    EXPECT_EQ(cable.traffic().find(hidden), std::string::npos) << hidden;
  EXPECT_THAT(cable.traffic(), HasSubstr("PUB cairn.hut.up."));
}

TEST_F(Gateways, TakeALoadTestBetweenThem) {
  const Nats nats;
  const Server world(linked(nats.url(), {demo, "--tick-rate", "20"}), keyed);
  const GatewayProgram first(linked(nats.url()), keyed), second(linked(nats.url()), keyed);
  for (const GatewayProgram* gateway : {&first, &second}) ASSERT_TRUE(gateway->await_page("/readyz", " 200 "));
  const json report = report_of({"load", "--connect", first.game.text() + "," + second.game.text(), "--clients", "20",
                                 "--seconds", "4", "--verify", "1", "--edit-rate", "4"});
  EXPECT_GT(report["edits_acked"], 20);
  EXPECT_EQ(report["mismatches"], 0);
}

TEST_F(Gateways, MustProveThemselves) {
  const Nats nats;
  const Words tokens{"--operator-token", operators_token, "--player-token", players_token};
  const Server world(linked(nats.url(), joined({scene}, tokens)));
  const GatewayProgram with_a_players_token(linked(nats.url(), {"--player-token", players_token}));
  const GatewayProgram with_its_own(linked(nats.url(), {"--operator-token", "a-token-that-it-made-up"}));
  const GatewayProgram with_a_key(linked(nats.url(), tokens), keyed);
  for (const GatewayProgram* gateway : {&with_a_players_token, &with_its_own, &with_a_key}) {
    gateway->await_log("they share no secret");
    EXPECT_THAT(gateway->get("/readyz"), HasSubstr(" 503 "));
  }
  EXPECT_GT(metric(world, "gateways_refused_total"), 0);
  EXPECT_EQ(metric(world, "gateways"), 0);
  const GatewayProgram sound(linked(nats.url(), tokens));
  EXPECT_EQ(Guest(sound.game, {.token = players_token}).client.welcome().value().role(), v1::ROLE_PLAYER);
}

TEST_F(Gateways, ThatAskForNoTokenAreRefusedByAWorldThatDoes) {
  const Nats nats;
  const Server world(linked(nats.url(), {scene, "--player-token", players_token}), keyed);
  const GatewayProgram open(linked(nats.url(), {"--link-seconds", "2"}), keyed);
  open.await_log("asks its clients for tokens");
  EXPECT_THAT(Guest(open.game).goodbye.detail(), HasSubstr("asks its clients for tokens"));
}

TEST_F(Gateways, WithNoSecretAtAllMustShareTheWorldsUserAndMachine) {
  const Nats nats;
  const Folder elsewhere;
  const Words here{"TMPDIR=" + folder.path("")};
  const Server world(linked(nats.url(), {scene}), here);
  const GatewayProgram near(linked(nats.url()), here), far(linked(nats.url()), {"TMPDIR=" + elsewhere.path("")});
  EXPECT_TRUE(Guest(near.game).client.welcome());
  far.await_log("they share no secret");
  // One that others can read is not trusted.
  std::filesystem::permissions(folder.path("cairn-gateway-key-" + std::to_string(geteuid())),
                               std::filesystem::perms::others_read, std::filesystem::perm_options::add);
  EXPECT_THAT(complaint_of(serving(linked(nats.url(), {scene})), 2, here), HasSubstr("--gateway-key"));
}

TEST_F(Gateways, TakeAKeyAsEditorsSaveItAndEitherOfTwo) {
  const Nats nats;
  const std::string other = folder.write("other", std::string(40, 'o'));
  const Server world(linked(nats.url(), {scene, "--gateway-key", other, "--gateway-key", key}));
  const GatewayProgram gateway(
      linked(nats.url(), {"--gateway-key", folder.write("saved", "\xEF\xBB\xBF" + std::string(32, 'k') + "\r\n")}));
  EXPECT_TRUE(Guest(gateway.game).client.welcome());
}

TEST_F(Gateways, GiveTheBrokerAPasswordOrATokenAndNeverLogIt) {
  for (const auto& [flags, credentials] : {std::pair(Words{"--user", "ada", "--pass", "s3cret,@"}, "ada:s3cret%2C@@"),
                                           std::pair(Words{"--auth", "s3cret"}, "s3cret@")}) {
    const Nats nats(flags);
    const Server world(linked(nats.url(std::string("nats://") + credentials), {scene}), keyed);
    const GatewayProgram right(linked(nats.url(credentials)), keyed), wrong(linked(nats.url("ada:s3cret2@")), keyed);
    EXPECT_TRUE(Guest(right.game).client.welcome());
    wrong.await_log("Authorization Violation");
    EXPECT_THAT(world.err() + right.err() + wrong.err(), Not(HasSubstr("s3cret")));
  }
}

TEST_F(Gateways, GiveTheBrokerACredentialsFile) {
  const NKey owner('O'), account('A'), stranger('A'), user('U');
  const Nats nats({"-c", folder.write("nats.conf", "operator: " + owner.vouch_for(owner, "operator") +
                                                       "\nresolver: MEMORY\nresolver_preload: { " + account.name() +
                                                       ": " + owner.vouch_for(account, "account") + " }\n")});
  const std::string text = account.credentials_for(user);
  const std::string from_windows = "\xEF\xBB\xBF" + std::regex_replace(text, std::regex("\n"), "\r\n");
  const Server world(linked(nats.url(), {scene, "--nats-creds", folder.write("right", text)}), keyed);
  const GatewayProgram right(linked(nats.url(), {"--nats-creds", folder.write("saved", from_windows)}), keyed);
  const GatewayProgram wrong(
      linked(nats.url(), {"--nats-creds", folder.write("wrong", stranger.credentials_for(user))}), keyed);
  for (const Program* each : std::array<const Program*, 2>{&world, &right}) each->await_log("connected to NATS");
  EXPECT_TRUE(Guest(right.game).client.welcome());
  wrong.await_log("Authorization Violation");
}

TEST_F(Gateways, CheckTheBrokersCertificateAndShowTheirOwn) {
  const std::string own = certify("own", "IP:127.0.0.1"), other = certify("other", "DNS:elsewhere.example");
  const Nats nats({"--tlsverify", "--tlscert", own, "--tlskey", own + ".key", "--tlscacert", other});
  const Nats misnamed({"--tlscert", other, "--tlskey", other + ".key"}), without;
  const Words shown{"--nats-cert", other, "--nats-key", other + ".key"};
  const Server world(linked(nats.url("tls://"), joined({scene, "--nats-ca", own}, shown)), keyed);
  EXPECT_TRUE(
      Guest(GatewayProgram(linked(nats.url(), joined({"--nats-ca", own}, shown)), keyed).game).client.welcome());
  for (const Words& wrong : {linked(nats.url("tls://"), shown), linked(nats.url(), {"--nats-ca", own}),
                             linked(misnamed.url(), {"--nats-ca", other}), linked(without.url("tls://"))}) {
    const GatewayProgram gateway(wrong, keyed);
    gateway.await_log("cannot connect to NATS");
    EXPECT_EQ(metric(gateway, "broker_connected"), 0);
  }
}

TEST_F(Gateways, SayWhatIsWrongWithTheirSettings) {
  const std::string url = "nats://127.0.0.1:1";
  const std::vector<std::pair<Words, std::string>> cases{
      {{}, "needs --nats and --world"},
      {{"--nats", url}, "--nats needs --world"},
      {{"--nats", url, "--world", "a.>"}, "letters, digits"},
      {linked("http://a"), "nats:// or tls://"},
      {linked(url, {"--gateway-key", "0123456789abcdef0123456789abcdef"}), "must name a file"},
      {linked(url, {"--gateway-key", folder.write("short", "short\n")}), "at least 32 bytes"},
      {linked(url, {"--nats-creds", scene}), "no NATS credentials file"},
      {linked(url, {"--nats-ca", scene}), "--nats-ca"},
      {linked(url, {"--nats-cert", scene}), "need each other"},
      {linked(url, {"--tick-rate", "5"}), "--tick-rate"}};
  for (const auto& [flags, complaint] : cases) {
    EXPECT_THAT(complaint_of(joined({"gateway", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"}, flags), 2),
                HasSubstr(complaint));
  }
  // As in the image, where it must not make tokens of its own.
  EXPECT_THAT(complaint_of(joined({"gateway"}, linked(url)), 2,
                           {"CAIRN_LISTEN=0.0.0.0:0", "CAIRN_MAKE_TOKENS=true", "CAIRN_DATA=" + folder.path("")}),
              HasSubstr("needs tokens"));
  const Nats small({"-c", folder.write("small.conf", "max_payload: 4096")});
  GatewayProgram(linked(small.url()), keyed).await_log("max_payload");
}

TEST_F(Gateways, ShareAConfigFileWithTheirWorld) {
  const Nats nats;
  const std::string config = folder.write("cairn.toml", "nats = '" + nats.url() + R"('
      world = "hut"
      gateway-key = "key"
      scene = "hut.toml"
      tick-rate = 100
      edits-per-second = 500)");
  const Server world({"--config", config, "--player-token", players_token});
  const GatewayProgram gateway({"--config", config, "--player-token", players_token, "--cells-per-edit", "9"});
  const GatewayProgram bare(linked(nats.url(), {"--player-token", players_token}), keyed);
  for (const auto& [door, cells] : {std::pair(&gateway, 9U), std::pair(&bare, 32768U)}) {
    const v1::Limits limits = Guest(door->game, {.token = players_token}).client.welcome().value().limits();
    EXPECT_EQ(limits.edits_per_second(), 500U);
    EXPECT_EQ(limits.cells_per_edit(), cells);
  }
}

}  // namespace
}  // namespace cairn::test
