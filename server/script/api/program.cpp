#include "server/script/api/program.hpp"

#include "server/lua/library.hpp"
#include "server/lua/preludes.hpp"

namespace cairn::script {

Program::Program(Stage& on, lua::Sources from)
    : stage(on), sources(std::move(from)), sandbox(static_cast<std::size_t>(on.limits.script_memory_mib) << 20) {
  lua_State* state = sandbox.state();
  open_library(sandbox, sources, [this](std::string_view line) { stage.log.print(line); });
  if (stage.is_offline) {
    lua::push(state, stage.source.scene().seed);
    sandbox.run_prelude("math.randomseed(...)", 1, 0);
  }
  lua_newtable(state);
  lua_pushvalue(state, -1);
  sandbox.run_prelude(lua::preludes::geometry, 1, 2);
  tables.box_class = lua::Ref::pop(state);
  tables.vector_class = lua::Ref::pop(state);
  for (const auto add :
       {define_control, define_queries, define_edits, define_players, define_messages, define_storage, define_bots})
    add(*this);
  lua_setglobal(state, "cairn");
}

void Program::define(const char* name, int (*function)(Program&, lua_State*), std::string_view prefix) {
  sandbox.define(name, std::string(prefix) + name,
                 [this, function](lua_State* state) { return function(*this, state); });
}

Program::Call Program::call(const lua::Ref& callee, const Push& push, lua::Instructions budget, bool may_wait) {
  Call made;
  effects_ = &made.effects;
  may_wait_ = may_wait;
  made.outcome = sandbox.run(callee, push, budget);
  effects_ = nullptr;
  if (made.outcome.is_error()) made.effects.roll_back();
  return made;
}

std::uint64_t Program::suspend(lua_State* state, std::uint64_t until) {
  if (!may_wait_)
    throw lua::Error("a handler that must answer cannot wait, nor can the top of a file; use cairn.after");
  if (!sandbox.can_wait(state))
    throw lua::Error("it cannot wait within a coroutine of the script's own, or a function such as table.sort");
  lua_pushthread(state);
  return callbacks.add({lua::Ref::pop(state), until}, effects());
}

}  // namespace cairn::script
