#include "client/load/replay_bot.hpp"

#include <gtest/gtest.h>

#include "client/requests.hpp"

namespace cairn::client {
namespace {

TEST(ReplayBot, SteersTheOozeThatItSpawnedInEachLap) {
  Session session{.bounds = {{}, {63, 63, 63}}, .scripts = {{}}, .seconds = 1};
  for (const v1::ClientMessage& message :
       {request::spawn_ooze({1, 1, 1}, 130, 20), request::steer_ooze(1, 1, 0), request::dissolve_ooze(1)}) {
    session.scripts[0].push_back({0, message.SerializeAsString()});
  }
  v1::Welcome welcome;
  proto::write(session.bounds, welcome.mutable_bounds());
  ReplayBot actor(session, 1, welcome, 7, 1);
  for (const std::uint32_t id : {5U, 9U}) {
    EXPECT_TRUE(actor.next().has_spawn_ooze());
    v1::ServerMessage reply;
    reply.mutable_ack()->set_ooze(id);
    actor.hear_reply(reply);
    EXPECT_EQ(actor.next().steer_ooze().ooze(), id);
    EXPECT_EQ(actor.next().steer_ooze().ooze(), id);
  }
}

}  // namespace
}  // namespace cairn::client
