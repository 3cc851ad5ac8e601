#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <optional>

#include "server/lua/stack.hpp"

namespace cairn::lua {

/// Budgets are in Lua's instructions. All else that a call does is charged as so many of those.
using Instructions = std::int64_t;

/// A Lua state in which each call has a budget, and all share a limit on memory.
class Sandbox {
 public:
  static constexpr std::size_t longest_string = 1 << 20;

  /// Returns how many values it has pushed, or `yields`. It may throw.
  using Native = std::function<int(lua_State*)>;
  static constexpr int yields = -1;

  /// How a call ended.
  struct Outcome {
    enum class Kind : std::uint8_t { returned, waits, failed, overran };

    Kind kind = Kind::returned;
    Ref thread{};
    lua_State* results = nullptr;  ///< Its stack holds what the call returned, until the next.
    Instructions spent = 0;
    std::string place{};  ///< Of an error, as in "game.lua:12".
    std::string error{};  ///< It starts with the place.

    [[nodiscard]] bool is_error() const { return kind == Kind::failed || kind == Kind::overran; }
  };

  /// It has no library yet.
  explicit Sandbox(std::size_t most_bytes);
  ~Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

  static Sandbox& of(lua_State* state) { return **static_cast<Sandbox**>(lua_getextraspace(state)); }
  [[nodiscard]] lua_State* state() const { return state_; }

  /// Adds a function to the table on top of the stack. `title` starts the messages of what it throws.
  void define(const char* name, std::string title, Native native);
  /// Runs text of Cairn's own with the values on top of the stack, and leaves what it returns.
  void run_prelude(std::string_view text, int arguments, int results);

  /// Calls a function on a coroutine of its own, or resumes one that waits.
  Outcome run(const Ref& callee, const Native& push_arguments, Instructions budget);
  /// Whether this is the coroutine of the call itself, and nothing keeps it from yielding.
  [[nodiscard]] bool can_wait(lua_State* state) const { return state == task_ && lua_isyieldable(state) != 0; }
  /// Raises an error that ends the call, if it is over its budget or has been stopped.
  void charge(lua_State* state, Instructions cost);
  [[nodiscard]] Instructions left() const { return budget_ - spent_; }
  [[nodiscard]] bool is_stopped() const { return fault_ != Fault::none; }

  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  /// What it holds, garbage apart, leaves too little room for calls.
  [[nodiscard]] bool is_full() const { return is_full_; }

 private:
  using Clock = std::chrono::steady_clock;
  enum class Fault : std::uint8_t { none, budget, memory, string };
  struct Definition {
    std::string title;
    Native native;
  };

  static void* allocate(void* self, void* block, std::size_t old_size, std::size_t size);
  static int call_native(lua_State* state);
  /// Gives the coroutine on which to call it.
  Outcome prepare(const Ref& callee);
  bool admits(std::size_t more, std::size_t type);
  /// Returns false.
  bool stop(Fault fault);
  /// The processor time of the call so far.
  [[nodiscard]] Instructions time_taken() const;
  void describe_error(lua_State* thread, Outcome& outcome) const;

  std::size_t most_bytes_, bytes_ = 0;
  bool was_refused_ = false, is_full_ = false;
  std::deque<Definition> definitions_;
  Ref spare_;  ///< The coroutine of the last call that returned.
  // Of the call that is running.
  lua_State* task_ = nullptr;
  Instructions budget_ = 0, spent_ = 0;
  Fault fault_ = Fault::none;
  std::string stopped_at_;
  std::chrono::nanoseconds processor_start_{};
  Clock::time_point processor_read_at_, started_, next_look_;
  lua_State* state_;
};

}  // namespace cairn::lua
