// Who, undo, reset and amend, on a live world.
#include <gmock/gmock.h>

#include <random>

#include "tests/server/played.hpp"

namespace cairn::server {
namespace {

using v1::Admin;
using v1::Refusal;

class Overseen : public Played {
 protected:
  void SetUp() override {
    settings.edits_per_second = 100'000;
    Played::SetUp();
    admin = join();
    owner = enter("owner");
    vandal = enter("vandal");
  }
  void fill(const Player& player, const sim::Box& box, std::string_view material) {
    ASSERT_TRUE(ask(player, request::fill(box, id(material))).has_ack());
  }
  std::uint64_t undo(const Player& player, std::uint64_t since = 0) {
    v1::ClientMessage message = request::admin(Admin::ACTION_UNDO, player->standing.player);
    message.mutable_admin()->set_since(since);
    const v1::ServerMessage reply = order(admin, message);
    EXPECT_TRUE(reply.has_ack());
    return reply.ack().cells();
  }
  v1::ServerMessage amend(const std::string& text) {
    v1::ClientMessage message = request::admin(Admin::ACTION_AMEND);
    message.mutable_admin()->set_text(text);
    return order(admin, message);
  }
  /// All but air.
  [[nodiscard]] std::map<sim::CellPos, std::string> picture(const sim::Box& box = {{-24, 0, -24}, {24, 24, 24}}) const {
    std::map<sim::CellPos, std::string> cells;
    box.for_each_cell([&](sim::CellPos pos) {
      if (const sim::Cell cell = world().at(pos); cell.material != sim::air)
        cells[pos] = world().materials().name(cell.material);
    });
    return cells;
  }
  [[nodiscard]] std::uint64_t held(std::string_view material) const {
    return source->simulation()->holdings().amounts[id(material)];
  }

  Player admin, owner, vandal;
};

TEST_F(Overseen, ATowerThatWasBroughtDownIsTracedAndStandsAgainWithoutItsRubble) {
  fill(owner, {{0, 0, 0}, {2, 11, 2}}, "stone");
  fill(owner, {{-1, 12, -1}, {3, 13, 3}}, "glass");
  settle();
  const auto before = picture();
  fill(vandal, {{0, 0, 0}, {2, 5, 2}}, "air");
  settle();
  ASSERT_GT(held("rubble") + held("sand"), 0U);

  v1::ClientMessage who = request::admin(Admin::ACTION_WHO);
  proto::write(sim::Box{{1, 13, 1}, {1, 13, 1}}, who.mutable_admin()->mutable_box());
  const v1::History history = order(admin, who).history();
  ASSERT_EQ(history.entries_size(), 2);
  EXPECT_EQ(std::pair(history.entries(0).player().subject(), history.entries(0).edited()),
            std::pair(vandal->subject, false));
  EXPECT_EQ(std::pair(history.entries(1).player().subject(), history.entries(1).edited()),
            std::pair(owner->subject, true));

  EXPECT_GE(undo(vandal), before.size());
  settle();
  for (const auto& [pos, name] : picture())
    EXPECT_EQ(name, before.contains(pos) ? before.at(pos) : "air") << pos.x << ' ' << pos.y << ' ' << pos.z;
  EXPECT_EQ(picture().size(), before.size());
  expect_mirrored(owner, bounds, false);
  EXPECT_EQ(undo(vandal), 0U);
}

TEST_F(Overseen, AnUndoPutsOutAFireTakesBackAFloodAndLeavesOthersWork) {
  fill(owner, {{0, 0, 0}, {9, 3, 1}}, "wood");
  fill(vandal, {{0, 0, 8}, {0, 2, 8}}, "stone");
  fill(owner, {{0, 1, 8}, {0, 1, 8}}, "steel");
  fill(vandal, {{-15, 4, -15}, {-13, 5, -13}}, "water");
  fill(vandal, {{15, 6, 15}, {17, 8, 17}}, "sand");
  ask(vandal, request::ignite({{0, 0, 0}, {3, 3, 1}}));
  for (int wait = 0; wait < 2000 && held("wood") > 70; ++wait) tick();
  ask(vandal, request::launch({{-9, 30, 9}, {-8, 31, 10}}, id("steel")));
  undo(vandal);
  settle();
  EXPECT_EQ((std::array{held("wood"), held("steel"), held("stone"), held("water"), held("sand"), held("ash")}),
            (std::array<std::uint64_t, 6>{80, 1, 0, 0, 0, 0}));
}

TEST_F(Overseen, AnUndoTakesNoSandThatAnotherLaidInPlaceOfThePlayersAndLosesNoneThatSlidIntoAHole) {
  fill(vandal, {{0, 8, 0}, {2, 10, 2}}, "sand");
  settle();
  fill(owner, {{-9, 0, -9}, {9, 9, 9}}, "air");
  fill(owner, {{0, 0, 0}, {4, 0, 4}}, "sand");
  undo(vandal);
  EXPECT_EQ(held("sand"), 25U);

  fill(owner, {{20, 0, 20}, {26, 0, 26}}, "stone");
  fill(owner, {{22, 1, 22}, {24, 1, 24}}, "sand");
  fill(vandal, {{22, 0, 22}, {24, 0, 24}}, "air");
  settle();
  undo(vandal);
  EXPECT_EQ(std::pair(held("stone"), held("sand")), (std::pair<std::uint64_t, std::uint64_t>(49, 34)));
}

TEST_F(Overseen, AnUndoTakesThePlayersSandFromACellThatTheyBuiltInAndClearedBefore) {
  fill(vandal, {{0, 0, 0}, {0, 0, 0}}, "stone");
  fill(vandal, {{0, 0, 0}, {0, 0, 0}}, "air");
  fill(vandal, {{0, 5, 0}, {0, 5, 0}}, "sand");
  settle();
  ASSERT_EQ(world().at({0, 0, 0}).material, id("sand"));
  undo(vandal);
  EXPECT_EQ(held("sand"), 0U);
}

TEST_F(Overseen, WhatIsMadeFireproofWhileItBurnsGoesOutWhole) {
  fill(owner, {{0, 0, 0}, {5, 3, 5}}, "wood");
  ask(vandal, request::ignite({{0, 3, 0}, {5, 3, 5}}));
  EXPECT_TRUE(amend("materials.wood.flammability = 0").has_ack());
  settle();
  EXPECT_EQ(held("wood"), 144U);
}

TEST_F(Overseen, UndoingEveryoneInTurnFromTheLatestRetracesTheWorld) {
  std::mt19937 random(3);
  const auto any = [&] { return static_cast<int>(random() % 6); };
  std::vector<std::tuple<Player, std::uint64_t, decltype(picture())>> turns;
  for (int turn = 0; turn < 8; ++turn) {
    const Player player = turn % 2 == 0 ? owner : vandal;
    turns.emplace_back(player, source->tick() + 1, picture({{0, 0, 0}, {5, 0, 5}}));
    for (int i = 0; i < 3; ++i)
      fill(player, sim::Box::between({any(), 0, any()}, {any(), 0, any()}),
           std::array{"wood", "stone", "air"}[any() % 3]);
  }
  for (; !turns.empty(); turns.pop_back()) {
    const auto& [player, since, before] = turns.back();
    undo(player, since);
    ASSERT_EQ(picture({{0, 0, 0}, {5, 0, 5}}), before) << turns.size();
  }
}

TEST_F(Overseen, MoreCellsThanAnUndoHoldsAtOnceAllComeBackEvenInAPause) {
  for (int y = 0; y < 33; y += 3) fill(vandal, {{-48, y, -48}, {47, y + 2, 47}}, "stone");
  order(admin, request::admin(Admin::ACTION_PAUSE));
  EXPECT_EQ(undo(vandal), 96U * 96 * 33);
  EXPECT_EQ(held("stone"), 0U);
  EXPECT_TRUE(service->paused());
}

TEST_F(Overseen, AResetKeepsClientsAndTheirMirrorsAndAvatars) {
  const Player watcher = join(bounds, true), walker = walk_in();
  fill(owner, {{4, 0, 4}, {40, 1, 9}}, "stone");
  ask(admin, request::launch({{9, 30, 9}, {10, 31, 10}}, id("steel")));
  ask(admin, request::move_avatar(walker->own.id(), sim::Vector3{-20, 0, 0}));
  EXPECT_EQ(refusal_of(owner, request::admin(Admin::ACTION_RESET)), Refusal::REASON_FORBIDDEN);
  EXPECT_TRUE(order(admin, request::admin(Admin::ACTION_RESET)).has_ack());
  tick(10);
  EXPECT_TRUE(picture().empty());
  EXPECT_TRUE(watcher->bodies.bodies().empty());
  EXPECT_EQ(place_of(walker).x, 0.5);
  expect_mirrored(watcher, bounds, true);
  EXPECT_EQ(order(admin, request::admin(Admin::ACTION_WHO)).history().entries_size(), 0);
}

TEST_F(Overseen, AnAmendmentAddsMaterialsAndRulesAndTellsEveryClient) {
  const sim::MaterialId wood = id("wood");
  fill(owner, {{0, 0, 0}, {0, 0, 0}}, "wood");
  fill(owner, {{1, 0, 0}, {1, 0, 0}}, "glass");
  EXPECT_TRUE(amend(R"(
    materials.amber = {kind = "solid", colour = "#ffbf00"}
    reaction = [{between = ["wood", "glass"], into = ["amber", "amber"]}]
    players = {protect = [[[9, 0, 9], [12, 9, 12]]], speed = 9})")
                  .has_ack());
  EXPECT_TRUE(amend("players.jump = 7").has_ack());
  settle();
  EXPECT_EQ(std::pair(id("wood"), held("amber")), std::pair(wood, std::uint64_t{2}));
  const v1::Welcome told = owner->replies.back().amended();
  EXPECT_EQ(std::tuple(told.gait().speed(), told.protected_regions_size(), told.materials().rbegin()->name()),
            std::tuple(1843, 1, "amber"));
  EXPECT_EQ(refusal_of(owner, request::fill({{9, 0, 9}, {9, 0, 9}}, id("amber"))), Refusal::REASON_PROTECTED);

  const std::uint64_t hash = source->simulation()->hash();
  for (const auto& [text, cause] :
       std::map<std::string, std::string>{{"", "it has no"},
                                          {"world.size = [1, 1, 1]", "world"},
                                          {"materials.tar.kind = 'liquid'", "no liquid"},
                                          {"materials.wood.kind = 'powder'", "keeps its kind"},
                                          {"materials.wood.weight = -1", "weight"},
                                          {"players.speed = 21", "speed"}})
    EXPECT_THAT(amend(text).refusal().detail(), testing::HasSubstr(cause));
  EXPECT_EQ(source->simulation()->hash(), hash);
}

}  // namespace
}  // namespace cairn::server
