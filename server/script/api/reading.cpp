// The half of Tables that reads them.
#include <spdlog/fmt/fmt.h>

#include "formats/text/text.hpp"
#include "proto/geometry.hpp"
#include "server/script/api/tables.hpp"

namespace cairn::script {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::Message;

/// Left out, these would silently mean air, nothing, or the world's origin.
constexpr std::array<std::string_view, 16> required_fields{
    "box",      "centre", "head",  "position",  "from", "direction", "distance", "cells",
    "material", "radius", "force", "particles", "body", "impulse",   "label",    "region"};

/// Pushes it, and returns whether it is there.
bool get_by_name_or_place(lua_State* state, int table, const char* name, int place) {
  if (lua::get_field(state, table, name) != LUA_TNIL) return true;
  lua_pop(state, 1);
  return lua_rawgeti(state, table, place) != LUA_TNIL;
}

template <class Whole>
Whole as_whole(double number, std::string_view what) {
  constexpr double most = std::min(static_cast<double>(std::numeric_limits<Whole>::max()), 1e15);
  if (number < std::numeric_limits<Whole>::min() || number > most)
    throw lua::Error(fmt::format("{} is out of range", what));
  return static_cast<Whole>(std::floor(number));
}

void require_known_keys(lua_State* state, int table, const Descriptor& type, const std::string& what,
                        std::span<const std::string_view> others) {
  for (lua_pushnil(state); lua_next(state, table) != 0; lua_pop(state, 1)) {
    if (lua_isinteger(state, -2) != 0 && lua_tointeger(state, -2) >= 1 &&
        lua_tointeger(state, -2) <= type.field_count())
      continue;
    if (lua_type(state, -2) != LUA_TSTRING) throw lua::Error(what + " has more entries than it has fields");
    const std::string key(lua::read_string(state, -2, what));
    if (type.FindFieldByName(key) != nullptr || std::ranges::count(others, key) > 0) continue;
    std::vector<std::string_view> names(others.begin(), others.end());
    for (int i = 0; i < type.field_count(); ++i) names.insert(names.begin() + i, type.field(i)->name());
    throw lua::Error(
        fmt::format("{} has no field {}{}", what, formats::in_quotes(key), formats::suggestion(key, names)));
  }
}

}  // namespace

sim::Vector3 Tables::read_vector(lua_State* state, int index, std::string_view what) {
  constexpr std::string_view wanted = "three numbers, such as {1, 2, 3} or {x = 1, y = 2, z = 3}";
  index = lua_absindex(state, index);
  if (!lua_istable(state, index)) lua::throw_mistyped(state, index, what, wanted);
  if (lua_rawlen(state, index) > 3)
    throw lua::Error(fmt::format("{} has more than three numbers; a box is {{{{0, 0, 0}}, {{3, 3, 3}}}}", what));
  const auto part = [&](const char* name, int place) {
    if (!get_by_name_or_place(state, index, name, place) || lua_type(state, -1) != LUA_TNUMBER)
      throw lua::Error(fmt::format("{} must be {}", what, wanted));
    const double number = lua::read_number(state, -1, what);
    lua_pop(state, 1);
    return number;
  };
  return {part("x", 1), part("y", 2), part("z", 3)};
}

sim::CellPos Tables::read_cell(lua_State* state, int index, std::string_view what) {
  const auto [x, y, z] = read_vector(state, index, what);
  return {as_whole<int>(x, what), as_whole<int>(y, what), as_whole<int>(z, what)};
}

sim::Box Tables::read_box(lua_State* state, int index, std::string_view what) {
  index = lua_absindex(state, index);
  if (!lua_istable(state, index))
    lua::throw_mistyped(state, index, what, "two corners, such as {{0, 0, 0}, {3, 3, 3}}");
  get_by_name_or_place(state, index, "low", 1);
  get_by_name_or_place(state, index, "high", 2);
  const bool has_corners = lua_istable(state, -2);
  const std::string corner = has_corners ? fmt::format("a corner of {}", what) : std::string(what);
  const sim::Box box = sim::Box::between(read_cell(state, has_corners ? -2 : index, corner),
                                         read_cell(state, has_corners ? -1 : index, corner));
  lua_pop(state, 2);
  return box;
}

sim::Author Tables::read_player(lua_State* state, int index) {
  if (!lua_istable(state, index)) lua::throw_mistyped(state, index, "the player", "a player's table");
  lua::get_field(state, index, "number");
  const auto number = as_whole<sim::Author>(lua::read_number(state, -1, "the player's number"), "the player's number");
  lua_pop(state, 1);
  return number;
}

sim::MaterialId Tables::read_material(lua_State* state, int index, std::string_view what) const {
  const sim::Materials& materials = stage_.materials();
  const std::string name = formats::lower_case(lua::read_string(state, index, what));
  if (const std::optional<sim::MaterialId> id = materials.find(name)) return *id;
  std::vector<std::string_view> names;
  for (const sim::MaterialId id : materials.ids()) names.emplace_back(materials.name(id));
  throw lua::Error(fmt::format("unknown material {}{}", formats::in_quotes(name), formats::suggestion(name, names)));
}

void Tables::read_field(lua_State* state, Message& to, const Field& field, const std::string& what) const {
  constexpr lua::Instructions per_field = 10;
  lua::Sandbox::of(state).charge(state, per_field);
  const google::protobuf::Reflection& mirror = *to.GetReflection();
  const bool adds = field.is_repeated();
  switch (field.cpp_type()) {
    case Field::CPPTYPE_MESSAGE:
      return read(state, -1, adds ? *mirror.AddMessage(&to, &field) : *mirror.MutableMessage(&to, &field), what);
    case Field::CPPTYPE_STRING: {
      const std::string text = lua::as_text(lua::read_string(state, -1, what), server::limits::hud_text_bytes);
      return adds ? mirror.AddString(&to, &field, text) : mirror.SetString(&to, &field, text);
    }
    case Field::CPPTYPE_UINT32: {
      const std::uint32_t number = field.name().starts_with("material")
                                       ? read_material(state, -1, what)
                                       : as_whole<std::uint32_t>(lua::read_number(state, -1, what), what);
      return adds ? mirror.AddUInt32(&to, &field, number) : mirror.SetUInt32(&to, &field, number);
    }
    case Field::CPPTYPE_INT32:
      return mirror.SetInt32(&to, &field, as_whole<std::int32_t>(lua::read_number(state, -1, what), what));
    case Field::CPPTYPE_UINT64:
      return mirror.SetUInt64(&to, &field, as_whole<std::uint64_t>(lua::read_number(state, -1, what), what));
    case Field::CPPTYPE_DOUBLE:
      return mirror.SetDouble(&to, &field, lua::read_number(state, -1, what));
    case Field::CPPTYPE_BOOL:
      lua::require_type(state, -1, LUA_TBOOLEAN, what);
      return mirror.SetBool(&to, &field, lua_toboolean(state, -1) != 0);
    default:
      throw lua::Error(what + " cannot be given by a script");
  }
}

void Tables::read(lua_State* state, int index, Message& to, const std::string& what,
                  std::span<const std::string_view> others) const {
  const Descriptor& type = *to.GetDescriptor();
  index = lua_absindex(state, index);
  luaL_checkstack(state, LUA_MINSTACK, nullptr);
  if (&type == v1::Position::descriptor())
    return proto::write(read_cell(state, index, what), static_cast<v1::Position*>(&to));
  if (&type == v1::Vector::descriptor())
    return proto::write(read_vector(state, index, what), static_cast<v1::Vector*>(&to));
  if (&type == v1::Box::descriptor()) return proto::write(read_box(state, index, what), static_cast<v1::Box*>(&to));
  lua::require_type(state, index, LUA_TTABLE, what);
  require_known_keys(state, index, type, what, others);
  for (int i = 0; i < type.field_count(); ++i, lua_pop(state, 1)) {
    const Field& field = *type.field(i);
    const std::string name = "'" + field.name() + "'";
    if (!get_by_name_or_place(state, index, field.name().c_str(), i + 1)) {
      if (std::ranges::count(required_fields, field.name()) > 0) throw lua::Error(name + " is missing");
    } else if (!field.is_repeated()) {
      read_field(state, to, field, name);
    } else {
      lua::require_type(state, -1, LUA_TTABLE, name);
      const auto length = static_cast<lua_Integer>(lua_rawlen(state, -1));
      lua_pushnil(state);
      if (length == 0 && lua_next(state, -2) != 0) throw lua::Error(name + " is a list, so its entries have no names");
      if (length != 0) lua_pop(state, 1);
      for (lua_Integer item = 1; item <= length; ++item, lua_pop(state, 1)) {
        lua_rawgeti(state, -1, item);
        read_field(state, to, field, "an entry of " + name);
      }
    }
  }
}

}  // namespace cairn::script
