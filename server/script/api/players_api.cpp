// Who is playing.
#include <numbers>

#include "server/script/api/program.hpp"
#include "server/script/state/game_time.hpp"

namespace cairn::script {
namespace {

int list_players(Program& program, lua_State* state) {
  const bool lists_all = lua_isnoneornil(state, 1);
  const std::string_view team = lists_all ? "" : lua::read_string(state, 1, "the team");
  program.sandbox.charge(state, 4 * std::ssize(program.tables.players));
  lua_newtable(state);
  for (int count = 0; const auto& [number, table] : program.tables.players) {
    if (!lists_all && program.stage.seats.find(number)->claims.team != team) continue;
    table.push(state);
    lua_rawseti(state, -2, ++count);
  }
  return 1;
}

int find_player(Program& program, lua_State* state) {
  lua::require_type(state, 1, LUA_TNUMBER, "the number");
  const auto number = static_cast<sim::Author>(std::clamp<lua_Integer>(lua_tointeger(state, 1), 0, UINT32_MAX));
  program.tables.push_player(state, program.stage.roster.find(number) != nullptr ? number : 0);
  return 1;
}

/// In its seat, and in its table. Returns the one that it had.
std::string change_team(Program& program, lua_State* state, sim::Author number, const std::string& team) {
  program.tables.push_player(state, number);
  team.empty() ? lua_pushnil(state) : lua::push(state, team);
  lua::set_field(state, "team");
  lua_pop(state, 1);
  return std::exchange(program.stage.seats.find(number)->claims.team, team);
}

int set_team(Program& program, lua_State* state) {
  constexpr lua::Instructions to_announce = 2000;
  const sim::Author number = Tables::read_player(state, 1);
  const std::string_view team = lua_isnil(state, 2) ? "" : lua::read_string(state, 2, "the team");
  lua::require_at_most(team.size(), sim::AvatarReport::longest_name, "bytes of team");
  if (!program.tables.players.contains(number)) return 0;
  program.sandbox.charge(state, to_announce);
  const std::string old = change_team(program, state, number, lua::as_text(team, team.size()));
  program.effects().on_roll_back(
      [&program, number, old] { change_team(program, program.sandbox.state(), number, old); });
  program.effects().on_commit([&program, number] { program.stage.seats.announce_team(number); });
  return 0;
}

int kick_player(Program& program, lua_State* state) {
  const Seats::Seat* seat = program.stage.seats.find(Tables::read_player(state, 1));
  const std::string reason = lua_isnoneornil(state, 2)
                                 ? "the game closed the connection"
                                 : lua::as_text(lua::read_string(state, 2, "the reason"), server::limits::said_bytes);
  if (seat == nullptr) return 0;
  program.effects().on_commit([clients = seat->clients, reason] {
    for (const std::shared_ptr<server::Peer>& client : clients) client->kick(v1::Goodbye::REASON_KICKED, reason);
  });
  return 0;
}

int describe_avatar(Program& program, lua_State* state) {
  constexpr std::array<std::string_view, 3> stances{"standing", "airborne", "swimming"};
  constexpr double radians_per_step = std::numbers::pi / 128;
  const sim::Avatar* avatar =
      program.stage.source.simulation()->avatar(program.stage.avatar_of(Tables::read_player(state, 1)));
  if (avatar == nullptr) {
    lua_pushnil(state);
    return 1;
  }
  const sim::Walker& walker = avatar->walker;
  const auto [x, y, z] = walker.velocity.in_cells();
  const double yaw = avatar->intent.yaw * radians_per_step, pitch = avatar->intent.pitch * radians_per_step;
  const Tables& tables = program.tables;
  lua_newtable(state);
  tables.set(state, "position", walker.position.in_cells());
  tables.set(state, "eyes", (walker.position + sim::Point{0, sim::Walker::eyes, 0}).in_cells());
  tables.set(state, "velocity", sim::Vector3{x * ticks_per_second, y * ticks_per_second, z * ticks_per_second});
  tables.set(state, "look",
             sim::Vector3{std::cos(yaw) * std::cos(pitch), std::sin(pitch), std::sin(yaw) * std::cos(pitch)});
  tables.set(state, "box", walker.extent().cells());
  lua::set_field(state, "stance", stances.at(static_cast<std::size_t>(walker.stance)));
  if (avatar->support.body != 0) lua::set_field(state, "riding", avatar->support.body);
  return 1;
}

}  // namespace

void define_players(Program& program) {
  program.define("players", list_players);
  program.define("player", find_player);
  program.define("set_team", set_team);
  program.define("kick", kick_player);
  program.define("avatar", describe_avatar);
}

}  // namespace cairn::script
