#pragma once

#include <lua.hpp>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

/// Handling Lua's values. Nothing here runs a metamethod, so it is safe outside a call.
namespace cairn::lua {

/// A mistake of the script's. In a function that Lua has called, it becomes a Lua error.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Keeps a Lua value alive. It must not outlive its state.
class Ref {
 public:
  Ref() = default;
  Ref(lua_State* state, int index);
  /// Takes it off the top of the stack.
  static Ref pop(lua_State* state);

  explicit operator bool() const { return slot_ != nullptr; }
  void push(lua_State* state) const;
  /// The same for all that hold one function, table or coroutine.
  [[nodiscard]] const void* identity() const { return slot_->identity; }

 private:
  struct Slot {
    Slot(lua_State* state, int index);
    ~Slot() { luaL_unref(main, LUA_REGISTRYINDEX, number); }
    Slot(const Slot&) = delete;
    Slot& operator=(const Slot&) = delete;

    lua_State* main = nullptr;
    const void* identity;
    int number = LUA_NOREF;
  };

  std::shared_ptr<const Slot> slot_;
};

inline void push(lua_State* state, std::string_view text) { lua_pushlstring(state, text.data(), text.size()); }
inline void push(lua_State* state, const Ref& value) { value.push(state); }
template <class Number>
requires std::is_arithmetic_v<Number>
void push(lua_State* state, Number number) {
  if constexpr (std::is_same_v<Number, bool>) {
    lua_pushboolean(state, number);
  } else if constexpr (std::is_integral_v<Number>) {
    lua_pushinteger(state, static_cast<lua_Integer>(number));
  } else {
    lua_pushnumber(state, number);
  }
}

/// Pushes them for a call that is made at once.
auto arguments(const auto&... values) {
  return [&values...](lua_State* state) {
    (push(state, values), ...);
    return static_cast<int>(sizeof...(values));
  };
}

/// Pops a value into the table that is under it.
inline void set_field(lua_State* state, const char* name) {
  lua_pushstring(state, name);
  lua_insert(state, -2);
  lua_rawset(state, -3);
}
/// Of the table on top.
void set_field(lua_State* state, const char* name, const auto& value) {
  lua_pushstring(state, name);
  push(state, value);
  lua_rawset(state, -3);
}
/// Pushes it, and returns its type.
inline int get_field(lua_State* state, int table, const char* name) {
  table = lua_absindex(state, table);
  lua_pushstring(state, name);
  return lua_rawget(state, table);
}

// These throw Error, which says that `what` is not as it should be.
[[noreturn]] void throw_mistyped(lua_State* state, int index, std::string_view what, std::string_view wanted);
void require_type(lua_State* state, int index, int type, std::string_view what);
std::string_view read_string(lua_State* state, int index, std::string_view what);
/// It is finite.
double read_number(lua_State* state, int index, std::string_view what);
void require_at_most(std::size_t count, std::size_t limit, std::string_view what);

/// Cut to a length, and without whatever is not UTF-8, which no client could read.
std::string as_text(std::string_view bytes, std::size_t most_bytes);

}  // namespace cairn::lua
