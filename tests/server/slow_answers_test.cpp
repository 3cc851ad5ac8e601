#include <thread>

#include "tests/server/served.hpp"

namespace cairn::server {
namespace {

/// A plate of 14,400 blocks, which is too many to solve within a tick.
class SlowWhatIf : public Served {
 protected:
  void SetUp() override {
    sim::Scene scene{.bounds = {{}, {121, 23, 121}}, .collapse = false};
    scene.edits = {{0, sim::Fill{{{0, 4, 0}, {121, 4, 121}}, scene.materials.id("bedrock")}},
                   {0, sim::Fill{{{1, 4, 1}, {120, 4, 120}}, scene.materials.id("floor")}}};
    serve(scene);
    sim::Box{{58, 5, 58}, {63, 8, 63}}.for_each_cell([&](sim::CellPos pos) { load.push_back({pos, id("steel")}); });
  }
  /// The reply to a request, whenever it comes.
  v1::ServerMessage await(const Player& player, std::uint64_t asked) {
    for (int wait = 0; wait < 60'000; ++wait, tick()) {
      const auto reply = std::ranges::find(player->replies, asked, &v1::ServerMessage::number);
      if (reply != player->replies.end()) return *reply;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    ADD_FAILURE() << "no reply came";
    return {};
  }

  std::vector<sim::Placement> load;
};

TEST_F(SlowWhatIf, GivesTheVerdictOfTheEditThoughTheWorldChangesMeanwhile) {
  const Player player = greet(v1::ROLE_PLAYER);
  send(player, request::what_if(load));
  const std::uint64_t asked = number;
  tick();
  send(player, request::set(load));
  tick();
  const v1::Problems foretold = await(player, asked).problems();

  const std::vector<sim::Problem> problems = source->simulation()->problems();
  ASSERT_FALSE(problems.empty());
  ASSERT_FALSE(foretold.problems().empty());
  EXPECT_EQ(proto::read_box(foretold.problems(0).place()), problems[0].place);
  EXPECT_EQ(foretold.problems(0).utilisation(), sim::to_double(problems[0].utilisation));
  EXPECT_EQ(foretold.problems(0).stress(), v1::Problem::STRESS_BENDING);
}

/// It is not done until it is let go.
class Held final : public SlowAnswer {
 public:
  explicit Held(const std::atomic<bool>& is_let_go) : is_let_go_(is_let_go) {}
  std::optional<v1::ServerMessage> work() override {
    return is_let_go_ ? std::optional(v1::ServerMessage()) : std::nullopt;
  }
  std::size_t detach() override { return bytes; }

  static constexpr std::size_t bytes = 1000;

 private:
  const std::atomic<bool>& is_let_go_;
};

TEST(SlowAnswers, AreLimitedForEachClientAndInAllAndEndWithTheirClient) {
  std::atomic<bool> is_let_go = false;
  SlowAnswers answers;
  const auto add = [&](const Player& player) {
    answers.add({player, {}}, std::make_unique<Held>(is_let_go), SIZE_MAX);
  };
  std::vector<Player> players;
  for (int i = 0; i < limits::slow_answers / limits::slow_answers_per_client; ++i) {
    players.push_back(std::make_shared<FakePeer>());
    for (int own = 0; own < limits::slow_answers_per_client; ++own) add(players.back());
    EXPECT_THROW(add(players.back()), Refused);
  }
  const Player late = std::make_shared<FakePeer>();
  EXPECT_THROW(add(late), Refused);

  int replies = 0;
  const auto deliver = [&] { answers.deliver([&](const Request&, const v1::ServerMessage&) { ++replies; }); };
  players.front()->gone = true;
  for (bool has_room = false; !has_room;) {
    deliver();
    try {
      add(late);
      has_room = true;
    } catch (const Refused&) {
      std::this_thread::yield();
    }
  }
  EXPECT_EQ(replies, 0);
  is_let_go = true;
  while (replies < limits::slow_answers - limits::slow_answers_per_client + 1) deliver();
}

TEST(SlowAnswers, AreLimitedByTheMemoryOfTheirCopiesButOneIsAlwaysTaken) {
  const std::atomic<bool> is_let_go = false;
  SlowAnswers answers;
  const auto add = [&](std::size_t world_memory) {
    answers.add({std::make_shared<FakePeer>(), {}}, std::make_unique<Held>(is_let_go), world_memory);
  };
  add(1);
  EXPECT_THROW(add(7 * Held::bytes), Refused);
  add(8 * Held::bytes);
  EXPECT_THROW(add(15 * Held::bytes), Refused);
}

}  // namespace
}  // namespace cairn::server
