// No hook runs within a function of Lua's library. So each that could take long has a toll, which it pays beforehand.
#include "server/lua/library.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "server/lua/patterns.hpp"
#include "server/lua/preludes.hpp"

namespace cairn::lua {
namespace {

constexpr int steps_per_instruction = 2;

/// Given a function's arguments. It may raise a Lua error.
using Toll = double (*)(lua_State*);

std::string_view text_at(lua_State* state, int index) {
  std::size_t size = 0;
  const char* bytes = luaL_checklstring(state, index, &size);
  return {bytes, size};
}

double number_at(lua_State* state, int index, lua_Integer otherwise) {
  return static_cast<double>(luaL_optinteger(state, index, otherwise));
}

double toll_of_search(lua_State* state, Search search, int start_index) {
  search.text = text_at(state, 1);
  search.pattern = text_at(state, 2);
  const double start = start_index != 0 ? number_at(state, start_index, 1) : 1;
  const auto size = static_cast<double>(search.text.size());
  search.start = static_cast<std::size_t>(std::clamp(start < 0 ? size + start : start - 1, 0.0, size + 1));
  const std::int64_t steps = count_steps(search, steps_per_instruction * Sandbox::of(state).left());
  return std::ceil(static_cast<double>(steps) / steps_per_instruction);
}

double toll_of_find(lua_State* state) {
  const bool has_no_specials = text_at(state, 2).find_first_of("^$*+?.([%-") == std::string_view::npos;
  return toll_of_search(state, {.is_plain = has_no_specials || lua_toboolean(state, 4) != 0}, 3);
}
double toll_of_match(lua_State* state) { return toll_of_search(state, {}, 3); }
double toll_of_gmatch(lua_State* state) {
  return toll_of_search(state, {.most_matches = INT64_MAX, .may_anchor = false}, 3);
}
double toll_of_gsub(lua_State* state) {
  const lua_Integer most = luaL_optinteger(state, 4, INT64_MAX);
  // A replacement such as "%0%0%0" may be long and add nothing.
  const double tries = std::min(static_cast<double>(most), 1 + static_cast<double>(text_at(state, 1).size()));
  const auto escapes = lua_type(state, 3) == LUA_TSTRING ? std::ranges::count(text_at(state, 3), '%') : 0;
  return toll_of_search(state, {.most_matches = most}, 0) + tries * static_cast<double>(escapes) / 4;
}

double toll_of_rep(lua_State* state) {
  const double count = number_at(state, 2, 0);
  const std::size_t each = text_at(state, 1).size() + (lua_isnoneornil(state, 3) ? 0 : text_at(state, 3).size());
  if ((count - 1) * static_cast<double>(each) > Sandbox::longest_string)
    luaL_error(state, "a string may have 1 MiB at most");
  return count / 4;
}

double toll_of_reading(lua_State* state) { return static_cast<double>(text_at(state, 1).size()) / 16; }
double toll_of_byte(lua_State* state) {
  return lua_isnoneornil(state, 3) || number_at(state, 2, 1) == number_at(state, 3, 1) ? 0 : toll_of_reading(state);
}
double toll_of_load(lua_State* state) { return 16 * toll_of_reading(state); }

/// A `__len` could give the toll one length, and the function another.
lua_Integer length_of_list(lua_State* state) {
  luaL_checktype(state, 1, LUA_TTABLE);
  if (luaL_getmetafield(state, 1, "__len") != LUA_TNIL) luaL_argerror(state, 1, "the sandbox does not heed __len");
  return static_cast<lua_Integer>(lua_rawlen(state, 1));
}

template <int First>
double toll_of_range(lua_State* state) {
  const double last = number_at(state, First + 1, lua_isnoneornil(state, First + 1) ? length_of_list(state) : 0);
  return last - number_at(state, First, 1);
}

/// Only with so many arguments does it move what comes after the second.
template <int Arguments>
double toll_of_shift(lua_State* state) {
  if (lua_gettop(state) < Arguments || lua_isnil(state, 2)) return 0;
  return static_cast<double>(length_of_list(state)) - number_at(state, 2, 1);
}

double toll_of_sort(lua_State* state) {
  const auto length = static_cast<double>(length_of_list(state));
  return 3 * length * std::log2(length + 1);
}

/// A finaliser would run with no hook, in whichever call the collector came to it.
double toll_of_setmetatable(lua_State* state) {
  if (!lua_istable(state, 2)) return 0;
  if (get_field(state, 2, "__gc") != LUA_TNIL) luaL_argerror(state, 2, "the sandbox has no __gc");
  lua_pop(state, 1);
  return 0;
}

struct Guard {
  const char *library, *name;
  Toll toll;
};

constexpr std::array guards{Guard{"string", "find", toll_of_find},
                            Guard{"string", "match", toll_of_match},
                            Guard{"string", "gmatch", toll_of_gmatch},
                            Guard{"string", "gsub", toll_of_gsub},
                            Guard{"string", "rep", toll_of_rep},
                            Guard{"string", "byte", toll_of_byte},
                            Guard{"utf8", "len", toll_of_reading},
                            Guard{"utf8", "offset", toll_of_reading},
                            Guard{"utf8", "codepoint", toll_of_byte},
                            Guard{"table", "concat", toll_of_range<3>},
                            Guard{"table", "unpack", toll_of_range<2>},
                            Guard{"table", "move", toll_of_range<2>},
                            Guard{"table", "insert", toll_of_shift<3>},
                            Guard{"table", "remove", toll_of_shift<2>},
                            Guard{"table", "sort", toll_of_sort},
                            Guard{"_G", "load", toll_of_load},
                            Guard{"_G", "setmetatable", toll_of_setmetatable}};

int call_guarded(lua_State* state) {
  const Guard& guard = guards.at(lua_tointeger(state, lua_upvalueindex(2)));
  Sandbox& sandbox = Sandbox::of(state);
  sandbox.charge(state, static_cast<Instructions>(std::clamp(guard.toll(state), 0.0, 1e15)));
  return lua_tocfunction(state, lua_upvalueindex(1))(state);
}

std::string line_of(lua_State* state) {
  std::string line;
  for (int i = 1; i <= lua_gettop(state) && line.size() < Sandbox::longest_string; ++i) {
    luaL_tolstring(state, i, nullptr);
    line.append(i > 1 ? " " : "").append(text_at(state, -1));
    lua_pop(state, 1);
  }
  return line;
}

}  // namespace

void open_library(Sandbox& sandbox, Sources& sources, std::function<void(std::string_view)> print) {
  constexpr Instructions to_print = 200;
  lua_State* main = sandbox.state();
  for (const auto& [name, open] : std::initializer_list<luaL_Reg>{{LUA_GNAME, luaopen_base},
                                                                  {"coroutine", luaopen_coroutine},
                                                                  {"math", luaopen_math},
                                                                  {"os", luaopen_os},
                                                                  {"string", luaopen_string},
                                                                  {"table", luaopen_table},
                                                                  {"utf8", luaopen_utf8}}) {
    luaL_requiref(main, name, open, 1);
    lua_pop(main, 1);
  }
  // This would be the only other way to the whole of `os`.
  lua_pushnil(main);
  lua_setfield(main, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  for (const Guard& guard : guards) {
    lua_getglobal(main, guard.library);
    get_field(main, -1, guard.name);
    push(main, &guard - guards.data());
    lua_pushcclosure(main, call_guarded, 2);
    set_field(main, guard.name);
    lua_pop(main, 1);
  }
  lua_newtable(main);
  lua_pushcfunction(main, [](lua_State* state) {
    Sandbox::of(state).charge(state, 0);
    return lua_gettop(state);
  });
  set_field(main, "unless_stopped");
  lua_pushcfunction(main, [](lua_State* state) {
    push(state, Sandbox::of(state).is_stopped());
    return 1;
  });
  set_field(main, "is_stopped");
  sandbox.define("load_module", "require", [&sandbox, &sources](lua_State* state) {
    sandbox.charge(state, static_cast<Instructions>(sources.load_module(state, read_string(state, 1, "the name"))));
    return 1;
  });
  sandbox.define("print", "print", [&sandbox, print = std::move(print)](lua_State* state) {
    sandbox.charge(state, to_print);
    print(line_of(state));
    return 0;
  });
  sandbox.run_prelude(preludes::library, 1, 0);
}

}  // namespace cairn::lua
