#pragma once

#include <span>

#include "server/lua/sandbox.hpp"
#include "server/script/state/stage.hpp"

namespace cairn::script {

/// Between Lua's tables and the protocol's messages, whose fields they share. In a table, a material is its name, a
/// player its table, a list of amounts a table by material, and an id of 0 is nil.
class Tables {
 public:
  explicit Tables(Stage& stage) : stage_(stage) {}

  // From geometry.lua.
  lua::Ref vector_class, box_class;
  /// Of the players whose `join` has been called, and whose `leave` has not.
  std::map<sim::Author, lua::Ref> players;

  void push(lua_State* state, const google::protobuf::Message& message) const;
  void push(lua_State* state, sim::CellPos pos) const;
  void push(lua_State* state, sim::Vector3 vector) const;
  void push(lua_State* state, const sim::Box& box) const;
  void push(lua_State* state, std::span<const sim::Amount> amounts) const;
  /// One that is not here gets a new table, from the roster. 0 is nil.
  void push_player(lua_State* state, sim::Author number) const;
  /// Of the table on top.
  void set(lua_State* state, const char* name, const auto& value) const {
    push(state, value);
    lua::set_field(state, name);
  }

  // These are for use within a call, and throw lua::Error.

  /// Fields are given by name or in order. `others` are keys that the caller reads itself.
  void read(lua_State* state, int index, google::protobuf::Message& to, const std::string& what,
            std::span<const std::string_view> others = {}) const;
  static sim::Vector3 read_vector(lua_State* state, int index, std::string_view what);
  /// The one that holds a point.
  static sim::CellPos read_cell(lua_State* state, int index, std::string_view what);
  /// Two corners, or one cell.
  static sim::Box read_box(lua_State* state, int index, std::string_view what);
  static sim::Author read_player(lua_State* state, int index);
  [[nodiscard]] sim::MaterialId read_material(lua_State* state, int index, std::string_view what) const;

 private:
  using Field = google::protobuf::FieldDescriptor;

  void push_field(lua_State* state, const google::protobuf::Message& message, const Field& field) const;
  void push_number(lua_State* state, const Field& field, std::uint32_t number) const;
  /// From the top of the stack. To a list it adds one.
  void read_field(lua_State* state, google::protobuf::Message& to, const Field& field, const std::string& what) const;

  Stage& stage_;
};

}  // namespace cairn::script
