#pragma once

#include "server/lua/sources.hpp"
#include "server/script/api/callbacks.hpp"
#include "server/script/api/tables.hpp"
#include "server/script/state/bots.hpp"

namespace cairn::script {

enum class Hook : std::uint8_t { start, join, leave, spawn, edit, edited, message, event, harm, tick, reset };
inline constexpr std::array<std::string_view, 11> hook_names{"start",   "join",  "leave", "spawn", "edit", "edited",
                                                             "message", "event", "harm",  "tick",  "reset"};

/// One version of a script: its Lua state, and all that refers to that.
class Program {
 public:
  using Push = lua::Sandbox::Native;

  struct Call {
    lua::Sandbox::Outcome outcome;
    Effects effects;  ///< None after an error.
  };
  struct Test {
    std::string name;
    lua::Ref body;
  };

  /// It has the table `cairn`, and has run nothing.
  Program(Stage& on, lua::Sources from);

  Call call(const lua::Ref& callee, const Push& push, lua::Instructions budget, bool may_wait);
  std::vector<lua::Ref>& handlers(Hook hook) { return handlers_.at(static_cast<std::size_t>(hook)); }

  // For the functions of `cairn`.

  /// Of the call that is running.
  Effects& effects() { return *effects_; }
  /// Makes a callback of that call, which must then yield. Throws lua::Error if it cannot wait.
  std::uint64_t suspend(lua_State* state, std::uint64_t until = 0);
  /// Adds one to the table on top of the stack.
  void define(const char* name, int (*function)(Program&, lua_State*), std::string_view prefix = "cairn.");

  Stage& stage;
  lua::Sources sources;
  lua::Sandbox sandbox;
  Tables tables{stage};
  Callbacks callbacks{stage.last_callback};
  Bots bots;
  lua::Ref everyone, bot_class;
  std::deque<Test> tests;

 private:
  std::array<std::vector<lua::Ref>, hook_names.size()> handlers_;
  Effects* effects_ = nullptr;
  bool may_wait_ = false;
};

// Each of these adds its file's functions to `cairn`, which is on top of the stack.
void define_control(Program& program);
void define_queries(Program& program);
void define_edits(Program& program);
void define_players(Program& program);
void define_messages(Program& program);
void define_storage(Program& program);
void define_bots(Program& program);

/// Throws lua::Error.
std::string read_json(lua_State* state, int index);
/// From a name and the value after it. Throws lua::Error.
v1::GameMessage read_game_message(lua_State* state, int name_index);
/// What a bot's request returns to the call that has awaited it.
int push_reply(const Program& program, lua_State* state, const v1::ServerMessage& reply);

}  // namespace cairn::script
