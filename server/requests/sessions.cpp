#include "server/requests/sessions.hpp"

#include "proto/geometry.hpp"
#include "server/lua/values.hpp"
#include "server/refused.hpp"

namespace cairn::server {

v1::Welcome welcome_for(const Peer& peer, const Context& context, const Sessions& sessions) {
  v1::Welcome welcome = sessions.welcome;
  welcome.set_tick(context.source.tick());
  welcome.set_playback(context.source.simulation() == nullptr);
  *welcome.mutable_player() = sessions.roster.describe(peer.standing.player, peer);
  sessions.permissions.describe(peer, &welcome);
  const Limits& own = peer.limits_in(context.limits);
  welcome.mutable_limits()->set_columns_per_edit(columns_per_edit(peer.role, own, context.source.scene()));
  return welcome;
}

}  // namespace cairn::server

namespace cairn::server::handlers {
namespace {

using Reply = std::optional<v1::ServerMessage>;

constexpr int chunks_per_work = 8;

Subscription read_subscription(const v1::ClientMessage& message, const Context& context) {
  return Subscription::read(message.number(), message.subscribe(), context.source.world().bounds());
}

std::vector<sim::ChunkPos> read_resend(const v1::Resend& resend, const sim::World& world) {
  require_channel(resend.channel());
  require_at_most(resend.chunks_size(), limits::chunks_per_resend, "chunks");
  std::vector<sim::ChunkPos> chunks;
  for (const v1::Position& pos : resend.chunks()) {
    if (!world.bounds().reaches(chunks.emplace_back(proto::read_chunk(pos)))) {
      throw Refused(v1::Refusal::REASON_OUTSIDE_WORLD, "that chunk is outside the world");
    }
  }
  return chunks;
}

Reply welcome(const Request& hello, const Context& context, const Sessions& sessions) {
  if (!sessions.roster.enter(hello.from)) return std::nullopt;
  hello.from->standing.joined_tick = context.source.tick();
  v1::ServerMessage reply;
  *reply.mutable_welcome() = welcome_for(*hello.from, context, sessions);
  sessions.streamer.join(hello.from);
  return reply;
}

Price price_subscription(const v1::ClientMessage& message, const Context& context) {
  const Subscription wanted = read_subscription(message, context);
  require_at_most(wanted.region.chunk_count(), context.limits.chunks_per_region, "chunks");
  return {.work = wanted.region.chunk_count() * (1 + std::ranges::count(wanted.wants, true)) / chunks_per_work};
}

Reply take_subscription(const Request& request, const Context& context, const Sessions& sessions) {
  sessions.streamer.subscribe(*request.from, read_subscription(request.message, context));
  return std::nullopt;
}

Price price_resend(const v1::ClientMessage& message, const Context&) {
  return {.work = message.resend().chunks_size()};
}

Reply take_resend(const Request& request, const Context& context, const Sessions& sessions) {
  const v1::Resend& asked = request.message.resend();
  sessions.streamer.resend(*request.from, asked.channel(), read_resend(asked, context.source.world()));
  return std::nullopt;
}

Reply take_order(const Request& order, const Context&, const Sessions& sessions) {
  sessions.controls.obey(order);
  return std::nullopt;
}

Reply take_paste(const Request& paste, const Context&, const Sessions& sessions) {
  sessions.controls.paste(paste);
  return std::nullopt;
}

Price price_game_message(const v1::ClientMessage& message, const Context&) {
  constexpr int bytes_per_work = 8;
  const v1::GameMessage& game = message.game();
  if (game.name().empty()) throw Refused(v1::Refusal::REASON_OUT_OF_RANGE, "a message needs a name");
  require_at_most(std::ssize(game.name()), limits::message_name_bytes, "bytes of name");
  require_at_most(std::ssize(game.json()), limits::message_json_bytes, "bytes of JSON");
  try {
    lua::from_json(game.json());
  } catch (const std::runtime_error& error) {
    throw Refused(v1::Refusal::REASON_OUT_OF_RANGE, error.what());
  }
  return {.work = std::ssize(game.json()) / bytes_per_work};
}

v1::ServerMessage pong(const Request&, const Context&) {
  v1::ServerMessage reply;
  reply.mutable_pong();
  return reply;
}

v1::ServerMessage refuse_unknown(const Request&, const Context&) {
  throw Refused(v1::Refusal::REASON_UNSUPPORTED, "the request is empty, or newer than this server");
}

}  // namespace

const Handler hello{.cost = Handler::Cost::free, .take = welcome};
const Handler subscribe{.check = price_subscription, .take = take_subscription, .answer = acknowledge};
const Handler resend{.check = price_resend, .take = take_resend, .answer = acknowledge};
const Handler ping{.cost = Handler::Cost::free, .answer = pong};
const Handler admin{.role = v1::ROLE_OPERATOR, .cost = Handler::Cost::free, .take = take_order};
const Handler paste{.role = v1::ROLE_OPERATOR, .needs = Handler::Needs::physics, .take = take_paste};
const Handler game_message{.role = v1::ROLE_PLAYER, .needs = Handler::Needs::physics, .check = price_game_message};
const Handler unknown{.answer = refuse_unknown};

}  // namespace cairn::server::handlers
