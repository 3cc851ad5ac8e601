#include "server/lua/stack.hpp"

#include <spdlog/fmt/fmt.h>

#include <boost/locale/encoding_utf.hpp>
#include <cmath>

namespace cairn::lua {

Ref::Slot::Slot(lua_State* state, int index) : identity(lua_topointer(state, index)) {
  lua_pushvalue(state, index);
  number = luaL_ref(state, LUA_REGISTRYINDEX);
  lua_rawgeti(state, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
  main = lua_tothread(state, -1);
  lua_pop(state, 1);
}

Ref::Ref(lua_State* state, int index) : slot_(std::make_shared<const Slot>(state, index)) {}

Ref Ref::pop(lua_State* state) {
  Ref top(state, -1);
  lua_pop(state, 1);
  return top;
}

void Ref::push(lua_State* state) const { lua_rawgeti(state, LUA_REGISTRYINDEX, slot_ ? slot_->number : LUA_REFNIL); }

void throw_mistyped(lua_State* state, int index, std::string_view what, std::string_view wanted) {
  if (lua_isnoneornil(state, index)) throw Error(fmt::format("{} is missing; it must be {}", what, wanted));
  throw Error(fmt::format("{} must be {}, not a {}", what, wanted, luaL_typename(state, index)));
}

void require_type(lua_State* state, int index, int type, std::string_view what) {
  if (lua_type(state, index) != type)
    throw_mistyped(state, index, what, fmt::format("a {}", lua_typename(state, type)));
}

std::string_view read_string(lua_State* state, int index, std::string_view what) {
  require_type(state, index, LUA_TSTRING, what);
  std::size_t size = 0;
  const char* bytes = lua_tolstring(state, index, &size);
  return {bytes, size};
}

double read_number(lua_State* state, int index, std::string_view what) {
  require_type(state, index, LUA_TNUMBER, what);
  const double number = lua_tonumber(state, index);
  if (!std::isfinite(number)) throw Error(fmt::format("{} must be a finite number", what));
  return number;
}

void require_at_most(std::size_t count, std::size_t limit, std::string_view what) {
  if (count > limit) throw Error(fmt::format("{} {}; the limit is {}", count, what, limit));
}

std::string as_text(std::string_view bytes, std::size_t most_bytes) {
  return boost::locale::conv::utf_to_utf<char>(std::string(bytes.substr(0, most_bytes)));
}

}  // namespace cairn::lua
