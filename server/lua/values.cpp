#include "server/lua/values.hpp"

#include <spdlog/fmt/fmt.h>

#include <nlohmann/json.hpp>

#include "server/lua/stack.hpp"

namespace cairn::lua {
namespace {

using disk::v1::Value;
using nlohmann::json;

void require_shallow(int depth) {
  if (depth >= deepest_value)
    throw Error(fmt::format("the value holds itself, or is over {} tables deep", deepest_value));
}

struct ValueReader {
  lua_State* state;
  std::size_t most_bytes, bytes = 0;

  void read(int index, Value& to, int depth) {
    const int type = lua_type(state, index);
    bytes += type == LUA_TSTRING ? 1 + lua_rawlen(state, index) : 1;
    if (bytes > most_bytes) throw Error(fmt::format("the value takes over {} KiB", most_bytes >> 10));
    if (type == LUA_TNIL || type == LUA_TNONE) return;
    if (type == LUA_TBOOLEAN) return to.set_flag(lua_toboolean(state, index) != 0);
    if (lua_isinteger(state, index) != 0) return to.set_integer(lua_tointeger(state, index));
    if (type == LUA_TNUMBER) return to.set_number(lua_tonumber(state, index));
    if (type == LUA_TSTRING) return to.set_text(std::string(read_string(state, index, "")));
    if (type != LUA_TTABLE)
      throw Error(fmt::format("the value holds a {}, which is not data", luaL_typename(state, index)));
    require_shallow(depth);
    if (lua_checkstack(state, 3) == 0) throw Error("stack overflow");
    Value::Table& table = *to.mutable_table();
    for (lua_pushnil(state); lua_next(state, index) != 0; lua_pop(state, 1)) {
      if (lua_istable(state, -2)) throw Error("the value has a table as a key");
      read(lua_absindex(state, -2), *table.add_keys(), depth + 1);
      read(lua_absindex(state, -1), *table.add_values(), depth + 1);
    }
  }
};

json as_json(const Value& value) {
  if (value.has_flag()) return value.flag();
  if (value.has_integer()) return value.integer();
  if (value.has_text()) return value.text();
  if (value.has_number() && !std::isfinite(value.number())) throw Error("JSON has only finite numbers");
  if (value.has_number()) return value.number();
  const auto& keys = value.table().keys();
  const bool is_array =
      std::ranges::all_of(keys, [&](const Value& key) { return key.integer() >= 1 && key.integer() <= keys.size(); });
  json made = is_array ? json::array() : json::object();
  for (int i = 0; const Value& key : keys) {
    if (!key.has_text() && !key.has_integer()) throw Error("in a message, a table's keys are strings or whole numbers");
    json& place =
        is_array ? made[key.integer() - 1] : made[key.has_text() ? key.text() : std::to_string(key.integer())];
    place = as_json(value.table().values(i++));
  }
  return made;
}

void read_json(const json& from, Value& to, int depth) {
  if (from.is_null()) return;
  if (from.is_boolean()) return to.set_flag(from.get<bool>());
  if (from.is_string()) return to.set_text(from.get<std::string>());
  if (from.is_number_integer() && (!from.is_number_unsigned() || from.get<std::uint64_t>() <= INT64_MAX))
    return to.set_integer(from.get<std::int64_t>());
  if (from.is_number()) return to.set_number(from.get<double>());
  require_shallow(depth);
  Value::Table& table = *to.mutable_table();
  for (auto item = from.begin(); item != from.end(); ++item) {
    Value& key = *table.add_keys();
    from.is_array() ? key.set_integer(table.keys_size()) : key.set_text(item.key());
    read_json(*item, *table.add_values(), depth + 1);
  }
}

}  // namespace

Value read_value(lua_State* state, int index, std::size_t most_bytes) {
  Value value;
  ValueReader{state, most_bytes}.read(lua_absindex(state, index), value, 0);
  return value;
}

void push_value(lua_State* state, const Value& value) {
  if (value.has_flag()) return push(state, value.flag());
  if (value.has_integer()) return push(state, value.integer());
  if (value.has_number()) return push(state, value.number());
  if (value.has_text()) return push(state, value.text());
  if (!value.has_table()) return lua_pushnil(state);
  const Value::Table& table = value.table();
  if (lua_checkstack(state, 3) == 0) throw Error("stack overflow");
  lua_newtable(state);
  for (int i = 0; i < std::min(table.keys_size(), table.values_size()); ++i) {
    push_value(state, table.keys(i));
    push_value(state, table.values(i));
    lua_rawset(state, -3);
  }
}

std::string to_json(const Value& value) try {
  return value.kind_case() == Value::KIND_NOT_SET ? "" : as_json(value).dump();
} catch (const json::type_error&) {
  throw Error("in a message, strings must be UTF-8");
}

Value from_json(std::string_view text) {
  Value value;
  if (text.empty()) return value;
  const json parsed = json::parse(text, nullptr, false);
  if (parsed.is_discarded()) throw Error("the value is not JSON");
  read_json(parsed, value, 0);
  return value;
}

}  // namespace cairn::lua
