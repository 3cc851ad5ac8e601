// A service with a script. tests/scripts has what a script can check by itself.
#include <gmock/gmock.h>

#include "tests/server/played.hpp"
#include "tests/server/program.hpp"

namespace cairn::server {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Refusal = v1::Refusal;

class Scripted : public Played {
 protected:
  /// The message "eval" answers with the value of its Lua expression.
  void play(const std::string& text) {
    service.reset();
    source = std::make_unique<LiveSource>(std::make_unique<sim::Engine>(yard(), sim::Settings{2}));
    service = std::make_unique<Service>(*source, Service::Setup{20, settings, metrics, meter}, formats::PlayerRecords(),
                                        Service::Script{lua::Sources(write(text))});
  }
  std::string write(const std::string& text) {
    return folder.write("game.lua", text + R"(
      cairn.on("message", function(player, name, code)
        if name == "eval" then return load("local player = ... return " .. code)(player) end
      end))");
  }
  std::string eval(const Player& player, const std::string& code) {
    const v1::ServerMessage reply = ask(player, request::game("eval", '"' + code + '"'));
    return reply.has_refusal() ? reply.refusal().detail() : reply.ack().json();
  }
  [[nodiscard]] v1::ClientMessage put(int x, const char* material = "stone", int y = 0) const {
    return request::fill({{x, y, 9}, {x, y, 9}}, id(material));
  }
  static std::vector<std::string> lines_of(const Player& player) {
    std::vector<std::string> lines;
    for (const v1::ServerMessage& message : std::exchange(player->replies, {})) {
      if (message.has_said()) lines.push_back(message.said());
    }
    return lines;
  }

  test::Folder folder;
};

TEST_F(Scripted, ARefusalHasTheScriptsReasonAndBindsOperators) {
  play(R"(cairn.on("edit", function(player, edit) if edit.box.low.y < 4 then return false, "too deep" end end))");
  const Player owner = join();
  const Refusal refusal = ask(owner, put(1)).refusal();
  EXPECT_EQ(refusal.reason(), Refusal::REASON_AGAINST_RULES);
  EXPECT_EQ(refusal.detail(), "too deep");
  EXPECT_EQ(refusal_of(owner, request::explode({0, 6, 0}, 3, 1'000'000)), Refusal::REASON_AGAINST_RULES);
  EXPECT_EQ(refusal_of(owner, request::set_wind(1, 0)), Refusal::REASON_AGAINST_RULES);
  EXPECT_EQ(refusal_of(owner, request::push(99, {1, 0, 0})), Refusal::REASON_AGAINST_RULES);
  EXPECT_EQ(world().at({1, 0, 9}).material, sim::air);
  EXPECT_TRUE(ask(owner, put(1, "bedrock", 4)).has_ack());
  EXPECT_TRUE(ask(owner, request::spawn_avatar()).has_ack());
  EXPECT_TRUE(ask(owner, request::remove_avatar()).has_ack());
  const Player tool = greet();
  tool->is_unscripted = true;
  EXPECT_TRUE(ask(tool, put(1)).has_ack());
}

TEST_F(Scripted, EachEditIsJudgedInTheWorldThatThoseBeforeItLeft) {
  play(R"(seen = {}
    cairn.on("edit", function(_, edit) seen[#seen + 1] = {edit.places, edit.replaces, cairn.inspect(edit.box.low).material} end)
    cairn.on("edited", function(_, _, result) table.insert(seen[#seen], result.removed) end))");
  const Player ann = enter(), bob = enter();
  send(ann, put(1));
  send(bob, request::set(std::vector<sim::Placement>{{{1, 0, 9}, id("steel")}, {{1, 0, 9}, id("wood")}}));
  send(ann, request::expecting(put(1, "air"), {{1, 0, 9}, {1, 0, 9}}, {id("stone")}));
  tick();
  EXPECT_EQ(ann->replies.back().refusal().reason(), Refusal::REASON_UNEXPECTED);
  EXPECT_EQ(bob->replies.back().ack().removed_size(), 0);
  ask(bob, put(1, "wood"));
  EXPECT_EQ(
      eval(ann, "seen"),
      R"([[{"stone":1},[],"air",[]],[{"steel":1,"wood":1},{"steel":1,"stone":1},"stone",{"steel":1,"stone":1}],[[],[],"wood",[]]])");
}

TEST_F(Scripted, AFailedCallLeavesNothingBehindAndHarmsNobodyElse) {
  play(R"(cairn.on("edit", function(player, edit)
    cairn.storage.set("paid", edit.material)
    cairn.fill{box = {0, 9, 0}, material = "bedrock"}
    cairn.say(cairn.everyone, edit.material)
    cairn.set_team(player, edit.material)
    cairn.after(0, function() cairn.say(player, "later") end)
    if edit.material == "glass" then error("a secret") end
  end))");
  const Player ann = enter(), owner = join();
  const Refusal refusal = ask(ann, put(1, "glass")).refusal();
  EXPECT_EQ(refusal.reason(), Refusal::REASON_SCRIPT_FAILED);
  EXPECT_EQ(refusal.detail(), "the game's script failed at game.lua:7");
  EXPECT_EQ(ask(owner, put(1, "glass")).refusal().detail(), "game.lua:7: a secret");
  EXPECT_EQ(eval(ann, "{cairn.storage.keys(), player.team or false, cairn.material_at{0, 9, 0}}"),
            R"([[],false,"air"])");
  EXPECT_THAT(lines_of(ann), ElementsAre());
  EXPECT_EQ(metrics.script_errors.Value(), 2);
  EXPECT_TRUE(ask(ann, put(1)).has_ack());
  EXPECT_EQ(eval(ann, "{cairn.storage.keys(), player.team, cairn.material_at{0, 9, 0}}"),
            R"([["paid"],"stone","bedrock"])");
  EXPECT_THAT(lines_of(ann), ElementsAre("stone", "later"));
}

TEST_F(Scripted, ALaterRefusalTakesBackWhatEarlierHandlersCharged) {
  play(R"(cairn.on("edit", function() cairn.storage.set("stock", 9) end)
    cairn.on("edit", function(player) cairn.storage.set("strikes", 1) return nil, "no\xff" end))");
  const Player ann = enter();
  EXPECT_EQ(ask(ann, put(1)).refusal().detail(), "no");
  EXPECT_EQ(eval(ann, "cairn.storage.keys()"), R"(["strikes"])");
}

TEST_F(Scripted, NothingGetsPastARuleOnMaterials) {
  play(R"(cairn.on("edit", function(_, edit) seen = {edit.places, edit.replaces} end)
    cairn.on("edited", function(_, _, result) seen[3] = result.removed end))");
  const Player ann = enter();
  ask(ann, request::launch({{9, 40, 9}, {9, 41, 9}}, id("steel")));
  ask(ann, request::fill({{9, 30, 9}, {9, 42, 9}}, sim::air));
  EXPECT_EQ(eval(ann, "seen"), R"([[],{"steel":2},{"steel":2}])");
  ask(ann, put(1, "wood"));
  ask(ann, request::ignite({{1, 0, 9}, {1, 0, 9}}));
  ask(ann, put(1, "wood"));
  EXPECT_EQ(eval(ann, "seen"), R"([{"wood":1},{"wood":1},{"wood":1}])");
}

TEST_F(Scripted, WhatAKickedClientHadSentAlreadyIsRefused) {
  play(R"(cairn.on("join", function(player) if not player.subject then cairn.kick(player) end end))");
  const Player ann = enter("ann"), stranger = greet(v1::ROLE_PLAYER);
  send(stranger, put(1));
  send(stranger, request::game("eval", R"("cairn.storage.set('heard', 1) ")"));
  tick(2);
  EXPECT_EQ(eval(ann, "{cairn.material_at{1, 0, 9}, cairn.storage.keys()}"), R"(["air",[]])");
}

TEST_F(Scripted, AnEditWaitsUntilItsAftermathCanHaveAWholeBudget) {
  play(
      R"(cairn.on("edited", function(_, edit) for _ = 1, edit.places.glass and 1e9 or 1e5 do end count = (count or 0) + 1 end))");
  const Player ann = enter();
  ask(ann, put(1, "glass"));
  EXPECT_EQ(refusal_of(ann, put(2)), Refusal::REASON_BUSY);
  tick(20);
  EXPECT_TRUE(ask(ann, put(2)).has_ack());
  EXPECT_EQ(eval(ann, "count"), "1");
}

TEST_F(Scripted, RunawayHandlersGetABoundedShareOfEachTickAndShutNobodyOut) {
  play(R"(steps = 0
    local function spin() while true do steps = steps + 1 end end
    local text = ("x"):rep(5e5)
    cairn.on("edit", function(player, edit)
      if edit.material == "glass" and player.number % 2 == 0 then spin() end
      while edit.material == "glass" do local _ = text .. text end
    end)
    cairn.on("tick", spin)
    cairn.every(0, spin))");
  const Player ann = enter();
  std::vector<Player> vandals(20);
  for (Player& vandal : vandals) vandal = enter();
  const int before = std::stoi(eval(ann, "steps"));
  constexpr int ticks = 40, ticks_to_find_them_out = 1;
  for (int round = 0; round < ticks; ++round, now += std::chrono::milliseconds(50)) {
    for (const Player& vandal : vandals) send(vandal, put(0, "glass"));
    EXPECT_TRUE(ask(ann, put(round - 20)).has_ack() || round < ticks_to_find_them_out) << round;
  }
  EXPECT_EQ(world().at({0, 0, 9}).material, id("stone"));
  // Unchecked, the 22 would take 250,000 steps each in every tick.
  EXPECT_LT(std::stoi(eval(ann, "steps")) - before, ticks * 400'000);
}

TEST_F(Scripted, AScriptThatFillsItsMemoryIsStartedAfreshWithItsStorage) {
  settings.script_memory_mib = 4;
  play(R"(hoard, text = {}, ("x"):rep(1e5)
    cairn.on("start", function() cairn.storage.set("starts", (cairn.storage.get("starts") or 0) + 1) end)
    cairn.on("join", function(player) player.score = 0 end)
    cairn.on("edit", function(_, edit)
      local own = edit.material == "glass" and hoard or {}
      while edit.material ~= "stone" do own[#own + 1] = text .. #own end
    end))");
  const Player ann = enter(), bob = enter(), eve = enter();
  EXPECT_THAT(ask(bob, put(1, "steel")).refusal().detail(), HasSubstr("game.lua:6"));
  EXPECT_EQ(eval(ann, "cairn.storage.get('starts')"), "1");
  folder.write("game.lua", "error('not to be read without an order')");
  EXPECT_EQ(refusal_of(eve, put(1, "glass")), Refusal::REASON_SCRIPT_FAILED);
  EXPECT_TRUE(ask(ann, put(1)).has_ack());
  EXPECT_EQ(eval(ann, "{cairn.storage.get('starts'), #hoard, player.score}"), "[2,0,0]");
}

TEST_F(Scripted, AReloadTakesEffectWholeOrNotAtAll) {
  play(R"(version = 1 cairn.every(0.05, function() cairn.say("blue", "old") end))");
  const Player ann = walk_in(), owner = join();
  for (const char* broken : {"version = 2 if", "version = 2 while true do end", "require 'absent'",
                             "cairn.storage.set('k', 1) cairn.on('start', function() cairn.reset() error('no') end)"}) {
    write(broken);
    EXPECT_THAT(order(owner, request::admin(v1::Admin::ACTION_RELOAD_SCRIPT)).refusal().detail(),
                HasSubstr("game.lua:"));
    EXPECT_EQ(eval(ann, "{version, #cairn.storage.keys()}"), "[1,0]");
  }
  EXPECT_EQ(refusal_of(ann, request::admin(v1::Admin::ACTION_RELOAD_SCRIPT)), Refusal::REASON_FORBIDDEN);
  write(R"(cairn.on("join", function(player) cairn.say(player, cairn.avatar(player) and "walks" or "watches") end))");
  eval(ann, "cairn.set_team(player, 'blue')");
  tick();
  EXPECT_EQ(lines_of(ann).back(), "old");
  EXPECT_TRUE(order(owner, request::admin(v1::Admin::ACTION_RELOAD_SCRIPT)).has_ack());
  tick(3);
  EXPECT_THAT(lines_of(ann), ElementsAre("walks"));
}

TEST_F(Scripted, APlayerJoinsOnceAndLeavesAfterItsLastConnectionAndRequest) {
  play(R"(log = {}
    for _, name in ipairs{"join", "edit", "leave"} do
      cairn.on(name, function(player) if player.subject then log[#log + 1] = name .. " " .. tostring(player.connected) end end)
    end
    cairn.on("join", function(player) cairn.set_team(player, "red") cairn.show(player, {status = {"hello"}}) end))");
  const Player witness = enter(), first = enter("ann"), second = enter("ann"), viewer = greet(v1::ROLE_VIEWER, "eve");
  EXPECT_EQ(second->team, "red");
  EXPECT_TRUE(
      std::ranges::any_of(second->replies, [](const auto& reply) { return reply.amended().player().team() == "red"; }));
  EXPECT_TRUE(std::ranges::any_of(second->replies, &v1::ServerMessage::has_hud));
  first->gone = true;
  tick(2);
  send(second, request::game("first"));
  send(second, put(1));
  second->gone = true;
  tick(3);
  EXPECT_EQ(eval(witness, "log"), R"(["join true","edit true","leave false"])");
  enter("bob")->gone = true;
  enter("cy");
  EXPECT_EQ(eval(witness, "{log[5], log[6]}"), R"(["leave false","join true"])");
  EXPECT_EQ(refusal_of(viewer, request::game("x")), Refusal::REASON_FORBIDDEN);
}

TEST_F(Scripted, MessagesReachAPlayerATeamARegionOrEveryone) {
  play("");
  const Player ann = walk_in(), bob = enter(), viewer = greet(v1::ROLE_VIEWER);
  ask(viewer, request::subscribe({{32, 0, 32}, {40, 9, 40}}));
  eval(bob, "cairn.set_team(player, 'blue')");
  eval(ann,
       "cairn.say(player, 'ann'), cairn.say('blue', 'blue'), cairn.say({{-2, 0, -2}, {2, 2, 2}}, 'middle'), "
       "cairn.say({40, 0, 40}, 'corner'), cairn.say(cairn.everyone, 'all'), cairn.send(player, 'n', {a = {1}})");
  EXPECT_EQ(ann->replies.rbegin()[1].game().json(), R"({"a":[1]})");
  EXPECT_THAT(lines_of(ann), ElementsAre("ann", "middle", "all"));
  EXPECT_THAT(lines_of(bob), ElementsAre("blue", "middle", "corner", "all"));
  EXPECT_THAT(lines_of(viewer), ElementsAre("corner", "all"));
  for (int time = 0; time < 3; ++time) eval(ann, "cairn.show(player, {status = {'same'}})");
  EXPECT_EQ(std::ranges::count_if(ann->replies, &v1::ServerMessage::has_hud), 1);
}

TEST_F(Scripted, ABadMessageIsRefusedBeforeTheScriptHearsOfIt) {
  EXPECT_EQ(refusal_of(enter(), request::game("x")), Refusal::REASON_UNSUPPORTED);
  play("");
  const Player ann = enter();
  EXPECT_EQ(refusal_of(ann, request::game("")), Refusal::REASON_OUT_OF_RANGE);
  EXPECT_EQ(refusal_of(ann, request::game("x", "{oops")), Refusal::REASON_OUT_OF_RANGE);
  EXPECT_EQ(refusal_of(ann, request::game("x", std::string(99, '[') + std::string(99, ']'))),
            Refusal::REASON_OUT_OF_RANGE);
  EXPECT_EQ(refusal_of(ann, request::game(std::string(65, 'x'))), Refusal::REASON_TOO_LARGE);
  EXPECT_EQ(refusal_of(ann, request::game("x", std::string(16385, ' '))), Refusal::REASON_TOO_LARGE);
  EXPECT_THAT(eval(ann, "print"), HasSubstr("failed at game.lua:2"));
  for (int count = 0; count < 60; ++count) send(ann, request::game("x"));
  tick();
  EXPECT_TRUE(std::ranges::any_of(
      ann->replies, [](const auto& reply) { return reply.refusal().reason() == Refusal::REASON_TOO_FAST; }));
}

TEST_F(Scripted, AClientsMessagesAndEditsNeverOvertakeEachOther) {
  play(R"(log = ""
    cairn.on("edit", function() log = log .. "e" end)
    cairn.on("message", function(_, name) if name == "m" then log = log .. "m" end end))");
  const Player ann = enter(), owner = join();
  const auto send_mixed = [&] {
    for (const char kind : std::string("emmee")) send(ann, kind == 'e' ? put(1) : request::game("m"));
    tick(4);
  };
  send_mixed();
  order(owner, request::admin(v1::Admin::ACTION_PAUSE));
  send_mixed();
  order(owner, request::admin(v1::Admin::ACTION_RESUME));
  tick(4);
  EXPECT_EQ(eval(ann, "log"), "\"emmeeemm\"");
  EXPECT_EQ(std::ranges::count(ann->replies, Refusal::REASON_PAUSED,
                               [](const auto& reply) { return reply.refusal().reason(); }),
            2);
}

TEST_F(Scripted, AnAvatarWalksOnThroughAChangeOfTeamAndARespawn) {
  play(R"(cairn.on("spawn", function(player) return {10.5, 0, 10.5} end))");
  const Player ann = walk_in(), bob = enter();
  EXPECT_EQ(place_of(ann), (sim::Vector3{10.5, 0, 10.5}));
  eval(ann, "cairn.move_avatar(player, {10.5, 0, 20.5})");
  ask(ann, request::spawn_avatar());
  EXPECT_EQ(place_of(ann).z, 20.5);
  send(ann, request::remove_avatar());
  ask(ann, request::spawn_avatar());
  EXPECT_EQ(place_of(ann).z, 10.5);
  send(ann, request::input({.x = 127}));
  eval(ann, "cairn.set_team(player, 'red')");
  tick(10);
  EXPECT_EQ(bob->avatars.at(ann->standing.avatar).team, "red");
  EXPECT_GT(place_of(ann).x, 12);
  eval(ann, "cairn.spawn_avatar(player, {-20, 0, 0})");
  tick(10);
  EXPECT_THAT(place_of(ann).x, testing::AllOf(testing::Gt(-19), testing::Lt(-17)));
}

TEST_F(Scripted, AnOperatorsResetCallsTheHandlerWhoseEditsLandInTheNewWorld) {
  play(R"(cairn.on("reset", function() cairn.fill{box = {2, 0, 9}, material = "wood"} end))");
  const Player owner = join();
  ask(owner, put(1));
  order(owner, request::admin(v1::Admin::ACTION_RESET));
  EXPECT_EQ(world().at({1, 0, 9}).material, sim::air);
  EXPECT_EQ(world().at({2, 0, 9}).material, id("wood"));
}

}  // namespace
}  // namespace cairn::server
