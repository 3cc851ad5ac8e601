// The real program with a script.
#include <random>
#include <regex>

#include "formats/text/text.hpp"
#include "tests/server/running.hpp"

namespace cairn::test {
namespace {

std::string in_source(const std::string& path) { return CAIRN_SOURCE_DIR "/" + path; }
std::string text_of(const std::string& path) { return formats::read_file(in_source(path), 1 << 20); }

class Scripts : public Cairn {
 protected:
  static void expect_to_pass(const std::string& world, const std::string& script) {
    const json report = report_of({"run", world, "--script", script, "--ticks", "20000"});
    EXPECT_GT(report["script"]["tests_passed"], 0);
    EXPECT_EQ(report["ledger_balances"], true);
  }
  static json audit(Guest& guest) { return json::parse(guest.ask(request::game("audit")).ack().json()); }

  std::string bank = in_source("tests/scripts/bank.lua"), vault = in_source("tests/scripts/vault.toml");
};

TEST_F(Scripts, EachFunctionDoesWhatItSays) {
  expect_to_pass(in_source("tests/scripts/yard.toml"), in_source("tests/scripts/api.lua"));
}

TEST_F(Scripts, TheyWorkInAnEndlessWorld) {
  expect_to_pass(in_source("examples/endless.toml"), in_source("tests/scripts/endless.lua"));
}

TEST_F(Scripts, BotsPlayARoundOfSiege) {
  expect_to_pass(in_source("examples/siege/scene.toml"), in_source("examples/siege/test.lua"));
}

TEST_F(Scripts, TheTutorialWorksAtEachStep) {
  const std::string page = text_of("docs/tutorial.md");
  const std::regex opening("```\\w+ ([\\w.]+)\n");
  std::optional<Server> server;
  int files = 0;
  for (auto block = std::sregex_iterator(page.begin(), page.end(), opening); block != std::sregex_iterator();
       ++block, ++files) {
    const std::string name = (*block)[1], rest = block->suffix();
    folder.write(name, folder.read(name) + rest.substr(0, rest.find("```")));
    if (name != "game.lua") continue;
    if (server) report_of({"admin", "reload", "--connect", server->game.text()});
    if (!server) server.emplace(Words{folder.path("scene.toml"), "--script", folder.path(name), "--data", data});
    Guest guest(server->game);
    EXPECT_TRUE(guest.fill({{12, 20, 12 + files}, {12, 20, 12 + files}}, "air").has_ack());
    EXPECT_EQ(guest.fill({{0, 1, 0}, {0, 1, 0}}, "stone").refusal().detail(), "Dig one brick at a time.");
    if (files > 1) {
      EXPECT_EQ(guest.client.hud().status(0), "Your score: 1");
    }
  }
  EXPECT_EQ(files, 5);
  expect_to_pass(folder.path("scene.toml"), folder.path("test.lua"));
}

TEST_F(Scripts, TheAnnotationsAndTheReferenceHaveEveryFunctionAndNoOther) {
  const std::string lister = folder.write("list.lua", R"(
    for name, value in pairs(cairn) do if type(value) == "function" then print("cairn." .. name) end end
    for name in pairs(cairn.storage) do print("cairn.storage." .. name) end)");
  const auto names_in = [](const std::string& text, const char* pattern) {
    const std::regex name(pattern);
    return std::set<std::string>(std::sregex_token_iterator(text.begin(), text.end(), name, 1),
                                 std::sregex_token_iterator());
  };
  std::set<std::string> real =
      names_in(complaint_of({"run", scene, "--script", lister, "--ticks", "0"}, 0), "script: (\\S+)");
  EXPECT_GT(real.size(), 40U);
  EXPECT_EQ(names_in(text_of("server/script/annotations/cairn.lua"), "\nfunction ([\\w.]+)"), real);
  real.insert({"cairn.everyone", "cairn.lua"});
  EXPECT_EQ(names_in(text_of("docs/scripts.md"), "`(cairn\\.[\\w.]+)"), real);
}

TEST_F(Scripts, MistakesGiveAStatusAndAPlace) {
  const auto offline = [&](const char* text, int status) {
    return complaint_of({"run", scene, "--script", folder.write("game.lua", text), "--ticks", "9"}, status);
  };
  EXPECT_THAT(offline("\ncairn.on('edits', print)", 2),
              HasSubstr("game.lua:2: cairn.on: there is no handler called 'edits'; did you mean 'edit'?"));
  EXPECT_THAT(offline("cairn.after(0, function() error('\\27[2J\\nforged') end)", 1),
              HasSubstr("game.lua:1: \\x1b[2J\\x0aforged"));
  EXPECT_THAT(offline("cairn.test('slow', function() cairn.wait(1) end)", 1), HasSubstr("give more --ticks"));
  EXPECT_THAT(offline("cairn.test('wrong', function() assert(false) end)", 1), HasSubstr("failed: wrong"));
  EXPECT_THAT(complaint_of(serving({scene, "--data", data, "--script", folder.write("game.lua", "if")}), 2),
              HasSubstr("game.lua:1:"));
  EXPECT_FALSE(std::filesystem::exists(data));
  EXPECT_THAT(complaint_of(serving({scene, "--script", folder.path("absent.lua")}), 2),
              HasSubstr("absent.lua: cannot be read"));
  EXPECT_THAT(complaint_of(serving({scene, "--script", ""}), 2), HasSubstr("is empty"));
}

TEST_F(Scripts, KillsUnderLoadNeverLeaveTheStockAndTheBlocksOutOfStep) {
  const char* wanted = std::getenv("TEST_KILLS");
  const int kills = wanted != nullptr ? std::stoi(wanted) : 12;
  std::mt19937 random(7);
  const Words arguments{vault, "--script", bank, "--data", data, "--checkpoint-seconds", "0.1"};
  int acknowledged = 0;
  for (int kill = 0; kill <= kills && !HasFailure(); ++kill) {
    Server server(arguments);
    Guest guest(server.game);
    const json books = audit(guest);
    ASSERT_EQ(books["stock"].get<int>() + books["placed"].get<int>(), 100'000) << kill << ": " << books;
    ASSERT_GE(books["deals"], acknowledged);
    acknowledged = books["deals"];
    const Program bots({"load", "--connect", server.game.text(), "--clients", "10", "--edit-rate", "10", "--seconds",
                        "5", "--seed", std::to_string(kill)});
    const std::jthread killer([&, life = std::chrono::microseconds(random() % 400'000)] {
      std::this_thread::sleep_for(life);
      server.stop(SIGKILL);
    });
    const auto trade = [&] {
      std::vector<std::uint64_t> numbers;
      for (int count = 0; count < 6; ++count) {
        const sim::CellPos corner{static_cast<int>(random() % 12), 200, static_cast<int>(random() % 12)};
        const char* material = random() % 3 == 0 ? "air" : "gold";
        numbers.push_back(guest.client.send(
            request::fill({corner, corner + sim::CellPos{2, 1, 2}}, guest.client.material(material))));
      }
      numbers.push_back(guest.client.send(request::game(random() % 16 == 0 ? "reset" : "gift")));
      for (const std::uint64_t number : numbers) acknowledged += guest.reply_to(number).has_ack() ? 1 : 0;
    };
    EXPECT_THROW(while (true) trade(), std::runtime_error);
  }
  EXPECT_GT(acknowledged, 10 * kills);
}

TEST_F(Scripts, WhatAReloadDoesInAPauseIsSavedToo) {
  const std::string script = folder.write("game.lua", text_of("tests/scripts/bank.lua"));
  {
    const Server server({vault, "--script", script, "--data", data, "--checkpoint-seconds", "0.01"});
    const auto obey = [&](const char* order) { report_of({"admin", order, "--connect", server.game.text()}); };
    for (const char* order : {"pause", "save"}) obey(order);
    folder.write("game.lua", text_of("tests/scripts/bank.lua") + "\ngive()");
    for (const char* order : {"reload", "save", "reload"}) obey(order);
  }
  const Server server({"--script", bank, "--data", data});
  Guest guest(server.game);
  EXPECT_EQ(audit(guest), (json{{"deals", 0}, {"placed", 2}, {"stock", 99'998}}));
}

TEST_F(Scripts, ARecordingReplaysWithoutTheScript) {
  const std::string recording = folder.path("play.rec");
  Server server({"--config", in_source("examples/siege/cairn.toml"), "--no-save", "--record", recording});
  Guest guest(server.game);
  guest.await([&] { return guest.client.avatars().own() != nullptr; });
  // The shot comes first, since bots may dig the trebuchet away.
  for (int tries = 0; !guest.ask(request::game("shot", R"({"x": 50, "y": 6, "z": 20})")).has_ack(); ++tries) {
    ASSERT_LT(tries, 200);
    guest.ask(request::game("ready"));
  }
  Program bots({"load", "--connect", server.game.text(), "--clients", "30", "--seconds", "1", "--edit-rate", "40",
                "--max-refused", "1"});
  bots.wait();
  guest.await_tick(guest.client.last_tick().tick() + 100);
  ASSERT_EQ(server.stop(SIGTERM), 0);
  EXPECT_THAT(server.err(), testing::Not(HasSubstr("[error]")));
  EXPECT_GT(report_of({"replay", recording, "--threads", "1"})["edits"], 30);
}

TEST_F(Scripts, ASavedWorldOpensWithItsStorageAndSoDoItsBackups) {
  std::filesystem::copy(in_source("tests/fixtures/storage-2"), data);
  complaint_of({"backup", data, folder.path("copy")}, 0);
  complaint_of({"backup", data, folder.path("rebuilt"), "--drop-damaged"}, 0);
  for (const std::string& world : {data, folder.path("copy"), folder.path("rebuilt")})
    expect_to_pass(world, in_source("tests/scripts/stored.lua"));
  EXPECT_THAT(Server({"--data", data}).await_log("without --script"), HasSubstr("none of its rules hold"));
}

}  // namespace
}  // namespace cairn::test
