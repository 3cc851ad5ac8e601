// JWTs, bans and what else follows a player, in the real program.
#include "tests/server/running.hpp"

namespace cairn::test {
namespace {

class Identity : public Cairn {
 protected:
  static std::string shell(const std::string& command) {
    const Folder scratch;
    EXPECT_EQ(std::system(("(" + command + ") >" + scratch.path("out") + " 2>/dev/null").c_str()), 0) << command;
    return scratch.read("out");
  }
  /// Returns the private key's file. The public one is beside it.
  std::string key_pair(const std::string& name, const std::string& kind = "EC -pkeyopt ec_paramgen_curve:P-256") {
    std::string path = folder.path(name);
    shell("openssl genpkey -algorithm " + kind + " -out " + path + " && openssl pkey -pubout -in " + path + " -out " +
          path + ".pub");
    return path;
  }
  static std::string token(const std::string& key, const Words& more) {
    Program program(joined({"token", "--jwt-key", key}, more));
    EXPECT_EQ(program.wait(), 0) << program.err();
    return program.out().substr(0, program.out().find('\n'));
  }
  /// Made by OpenSSL alone, with a file's bytes as the secret.
  std::string signed_with(const std::string& key, const json& claims, const std::string& algorithm = "HS256") {
    const std::string encode = " | openssl base64 -A | tr '+/' '-_' | tr -d =";
    const auto part = [&](const json& value) { return shell("cat " + folder.write("part", value.dump()) + encode); };
    const std::string text = part({{"alg", algorithm}}) + "." + part(claims);
    return text + "." +
           shell("printf " + text + " | openssl dgst -sha256 -binary -mac HMAC -macopt hexkey:$(od -An -v -tx1 " + key +
                 " | tr -d ' \\n')" + encode);
  }
  json order(const Server& server, const Words& words) {
    return report_of(joined(joined({"admin"}, words), {"--connect", server.game.text(), "--token",
                                                       token(secret, {"--sub", "root", "--role", "operator"})}));
  }

  std::string secret = folder.write("secret", "0123456789abcdef0123456789abcdef\n");
  std::int64_t now = std::time(nullptr);
};

TEST_F(Identity, SoundTokensGetInAndForgedExpiredAndWronglySignedOnesDoNot) {
  const std::string own = key_pair("own");
  const Server server({scene, "--jwt-key", secret, "--jwt-key", own + ".pub"});
  const json ada{{"sub", "ada"}, {"exp", now + 600}, {"name", "Ada"}, {"team", "red"}};
  const auto with = [&](const json& patch) {
    json claims = ada;
    claims.merge_patch(patch);
    return signed_with(secret, claims);
  };
  const Words flags{"--sub", "ada", "--name", "Ada", "--team", "red"};
  for (const std::string& sound : {token(secret, flags), token(own, flags), signed_with(secret, ada)}) {
    const v1::Welcome welcome = Guest(server.game, {.token = sound, .name = "Eve"}).client.welcome().value();
    EXPECT_EQ(std::tuple(welcome.role(), welcome.player().number(), welcome.player().name(), welcome.player().team()),
              std::tuple(v1::ROLE_PLAYER, 1U, "Ada", "red"));
  }
  const std::string player = with(json::object()), admin = with({{"role", "operator"}}),
                    unsigned_admin = admin.substr(0, admin.rfind('.'));
  const std::string none = signed_with(secret, ada, "none");
  const std::vector<std::pair<std::string, std::string>> cases{
      {unsigned_admin + player.substr(player.rfind('.')), "not signed"},
      {token(key_pair("other"), flags), "not signed"},
      {signed_with(folder.write("guess", "fedcba9876543210fedcba9876543210"), ada), "not signed"},
      {signed_with(own + ".pub", ada), "not signed"},
      {none.substr(0, none.rfind('.') + 1), "not signed"},
      {none, "header"},
      {with({{"exp", now - 1}}), "expired"},
      {with({{"exp", nullptr}}), "no expiry"},
      {with({{"nbf", now + 500}}), "not valid yet"},
      {with({{"sub", nullptr}}), "no subject"},
      {with({{"role", "king"}}), "`role`"},
      {with({{"aud", "shop"}}), "`aud`"},
      {signed_with(secret, json::array()), "malformed"},
      {"..", "not signed"},
      {"\xC3\xA9.a.b", "wrong"},
      {"", "needs a token"}};
  for (const auto& [bad, cause] : cases) {
    const Guest guest(server.game, {.token = bad});
    EXPECT_EQ(guest.goodbye.reason(), v1::Goodbye::REASON_BAD_TOKEN) << cause;
    EXPECT_THAT(guest.goodbye.detail(), HasSubstr(cause));
  }
}

TEST_F(Identity, AKeyThatWouldBeUnsafeIsRefusedAtTheStart) {
  const std::string own = key_pair("own"),
                    der = folder.write("der", shell("openssl pkey -pubout -outform DER -in " + own));
  const std::vector<std::pair<std::string, std::string>> cases{
      {own, "private key"},
      {key_pair("edwards", "ED25519") + ".pub", "P-256"},
      {der, "P-256"},
      {folder.write("jwk", R"({"kty": "EC", "crv": "P-256"})"), "P-256"},
      {folder.write("short", "sesame"), "too short"}};
  for (const auto& [key, cause] : cases) EXPECT_THAT(complaint_of(serving({"--jwt-key", key}), 2), HasSubstr(cause));
  EXPECT_THAT(complaint_of({"token", "--jwt-key", own + ".pub", "--sub", "ada"}, 2), HasSubstr("private one"));
}

TEST_F(Identity, KeysTokensAndCertificatesChangeWithoutARestartAndABrokenFileChangesNothing) {
  const std::string tokens = folder.write("tokens", "player first-0123456789abcdef"),
                    certificate = folder.path("certificate");
  const auto certify = [&] {
    return folder.write(std::to_string(++now),
                        shell("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test "
                              "-addext subjectAltName=IP:127.0.0.1 -out " +
                              certificate + " -keyout " + certificate + ".key && cat " + certificate));
  };
  std::string trusted = certify();
  const Server server({scene, "--jwt-key", secret, "--tokens-file", tokens, "--tls-cert", certificate, "--tls-key",
                       certificate + ".key"});
  const auto gets_in = [&](const std::string& with) {
    return Guest(server.game, {.token = with, .tls = client::Trust{trusted}}).client.welcome().has_value();
  };
  const std::string old = token(secret, {"--sub", "ada"});
  Guest stayer(server.game, {.token = old, .tls = client::Trust{trusted}});
  trusted = certify();
  folder.write("secret", "another-secret-of-32-bytes-or-so");
  folder.write("tokens", "player second-0123456789abcdef");
  const std::string fresh = token(secret, {"--sub", "ada"});
  const auto who_gets_in = [&] {
    return std::array{gets_in(old), gets_in("first-0123456789abcdef"), gets_in(""), gets_in(fresh),
                      gets_in("second-0123456789abcdef")};
  };
  EXPECT_EQ(who_gets_in(), (std::array{false, false, false, true, true}));
  for (const char* name : {"secret", "tokens", "certificate"}) folder.write(name, "");
  EXPECT_EQ(who_gets_in(), (std::array{false, false, false, true, true}));
  EXPECT_THAT(server.err(), HasSubstr("keeping the certificate as before"));
  EXPECT_TRUE(stayer.ask(request::ping()).has_pong());
}

TEST_F(Identity, BansPlacesOozesHistoryAndAmendmentsOutlastACrashAndACleanStop) {
  const Words arguments{scene, "--data", data, "--jwt-key", secret, "--player-token", "guests-0123456789abcdef"};
  const client::ClientOptions as_ada{.token = token(secret, {"--sub", "ada"})},
      as_eve{.token = token(secret, {"--sub", "eve", "--name", "E\x1b[2Jve"})},
      as_guest{.token = "guests-0123456789abcdef"};
  for (const int ending : {SIGKILL, SIGTERM}) {
    std::filesystem::remove_all(data);
    std::uint32_t ooze = 0;
    {
      Server server(arguments);
      Guest ada(server.game, as_ada), eve(server.game, as_eve), guest(server.game, as_guest);
      order(server, {"amend", folder.write("more.toml",
                                           "\xEF\xBB\xBF[materials.amber]\r\nkind = 'solid'\r\nabsorbs = 'oil'\r\n")});
      for (Guest* each : {&ada, &eve}) each->ask(request::ping());
      ooze = ada.ask(request::spawn_ooze({50, 0, 50}, ada.client.material("amber"), 8)).ack().ooze();
      const std::uint32_t avatar = ada.ask(request::spawn_avatar()).ack().avatar();
      Guest(server.game, {.token = token(secret, {"--sub", "root", "--role", "operator"})})
          .ask(request::move_avatar(avatar, sim::Vector3{10, 0, 50}));
      eve.fill({{40, 0, 0}, {63, 7, 23}}, "stone");
      order(server, {"save"});
      eve.fill({{20, 0, 20}, {20, 1, 20}}, "amber");
      order(server, {"ban", "--sub", "eve"});
      order(server, {"ban", std::to_string(guest.client.welcome().value().player().number()), "--seconds", "600"});
      eve.await([&] { return eve.goodbye.reason() == v1::Goodbye::REASON_BANNED; });
      server.stop(ending);
    }
    const Server server(arguments);
    EXPECT_EQ(Guest(server.game, as_eve).goodbye.reason(), v1::Goodbye::REASON_BANNED);
    EXPECT_THAT(Guest(server.game, as_guest).goodbye.detail(), HasSubstr("banned until"));
    Guest ada(server.game, as_ada), bob(server.game, {.token = token(secret, {"--sub", "bob"})});
    EXPECT_EQ(bob.ask(request::steer_ooze(ooze, 1, 0)).refusal().reason(), v1::Refusal::REASON_FORBIDDEN);
    ada.ask(request::spawn_avatar());
    ada.await([&] { return ada.client.avatars().own() != nullptr; });
    EXPECT_EQ(ada.client.avatars().own()->walker.position.holder().z, 50);

    EXPECT_EQ(order(server, {"who", "20,1,20"})["changes"].at(0)["player"]["subject"], "eve");
    Program players({"admin", "players"}, {"CAIRN_JWT_KEY=" + secret, "CAIRN_LISTEN=" + server.game.text()});
    EXPECT_EQ(players.wait(), 0) << players.err();
    EXPECT_THAT(players.out(), testing::AllOf(HasSubstr("for good"), testing::Not(HasSubstr("\x1b"))));
    EXPECT_EQ(order(server, {"undo", "--sub", "eve"})["cells"], 24 * 8 * 24 + 2);
    order(server, {"unban", "--sub", "eve"});
    EXPECT_TRUE(Guest(server.game, as_eve).fill({{20, 0, 20}, {20, 0, 20}}, "amber").has_ack());
    order(server, {"reset"});
    ada.watch_all();
    EXPECT_EQ(ada.client.cells().at({20, 0, 20}).material, sim::air);
    EXPECT_EQ(ada.client.cells().at({28, 0, 28}).material, ada.client.material("wood"));
  }
}

TEST_F(Identity, ASavedWorldOpensWithItsPlayersTheirPlacesAndWhatTheyDid) {
  std::filesystem::copy(CAIRN_SOURCE_DIR "/tests/fixtures/players-2", data);
  EXPECT_EQ(report_of({"info", data})["hash"], "0e43eca27f8e62b8");
  const Server server({"--data", data, "--jwt-key", secret});
  EXPECT_EQ(Guest(server.game, {.token = token(secret, {"--sub", "vandal"})}).goodbye.reason(),
            v1::Goodbye::REASON_BANNED);
  Guest builder(server.game, {.token = token(secret, {"--sub", "builder"})});
  builder.ask(request::spawn_avatar());
  builder.await([&] { return builder.client.avatars().own() != nullptr; });
  EXPECT_EQ(builder.client.avatars().own()->walker.position.in_cells(), (sim::Vector3{13.5, 1, 13.5}));
  order(server, {"undo", "--sub", "vandal"});
  const v1::Contents left = builder.ask(request::ask_box({{0, 1, 0}, {31, 15, 31}})).contents();
  std::map<std::uint32_t, std::uint64_t> held;
  for (const v1::Amount& each : left.cells()) held[each.material()] = each.amount();
  EXPECT_EQ(held[builder.client.material("wood")], 48U);
  EXPECT_EQ(held[builder.client.material("amber")], 0U);
}

TEST_F(Identity, ARecordingOfWalkersAnUndoAnAmendmentAndAResetReplays) {
  const std::string recording = folder.path("play.rec"), endless = CAIRN_SOURCE_DIR "/examples/endless.toml";
  for (const std::string& world : {scene, endless}) {
    Server server({world, "--no-save", "--record", recording, "--tick-rate", "40"});
    const auto obey = [&](const Words& words) {
      report_of(joined(joined({"admin"}, words), {"--connect", server.game.text()}));
    };
    Program bots(
        {"load", "--connect", server.game.text(), "--clients", "4", "--seconds", "4", "--edit-rate", "3", "--json"});
    Guest guest(server.game);
    guest.ask(request::spawn_avatar());
    guest.client.send(request::input({.x = 127}));
    guest.await([&] { return guest.client.avatars().own() != nullptr; });
    const sim::CellPos place = guest.client.avatars().own()->walker.position.holder();
    guest.ask(request::explode(place, 3, 50));
    obey({"undo", std::to_string(guest.client.welcome().value().player().number())});
    obey({"amend", folder.write("more.toml", "players.speed = 8\nmaterials.glass.colour = '#112233'")});
    guest.fill(sim::Box::around(place + sim::up, 1), "stone");
    obey({"reset"});
    ASSERT_EQ(bots.wait(), 0) << bots.err() << bots.out();
    EXPECT_EQ(json::parse(bots.out())["avatars"], 4);
    ASSERT_EQ(server.stop(SIGTERM), 0);
    report_of({"replay", recording, "--threads", "1"});
  }
}

}  // namespace
}  // namespace cairn::test
