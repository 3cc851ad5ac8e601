// cairn.storage.
#include "server/lua/values.hpp"
#include "server/script/api/program.hpp"

namespace cairn::script {
namespace {

constexpr lua::Instructions to_store = 200, per_key = 10;

int get_stored(Program& program, lua_State* state) {
  const formats::StoredValues& values = program.stage.store.values();
  disk::v1::Value value;
  if (const auto found = values.find(lua::read_string(state, 1, "the key")); found != values.end()) {
    program.sandbox.charge(state, std::ssize(found->second));
    proto::parse(found->second, value);
  }
  lua::push_value(state, value);
  return 1;
}

int set_stored(Program& program, lua_State* state) {
  const std::string key(lua::read_string(state, 1, "the key"));
  if (key.empty()) throw lua::Error("the key is empty");
  if (lua_isnone(state, 2)) throw lua::Error("the value is missing; nil deletes the key");
  std::string value = lua::read_value(state, 2, server::limits::stored_value_bytes).SerializeAsString();
  program.sandbox.charge(state, to_store + std::ssize(value));
  program.stage.store.set(key, std::move(value), program.effects());
  return 0;
}

int list_keys(Program& program, lua_State* state) {
  const auto optional_text = [&](int index, const char* what) {
    return lua_isnoneornil(state, index) ? "" : lua::read_string(state, index, what);
  };
  const std::string_view prefix = optional_text(1, "the prefix"), after = optional_text(2, "the key to start after");
  const formats::StoredValues& values = program.stage.store.values();
  lua_newtable(state);
  std::size_t count = 0;
  for (auto entry = after < prefix ? values.lower_bound(prefix) : values.upper_bound(after);
       entry != values.end() && entry->first.starts_with(prefix) && count < server::limits::keys_per_list; ++entry) {
    lua::push(state, entry->first);
    lua_rawseti(state, -2, static_cast<lua_Integer>(++count));
  }
  program.sandbox.charge(state, per_key * static_cast<lua::Instructions>(count));
  return 1;
}

}  // namespace

void define_storage(Program& program) {
  constexpr std::string_view prefix = "cairn.storage.";
  lua_newtable(program.sandbox.state());
  program.define("get", get_stored, prefix);
  program.define("set", set_stored, prefix);
  program.define("keys", list_keys, prefix);
  lua::set_field(program.sandbox.state(), "storage");
}

}  // namespace cairn::script
