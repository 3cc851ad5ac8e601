// What each of many clients is told of many avatars and bodies.
#include <random>

#include "tests/server/played.hpp"

namespace cairn::server {
namespace {

TEST(Places, FindsTheBoxesThatOverlapARegion) {
  std::mt19937 random(1);
  const auto any_box = [&] {
    const auto cell = [&] {
      const auto part = [&] { return static_cast<int>(random() % 21) - 10; };
      return sim::CellPos{part(), part(), part()};
    };
    return random() % 8 == 0 ? nowhere : sim::Box::between(cell(), cell());
  };
  Places places;
  std::vector<sim::Box> boxes;
  for (int round = 0; round < 100; ++round) {
    const sim::Box region = any_box();
    std::vector<std::size_t> found, expected;
    places.for_each_overlapping(region, [&](std::size_t i) { found.push_back(i); });
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      if (boxes[i].overlaps(region)) expected.push_back(i);
    }
    ASSERT_EQ(found, expected);
    places.add(boxes.emplace_back(any_box()));
  }
}

TEST(Splice, JoinsTheSnippetsThatAreWantedWhateverTheirLengths) {
  std::mt19937 random(2);
  std::vector<std::string> pieces;
  Snippets snippets;
  for (char letter = 'A'; letter <= 'z'; ++letter) snippets.add(pieces.emplace_back(random() % 120, letter));
  std::string scratch;
  for (unsigned in_four = 0; in_four <= 4; ++in_four) {
    Splice splice(snippets, scratch);
    std::string expected;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      const bool is_wanted = random() % 4 < in_four;
      splice.add(i, is_wanted);
      if (is_wanted) expected += pieces[i];
    }
    EXPECT_EQ(splice.joined(), expected);
  }
}

class Crowds : public Played {
 protected:
  /// It takes what it is sent without reading it.
  struct Bystander : FakePeer {
    void send(std::vector<Frame> /*answers*/, std::vector<Frame> /*frames*/) override {}
  };

  Player stand_by() {
    auto bystander = std::make_shared<Bystander>();
    bystander->role = v1::ROLE_OPERATOR;
    v1::ClientMessage hello;
    hello.mutable_hello();
    send(bystander, hello);
    send(bystander, request::subscribe(bounds));
    return bystander;
  }
  [[nodiscard]] bool has_true_poses(const Player& player) const {
    return std::ranges::all_of(source->objects(), [&](const sim::ObjectReport& object) {
      const auto& body = std::get<sim::BodyReport>(object);
      return std::abs(player->bodies.bodies().at(body.id).position.y - body.position.y) < 0.01;
    });
  }
};

TEST_F(Crowds, EachOfManyAvatarsSeesJustTheOthersInItsRegion) {
  std::vector<Player> players;
  for (int i = 0; i < 70; ++i) {
    const Player& player = players.emplace_back(i % 23 == 0 ? greet() : stand_by());
    send(player, request::spawn_avatar(sim::Vector3{i - 34.5, 0, i % 7 * 3.0}));
  }
  tick(4);
  const sim::Box region{{-32, -8, -48}, {-1, 55, 47}};
  for (std::size_t i = 0; i < players.size(); ++i) {
    send(players[i], request::input({.x = i % 2 == 0 ? sim::Intent::full : -sim::Intent::full}));
    if (i % 23 == 0) send(players[i], request::with_avatars(request::subscribe(region)));
  }
  tick(20);
  for (const Player& player : players) send(player, request::input({}));
  tick(12);
  for (std::size_t i = 0; i < players.size(); i += 23) {
    const proto::AvatarsById& seen = players[i]->avatars;
    EXPECT_GT(seen.size(), 20U);
    for (const Player& other : players) {
      const bool is_shown = other != players[i] && region.contains(sim::Point::of(place_of(other)).holder());
      ASSERT_EQ(seen.contains(other->standing.avatar), is_shown);
      if (!is_shown) continue;
      EXPECT_NEAR(seen.at(other->standing.avatar).walker.position.in_cells().x, place_of(other).x, 1.0 / 64);
    }
  }
}

TEST_F(Crowds, TakeTurnsAtPosesOnlyWhileThoseAreOverTheirBudget) {
  sim::Scene scene = yard();
  sim::Box{{-16, 54, -16}, {15, 54, 15}}.for_each_cell([&](sim::CellPos pos) {
    const sim::Box block = sim::Box::around({3 * pos.x, pos.y, 3 * pos.z}, 0);
    scene.edits.push_back({1, sim::Launch{block, scene.materials.id("steel"), 0, {}, {0.5, 0.5, 0.5}}});
  });
  serve(scene);
  const Player player = join();
  const auto count_true_ticks = [&] {
    tick(4);
    int count = 0;
    for (std::uint64_t turn = 0; turn < limits::ticks_between_poses; ++turn, tick())
      count += has_true_poses(player) ? 1 : 0;
    return count;
  };
  EXPECT_EQ(count_true_ticks(), 4);
  std::vector<Player> crowd(120);
  std::ranges::generate(crowd, [&] { return stand_by(); });
  EXPECT_EQ(count_true_ticks(), 2);

  for (int round = 0; round < 2; ++round) {
    ask(player, request::admin(v1::Admin::ACTION_PAUSE));
    EXPECT_TRUE(has_true_poses(player));
    ask(player, request::admin(v1::Admin::ACTION_RESUME));
  }
  for (const Player& bystander : crowd) bystander->gone = true;
  EXPECT_EQ(count_true_ticks(), 4);
}

}  // namespace
}  // namespace cairn::server
