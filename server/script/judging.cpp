// The half of Game that puts clients' requests to the script.
#include "proto/geometry.hpp"
#include "server/lua/values.hpp"
#include "server/script/game.hpp"

namespace cairn::script {

using lua::arguments;

const lua::Ref& Game::table_of(const server::Peer& client) const {
  return runner_.program().tables.players.at(client.standing.player);
}

Game::Verdict Game::unready_for(const server::Peer& from) const {
  if (from.standing.kicked) return server::Refused(v1::Refusal::REASON_FORBIDDEN, "this client has been sent away");
  if (runner_.program().tables.players.contains(from.standing.player)) return std::nullopt;
  return server::Refused(v1::Refusal::REASON_BUSY, "the game has yet to take this player in; try again");
}

Game::Verdict Game::judge_spawn(server::Request& request, sim::Edit& edit) {
  auto& spawn = std::get<sim::SpawnAvatar>(edit);
  // It only takes over its avatar.
  if (!spawn.at && stage_.source.simulation()->has_avatar(spawn.player)) return std::nullopt;
  const auto read_place = [&](lua_State* results) {
    if (lua_isboolean(results, 1)) return;
    spawn.at = Tables::read_vector(results, 1, "the place");
    if (check(edit, stage_.source.world().bounds(), stage_.materials()) != sim::EditFault::none)
      throw lua::Error("the place is outside the world");
    proto::write(*spawn.at, request.message.mutable_spawn_avatar()->mutable_at());
  };
  return runner_.judge(Hook::spawn, *request.from, arguments(table_of(*request.from)), read_place, allowed_);
}

Game::Verdict Game::judge(server::Request& request, sim::Edit& edit) {
  server::Peer& from = *request.from;
  const v1::ClientMessage& message = request.message;
  if (from.is_unscripted || (message.has_remove_avatar() && message.remove_avatar().avatar() == from.standing.avatar))
    return std::nullopt;
  if (Verdict wait = unready_for(from)) return wait;
  stage_.objects.reset();
  stage_.is_mid_tick = true;
  if (message.has_spawn_avatar()) return judge_spawn(request, edit);
  // The script has dealt out the next round's stock already.
  if (wants_reset()) return server::Refused(v1::Refusal::REASON_BUSY, "the world is about to be reset; try again");
  if (!runner_.handles(Hook::edit) && !runner_.handles(Hook::edited)) return std::nullopt;
  stage_.admission.surcharge(from, message.set().cells_size());
  EditTable described = describe_edit(runner_.program(), message, edit);
  const auto require_no_reason = [](lua_State* results) {
    if (lua_type(results, 1) == LUA_TSTRING) throw lua::Error("to refuse, return false before the reason");
  };
  Verdict verdict =
      runner_.judge(Hook::edit, from, arguments(table_of(from), described.table), require_no_reason, allowed_);
  if (!verdict) judged_ = std::move(described);
  return verdict;
}

void Game::hear_edited(const server::Request& request, sim::Receipt receipt, sim::ObjectId made) {
  const EditTable edit = std::exchange(judged_, {});
  // The client is refused after all, so it must not pay.
  if (made == 0 && (request.message.has_spawn_ooze() || request.message.has_spawn_avatar()))
    return allowed_.roll_back();
  stage_.objects.reset();
  runner_.commit(allowed_);
  if (!edit.table || !runner_.handles(Hook::edited)) return;
  const Program& program = runner_.program();
  sim::append(receipt.removed, edit.renewed);
  push_result(program, program.sandbox.state(), request.message.has_spawn_ooze(), receipt, made);
  const lua::Ref result = lua::Ref::pop(program.sandbox.state());
  runner_.call_all(Hook::edited, Budgets::Lane::requests, arguments(table_of(*request.from), edit.table, result),
                   request.from.get());
}

v1::ServerMessage Game::answer(const server::Request& message) {
  server::Peer& from = *message.from;
  const v1::GameMessage& sent = message.message.game();
  if (from.is_unscripted || !runner_.handles(Hook::message)) {
    return server::Refused(v1::Refusal::REASON_UNSUPPORTED, from.is_unscripted
                                                                ? "this client is unscripted"
                                                                : "the game's script has no handler for messages")
        .message();
  }
  if (const Verdict wait = unready_for(from)) return wait->message();
  lua_State* state = runner_.program().sandbox.state();
  lua::push_value(state, lua::from_json(sent.json()));
  const lua::Ref data = lua::Ref::pop(state);
  v1::ServerMessage reply;
  reply.mutable_ack()->set_tick(stage_.source.tick());
  const auto read_answer = [&](lua_State* results) { reply.mutable_ack()->set_json(read_json(results, 1)); };
  const Verdict verdict =
      runner_.judge(Hook::message, from, arguments(table_of(from), sent.name(), data), read_answer, allowed_);
  runner_.commit(allowed_);
  return verdict ? verdict->message() : reply;
}

}  // namespace cairn::script
