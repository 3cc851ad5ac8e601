// Changing the world, and its avatars.
#include "proto/edits.hpp"
#include "server/requests/checks.hpp"
#include "server/script/api/program.hpp"
#include "server/script/state/game_time.hpp"

namespace cairn::script {
namespace {

/// It is checked and priced as an operator's would be.
void enqueue(Program& program, lua_State* state, EditQueue::Entry entry) {
  constexpr lua::Instructions per_edit = 100;
  Stage& stage = program.stage;
  program.sandbox.charge(state, per_edit);
  server::handler_of(entry.message).check(entry.message, stage.context());
  const sim::Edit edit = proto::read_edit(entry.message);
  entry.price = server::price_of(edit, stage.source.world());
  server::price_expectations(entry.message, stage.source.world(), entry.price);
  if (size_of(edit) > server::limits::cells_per_traced_edit) entry.message.clear_player();
  stage.edits.add(std::move(entry), program.effects());
}

void read_expectations(Program& program, lua_State* state, v1::ClientMessage& message) {
  if (lua::get_field(state, 1, "expect") == LUA_TNIL) return;
  lua::require_type(state, -1, LUA_TTABLE, "'expect'");
  for (int i = 1; lua_rawgeti(state, -1, i) != LUA_TNIL; ++i, lua_pop(state, 1))
    program.tables.read(state, -1, *message.add_expect(), "an entry of 'expect'");
  if (message.expect().empty()) throw lua::Error("'expect' is a list, such as {{box = box, materials = {\"air\"}}}");
}

template <int Kind>
int make_edit(Program& program, lua_State* state) {
  constexpr std::array<std::string_view, 3> others{"player", "expect", "done"};
  EditQueue::Entry entry;
  v1::ClientMessage& message = entry.message;
  const google::protobuf::FieldDescriptor* body = v1::ClientMessage::descriptor()->FindFieldByNumber(Kind);
  program.tables.read(state, 1, *v1::ClientMessage::GetReflection()->MutableMessage(&message, body), "the edit",
                      others);
  read_expectations(program, state, message);
  if (lua::get_field(state, 1, "player") != LUA_TNIL) message.set_player(Tables::read_player(state, -1));
  // Apart, so that a script which catches a refusal is left with no callback.
  Effects callback;
  if (lua::get_field(state, 1, "done") != LUA_TNIL) {
    lua::require_type(state, -1, LUA_TFUNCTION, "'done'");
    entry.callback = program.callbacks.add({lua::Ref(state, -1)}, callback);
    message.set_report_removed(true);
  }
  enqueue(program, state, std::move(entry));
  program.effects().append(callback);
  return 0;
}

int reset_world(Program& program, lua_State*) {
  program.stage.edits.add_reset(program.effects());
  return 0;
}

std::optional<sim::Vector3> vector_if_given(lua_State* state, int index, std::string_view what) {
  return lua_isnoneornil(state, index) ? std::nullopt : std::optional(Tables::read_vector(state, index, what));
}

int spawn_avatar(Program& program, lua_State* state) {
  const sim::Author player = Tables::read_player(state, 1);
  const Seats::Seat* seat = program.stage.seats.find(player);
  const std::shared_ptr<server::Peer> pilot = seat != nullptr ? seat->pilot() : nullptr;
  if (pilot) {
    const sim::SpawnAvatar edit{
        {}, player, vector_if_given(state, 2, "the place"), seat->claims.name, seat->claims.team};
    enqueue(program, state, {.message = proto::make_request(edit), .pilot = pilot});
  }
  lua::push(state, pilot != nullptr);
  return 1;
}

/// Returns to Lua whether the player has an avatar.
template <class MakeEdit>
int edit_avatar(Program& program, lua_State* state, MakeEdit make) {
  const sim::ObjectId id = program.stage.avatar_of(Tables::read_player(state, 1));
  if (id != 0) enqueue(program, state, {proto::make_request(make(id))});
  lua::push(state, id != 0);
  return 1;
}

int move_avatar(Program& program, lua_State* state) {
  return edit_avatar(program, state, [&](sim::ObjectId id) {
    return sim::MoveAvatar{{},
                           id,
                           vector_if_given(state, 2, "the place"),
                           vector_if_given(state, 3, "the velocity").value_or(sim::Vector3{})};
  });
}

int push_avatar(Program& program, lua_State* state) {
  return edit_avatar(program, state, [&](sim::ObjectId id) {
    const sim::Vector3 more = Tables::read_vector(state, 2, "the velocity");
    const auto [x, y, z] = program.stage.source.simulation()->avatar(id)->walker.velocity.in_cells();
    const sim::Vector3 sum{more.x + x * ticks_per_second, more.y + y * ticks_per_second, more.z + z * ticks_per_second};
    const double share = std::min(1.0, 0.999 * sim::BodyReport::top_speed / sum.length());
    return sim::MoveAvatar{{}, id, {}, {sum.x * share, sum.y * share, sum.z * share}};
  });
}

int remove_avatar(Program& program, lua_State* state) {
  return edit_avatar(program, state, [](sim::ObjectId id) { return sim::RemoveAvatar{{}, id, true}; });
}

}  // namespace

void define_edits(Program& program) {
  using Message = v1::ClientMessage;
  program.define("set", make_edit<Message::kSet>);
  program.define("fill", make_edit<Message::kFill>);
  program.define("ignite", make_edit<Message::kIgnite>);
  program.define("explode", make_edit<Message::kExplode>);
  program.define("loosen", make_edit<Message::kLoosen>);
  program.define("launch", make_edit<Message::kLaunch>);
  program.define("push", make_edit<Message::kPush>);
  program.define("move_body", make_edit<Message::kMoveBody>);
  program.define("spawn_ooze", make_edit<Message::kSpawnOoze>);
  program.define("steer_ooze", make_edit<Message::kSteerOoze>);
  program.define("set_wind", make_edit<Message::kSetWind>);
  program.define("reset", reset_world);
  program.define("spawn_avatar", spawn_avatar);
  program.define("move_avatar", move_avatar);
  program.define("push_avatar", push_avatar);
  program.define("remove_avatar", remove_avatar);
}

}  // namespace cairn::script
