#pragma once

#include "tests/server/served.hpp"

namespace cairn::server {

/// A service whose world has a floor, with its top at 0.
class Played : public Served {
 protected:
  static sim::Scene yard() {
    sim::Scene scene{bounds};
    scene.edits.push_back(
        {0, sim::Fill{{bounds.low, {bounds.high.x, -1, bounds.high.z}}, scene.materials.id("bedrock")}});
    scene.players.avatars.spawn = sim::Box{{0, 0, 0}, {0, 9, 0}};
    return scene;
  }
  void SetUp() override { serve(yard()); }

  Player enter(const std::string& subject = "") {
    Player player = greet(v1::ROLE_PLAYER, subject);
    ask(player, request::with_avatars(request::subscribe(bounds)));
    return player;
  }
  Player walk_in(const std::string& subject = "") {
    Player player = enter(subject);
    EXPECT_NE(ask(player, request::spawn_avatar()).ack().avatar(), 0U);
    tick(2);
    return player;
  }
  [[nodiscard]] sim::Vector3 place_of(const Player& player) const {
    return source->simulation()->avatar(player->standing.avatar)->walker.position.in_cells();
  }
  /// Waits for the answer to an order, however many ticks it takes.
  v1::ServerMessage order(const Player& from, const v1::ClientMessage& message) {
    send(from, message);
    for (int wait = 0; wait < 1000 && (from->replies.empty() || from->replies.back().number() != number); ++wait)
      tick();
    return from->replies.back();
  }
  void settle() {
    for (int wait = 0; wait < 4000 && !source->at_rest(); ++wait) tick();
    ASSERT_TRUE(source->at_rest());
  }
};

}  // namespace cairn::server
