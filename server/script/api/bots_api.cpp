// cairn.add_bot, and the methods of a bot.
#include "formats/text/text.hpp"
#include "server/lua/values.hpp"
#include "server/script/api/program.hpp"

namespace cairn::script {
namespace {

constexpr std::array<std::string_view, 17> request_names{
    "set",          "fill",          "ignite", "explode", "loosen",  "launch",   "push",    "spawn_ooze", "steer_ooze",
    "spawn_avatar", "remove_avatar", "input",  "inspect", "what_if", "cast_ray", "ask_box", "subscribe"};
constexpr lua::Instructions per_request = 500;

std::shared_ptr<Bot> read_bot(const Program& program, lua_State* state) {
  std::shared_ptr<Bot> bot = program.bots.find(Tables::read_player(state, 1));
  if (!bot) throw lua::Error("that player is no bot, or has left");
  return bot;
}

/// An input is answered only if it is refused, so that is not awaited.
int send_request(Program& program, lua_State* state, const std::shared_ptr<Bot>& bot, v1::ClientMessage request) {
  program.sandbox.charge(state, per_request);
  const bool waits = !request.has_input();
  if (waits) request.set_number(program.suspend(state));
  program.effects().on_commit([&program, bot, request = std::move(request)] { program.bots.ask(bot, request); });
  return waits ? lua::Sandbox::yields : 0;
}

int add_bot(Program& program, lua_State* state) {
  const auto label = [&](int index, const char* what) {
    return lua_isnoneornil(state, index)
               ? ""
               : lua::as_text(lua::read_string(state, index, what), sim::AvatarReport::longest_name);
  };
  lua::require_at_most(program.bots.size() + 1, server::limits::bots, "bots");
  const auto bot =
      std::make_shared<Bot>(server::Claims{v1::ROLE_PLAYER, "", label(1, "the name"), label(2, "the team")});
  v1::ClientMessage hello;
  hello.mutable_hello();
  const int results = send_request(program, state, bot, hello);
  program.effects().on_commit([&program, bot] { program.bots.add(bot); });
  return results;
}

int ask_for_bot(Program& program, lua_State* state) {
  const std::string kind(lua::read_string(state, 2, "the kind of request"));
  if (std::ranges::count(request_names, kind) == 0)
    throw lua::Error("a bot has no request called " + formats::in_quotes(kind) +
                     formats::suggestion(kind, request_names));
  v1::ClientMessage request;
  google::protobuf::Message& body = *v1::ClientMessage::GetReflection()->MutableMessage(
      &request, v1::ClientMessage::descriptor()->FindFieldByName(kind));
  if (!lua_isnoneornil(state, 3)) program.tables.read(state, 3, body, "the request");
  return send_request(program, state, read_bot(program, state), std::move(request));
}

int send_for_bot(Program& program, lua_State* state) {
  v1::ClientMessage request;
  *request.mutable_game() = read_game_message(state, 2);
  return send_request(program, state, read_bot(program, state), std::move(request));
}

int tell_heard(Program& program, lua_State* state) {
  const std::shared_ptr<Bot> bot = read_bot(program, state);
  lua_newtable(state);
  for (int count = 0; const v1::ServerMessage& message : std::exchange(bot->heard, {})) {
    program.sandbox.charge(state, static_cast<lua::Instructions>(message.ByteSizeLong()));
    lua_newtable(state);
    if (message.has_said()) lua::set_field(state, "said", message.said());
    if (message.has_game()) lua::set_field(state, "name", message.game().name());
    lua::push_value(state, lua::from_json(message.game().json()));
    lua::set_field(state, "data");
    lua_rawseti(state, -2, ++count);
  }
  return 1;
}

int tell_hud(Program& program, lua_State* state) {
  program.tables.push(state, read_bot(program, state)->hud);
  return 1;
}

}  // namespace

int push_reply(const Program& program, lua_State* state, const v1::ServerMessage& reply) {
  if (reply.has_refusal()) {
    lua_pushnil(state);
    lua::push(state, reply.refusal().detail());
    lua::push(state, formats::short_name(v1::Refusal::Reason_Name(reply.refusal().reason())));
    return 3;
  }
  if (reply.has_welcome()) {
    program.tables.push_player(state, reply.welcome().player().number());
    return 1;
  }
  const google::protobuf::FieldDescriptor* body = v1::ServerMessage::descriptor()->FindFieldByNumber(reply.body_case());
  program.tables.push(state, v1::ServerMessage::GetReflection()->GetMessage(reply, body));
  lua::push_value(state, lua::from_json(reply.ack().json()));
  lua::set_field(state, "data");
  return 1;
}

void define_bots(Program& program) {
  constexpr std::string_view prefix = "bot:";
  lua_State* state = program.sandbox.state();
  program.define("add_bot", add_bot);
  lua_newtable(state);
  lua_newtable(state);
  program.define("ask", ask_for_bot, prefix);
  program.define("send", send_for_bot, prefix);
  program.define("heard", tell_heard, prefix);
  program.define("hud", tell_hud, prefix);
  lua::set_field(state, "__index");
  program.bot_class = lua::Ref::pop(state);
}

}  // namespace cairn::script
