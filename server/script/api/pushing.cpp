// The half of Tables that makes tables.
#include <google/protobuf/reflection.h>

#include "formats/text/text.hpp"
#include "proto/geometry.hpp"
#include "server/script/api/tables.hpp"

namespace cairn::script {
namespace {

void push_parts(lua_State* state, const auto& vector, const lua::Ref& vector_class) {
  lua_createtable(state, 0, 3);
  lua::set_field(state, "x", vector.x);
  lua::set_field(state, "y", vector.y);
  lua::set_field(state, "z", vector.z);
  vector_class.push(state);
  lua_setmetatable(state, -2);
}

/// A vector that a message leaves out is zero, unless that means something else.
bool is_left_out(const google::protobuf::Message& message, const google::protobuf::FieldDescriptor& field) {
  if (field.is_repeated() || field.message_type() == nullptr || message.GetReflection()->HasField(message, &field))
    return false;
  const bool is_vector =
      field.message_type() == v1::Position::descriptor() || field.message_type() == v1::Vector::descriptor();
  return !is_vector || field.name() == "at" || field.name() == "to" || field.name() == "cell";
}

}  // namespace

void Tables::push(lua_State* state, sim::CellPos pos) const { push_parts(state, pos, vector_class); }
void Tables::push(lua_State* state, sim::Vector3 vector) const { push_parts(state, vector, vector_class); }

void Tables::push(lua_State* state, const sim::Box& box) const {
  lua_createtable(state, 0, 2);
  set(state, "low", box.low);
  set(state, "high", box.high);
  box_class.push(state);
  lua_setmetatable(state, -2);
}

void Tables::push(lua_State* state, std::span<const sim::Amount> amounts) const {
  lua_createtable(state, 0, static_cast<int>(amounts.size()));
  for (const auto& [material, amount] : amounts) {
    const char* name = stage_.materials().name(material).c_str();
    lua::get_field(state, -1, name);
    const std::uint64_t earlier = lua_tointeger(state, -1);
    lua_pop(state, 1);
    lua::set_field(state, name, earlier + amount);
  }
}

void Tables::push_player(lua_State* state, sim::Author number) const {
  if (number == 0) return lua_pushnil(state);
  if (const auto found = players.find(number); found != players.end()) return found->second.push(state);
  const v1::Player* known = stage_.roster.find(number);
  const v1::Player& player = known != nullptr ? *known : v1::Player::default_instance();
  lua_newtable(state);
  lua::set_field(state, "number", number);
  lua::set_field(state, "name", player.name().empty() ? "Player " + std::to_string(number) : player.name());
  if (!player.team().empty()) lua::set_field(state, "team", player.team());
  if (!player.subject().empty()) lua::set_field(state, "subject", player.subject());
  lua::set_field(state, "connected", false);
}

void Tables::push_number(lua_State* state, const Field& field, std::uint32_t number) const {
  const std::string& name = field.name();
  if (name.starts_with("material"))
    return lua::push(state, stage_.materials().name(static_cast<sim::MaterialId>(number)));
  if (name == "player") return push_player(state, number);
  if (number == 0 && (name == "body" || name == "ooze" || name == "avatar" || name == "id")) return lua_pushnil(state);
  lua::push(state, number);
}

void Tables::push_field(lua_State* state, const google::protobuf::Message& message, const Field& field) const {
  using Mirror = google::protobuf::Reflection;
  const Mirror& mirror = *message.GetReflection();
  const auto push_each = [&](const auto& get_one, const auto& get_item, const auto& push_one) {
    if (!field.is_repeated()) return push_one(std::invoke(get_one, mirror, message, &field));
    lua_createtable(state, mirror.FieldSize(message, &field), 0);
    for (int i = 0; i < mirror.FieldSize(message, &field); ++i) {
      push_one(std::invoke(get_item, mirror, message, &field, i));
      lua_rawseti(state, -2, i + 1);
    }
  };
  const auto plainly = [&](const auto& value) { lua::push(state, value); };
  switch (field.cpp_type()) {
    case Field::CPPTYPE_UINT32:
      return push_each(&Mirror::GetUInt32, &Mirror::GetRepeatedUInt32,
                       [&](std::uint32_t number) { push_number(state, field, number); });
    case Field::CPPTYPE_STRING:
      return push_each(&Mirror::GetString, &Mirror::GetRepeatedString, plainly);
    case Field::CPPTYPE_MESSAGE: {
      const auto get_one = [](const Mirror& of, const auto& whole, const Field* part) -> const auto& {
        return of.GetMessage(whole, part);
      };
      if (field.message_type() != v1::Amount::descriptor())
        return push_each(get_one, &Mirror::GetRepeatedMessage,
                         [&](const google::protobuf::Message& part) { push(state, part); });
      std::vector<sim::Amount> amounts;
      for (const v1::Amount& each : mirror.GetRepeatedFieldRef<v1::Amount>(message, &field))
        amounts.push_back({static_cast<sim::MaterialId>(each.material()), each.amount()});
      return push(state, amounts);
    }
    case Field::CPPTYPE_ENUM:
      return push_each(&Mirror::GetEnum, &Mirror::GetRepeatedEnum,
                       [&](const auto* value) { plainly(formats::short_name(value->name())); });
    case Field::CPPTYPE_INT32:
      return push_each(&Mirror::GetInt32, &Mirror::GetRepeatedInt32, plainly);
    case Field::CPPTYPE_INT64:
      return push_each(&Mirror::GetInt64, &Mirror::GetRepeatedInt64, plainly);
    case Field::CPPTYPE_UINT64:
      return push_each(&Mirror::GetUInt64, &Mirror::GetRepeatedUInt64, plainly);
    case Field::CPPTYPE_BOOL:
      return push_each(&Mirror::GetBool, &Mirror::GetRepeatedBool, plainly);
    default:
      return push_each(&Mirror::GetDouble, &Mirror::GetRepeatedDouble, plainly);
  }
}

void Tables::push(lua_State* state, const google::protobuf::Message& message) const {
  const google::protobuf::Descriptor& type = *message.GetDescriptor();
  if (lua_checkstack(state, LUA_MINSTACK) == 0) throw lua::Error("stack overflow");
  if (&type == v1::Position::descriptor())
    return push(state, proto::read_cell(static_cast<const v1::Position&>(message)));
  if (&type == v1::Vector::descriptor())
    return push(state, proto::read_vector(static_cast<const v1::Vector&>(message)));
  if (&type == v1::Box::descriptor()) return push(state, proto::read_box(static_cast<const v1::Box&>(message)));
  lua_createtable(state, 0, type.field_count());
  for (int i = 0; i < type.field_count(); ++i) {
    if (is_left_out(message, *type.field(i))) continue;
    push_field(state, message, *type.field(i));
    lua::set_field(state, type.field(i)->name().c_str());
  }
}

}  // namespace cairn::script
