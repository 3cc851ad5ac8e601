// What a script sends to clients.
#include "formats/text/text.hpp"
#include "proto/geometry.hpp"
#include "server/lua/values.hpp"
#include "server/script/api/program.hpp"

namespace cairn::script {
namespace {

constexpr std::array<std::string_view, 9> tool_names{"place", "dig",    "pour",  "ignite", "explode",
                                                     "ooze",  "loosen", "throw", "push"};

/// Those whose avatars reach into it, and those that have none and watch some of it.
Seats::Peers clients_at(Stage& stage, const sim::Box& box) {
  return stage.seats.select([&](const server::Peer& peer) {
    const sim::Avatar* avatar = stage.source.simulation()->avatar(peer.standing.avatar);
    return box.overlaps(avatar != nullptr ? avatar->walker.extent().cells() : stage.streamer.region_of(peer));
  });
}

Seats::Peers read_audience(Program& program, lua_State* state) {
  Stage& stage = program.stage;
  if (lua_type(state, 1) != LUA_TSTRING && !lua_istable(state, 1))
    lua::throw_mistyped(state, 1, "the first argument", "a player, a team's name, a box or cairn.everyone");
  if (lua_istable(state, 1) && lua::get_field(state, 1, "number") != LUA_TNIL) {
    const Seats::Seat* seat = stage.seats.find(Tables::read_player(state, 1));
    return seat != nullptr ? seat->clients : Seats::Peers();
  }
  program.sandbox.charge(state, 4 * static_cast<lua::Instructions>(stage.streamer.clients()));
  if (lua_topointer(state, 1) == program.everyone.identity())
    return stage.seats.select([](const auto&) { return true; });
  if (lua_istable(state, 1)) return clients_at(stage, Tables::read_box(state, 1, "the box"));
  const std::string_view team = lua::read_string(state, 1, "the team");
  Seats::Peers clients;
  for (const auto& [number, seat] : stage.seats.all()) {
    if (seat.claims.team == team) sim::append(clients, seat.clients);
  }
  return clients;
}

int post(Program& program, lua_State* state, const v1::ServerMessage& message) {
  constexpr lua::Instructions per_client = 20, bytes_per_instruction = 16;
  Seats::Peers to = read_audience(program, state);
  const server::Frame frame = server::make_frame(message);
  program.sandbox.charge(state, (1 + std::ssize(to)) * (per_client + std::ssize(*frame) / bytes_per_instruction));
  program.effects().on_commit([&seats = program.stage.seats, to = std::move(to), frame, is_hud = message.has_hud()] {
    is_hud ? seats.show(to, frame) : seats.send(to, frame);
  });
  return 0;
}

int say(Program& program, lua_State* state) {
  v1::ServerMessage message;
  message.set_said(lua::as_text(lua::read_string(state, 2, "the text"), server::limits::said_bytes));
  return post(program, state, message);
}

int face(Program& program, lua_State* state) {
  const sim::Vector3 direction = Tables::read_vector(state, 2, "the direction");
  if (direction == sim::Vector3{}) throw lua::Error("the direction is zero");
  v1::ServerMessage message;
  proto::write(direction, message.mutable_face());
  return post(program, state, message);
}

int send_message(Program& program, lua_State* state) {
  v1::ServerMessage message;
  *message.mutable_game() = read_game_message(state, 2);
  return post(program, state, message);
}

int show(Program& program, lua_State* state) {
  v1::ServerMessage message;
  v1::Hud& hud = *message.mutable_hud();
  program.tables.read(state, 2, hud, "the second argument");
  lua::require_at_most(hud.status_size(), server::limits::hud_entries, "lines of status");
  lua::require_at_most(hud.actions_size(), server::limits::hud_entries, "actions");
  lua::require_at_most(hud.toolbox().tools_size(), tool_names.size(), "tools");
  lua::require_at_most(hud.toolbox().materials_size(), program.stage.materials().ids().size(), "materials");
  for (const v1::Hud::Action& action : hud.actions()) {
    if (action.name().empty()) throw lua::Error("an action needs a 'name'");
    lua::require_at_most(action.name().size(), server::limits::message_name_bytes, "bytes of name");
  }
  for (const std::string& tool : hud.toolbox().tools()) {
    if (std::ranges::count(tool_names, tool) == 0)
      throw lua::Error("there is no tool called " + formats::in_quotes(tool) + formats::suggestion(tool, tool_names));
  }
  return post(program, state, message);
}

}  // namespace

std::string read_json(lua_State* state, int index) {
  std::string json = lua::to_json(lua::read_value(state, index, server::limits::message_json_bytes));
  lua::require_at_most(json.size(), server::limits::message_json_bytes, "bytes of JSON");
  return json;
}

v1::GameMessage read_game_message(lua_State* state, int name_index) {
  constexpr int instructions_per_byte = 4;
  const std::string_view name = lua::read_string(state, name_index, "the message's name");
  if (name.empty() || lua::as_text(name, server::limits::message_name_bytes) != name)
    throw lua::Error("a message's name has 1 to 64 bytes of UTF-8");
  v1::GameMessage message;
  message.set_name(std::string(name));
  message.set_json(read_json(state, name_index + 1));
  lua::Sandbox::of(state).charge(state, instructions_per_byte * std::ssize(message.json()));
  return message;
}

void define_messages(Program& program) {
  lua_State* state = program.sandbox.state();
  lua_newtable(state);
  program.everyone = lua::Ref::pop(state);
  lua::set_field(state, "everyone", program.everyone);
  program.define("say", say);
  program.define("send", send_message);
  program.define("show", show);
  program.define("face", face);
}

}  // namespace cairn::script
