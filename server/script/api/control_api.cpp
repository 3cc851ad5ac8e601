// Handlers, time and tests.
#include "formats/text/text.hpp"
#include "server/script/api/program.hpp"
#include "server/script/state/game_time.hpp"

namespace cairn::script {
namespace {

lua::Ref read_function(lua_State* state, int index) {
  lua::require_type(state, index, LUA_TFUNCTION, "the second argument");
  return {state, index};
}

/// At least one.
std::uint64_t read_ticks(lua_State* state) {
  constexpr double most_seconds = 1e9, slack = 1e-6;
  const double seconds = lua::read_number(state, 1, "the number of seconds");
  if (seconds < 0 || seconds > most_seconds) throw lua::Error("the number of seconds must be from 0 to 1,000,000,000");
  return std::max<std::int64_t>(1, std::llround(std::ceil(seconds * ticks_per_second - slack)));
}

int on(Program& program, lua_State* state) {
  const std::string_view name = lua::read_string(state, 1, "the first argument");
  const auto* found = std::ranges::find(hook_names, name);
  if (found == hook_names.end())
    throw lua::Error("there is no handler called " + formats::in_quotes(name) + formats::suggestion(name, hook_names));
  std::vector<lua::Ref>& handlers = program.handlers(static_cast<Hook>(found - hook_names.begin()));
  lua::require_at_most(handlers.size() + 1, server::limits::handlers_per_event, "handlers of one kind");
  program.effects().on_roll_back([&handlers, added = handlers.emplace_back(read_function(state, 2)).identity()] {
    handlers.erase(std::ranges::find(handlers.rbegin(), handlers.rend(), added, &lua::Ref::identity).base() - 1);
  });
  return 0;
}

template <bool Repeats>
int set_timer(Program& program, lua_State* state) {
  const std::uint64_t ticks = read_ticks(state);
  lua::push(state,
            program.callbacks.add({read_function(state, 2), program.stage.source.tick() + ticks, Repeats ? ticks : 0},
                                  program.effects()));
  return 1;
}

int cancel(Program& program, lua_State* state) {
  if (!lua_isnil(state, 1)) lua::require_type(state, 1, LUA_TNUMBER, "the timer");
  lua::push(state, program.callbacks.cancel(lua_tointeger(state, 1), program.effects()));
  return 1;
}

int wait_seconds(Program& program, lua_State* state) {
  program.suspend(state, program.stage.source.tick() + read_ticks(state));
  return lua::Sandbox::yields;
}

int tell_tick(Program& program, lua_State* state) {
  lua::push(state, program.stage.source.tick());
  return 1;
}

int tell_time(Program& program, lua_State* state) {
  lua::push(state, static_cast<double>(program.stage.source.tick()) / ticks_per_second);
  return 1;
}

int add_test(Program& program, lua_State* state) {
  Program::Test test{lua::as_text(lua::read_string(state, 1, "the name"), server::limits::said_bytes),
                     read_function(state, 2)};
  if (!program.stage.is_offline) return 0;
  lua::require_at_most(program.tests.size() + 1, server::limits::script_callbacks, "tests");
  program.effects().on_commit([&program, test = std::move(test)] { program.tests.push_back(test); });
  return 0;
}

}  // namespace

void define_control(Program& program) {
  program.define("on", on);
  program.define("after", set_timer<false>);
  program.define("every", set_timer<true>);
  program.define("cancel", cancel);
  program.define("wait", wait_seconds);
  program.define("tick", tell_tick);
  program.define("time", tell_time);
  program.define("test", add_test);
}

}  // namespace cairn::script
