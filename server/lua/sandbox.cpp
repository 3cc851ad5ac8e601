// Three things end a call. A hook counts its instructions. The allocator charges for what it makes, and holds the limit
// on memory. And since some instructions are slow, such as comparing long strings, the hook also looks at the thread's
// processor time. Once a call is stopped, library.lua keeps it from catching that error.
#include "server/lua/sandbox.hpp"

#include <spdlog/fmt/fmt.h>

#include <ctime>
#include <utility>

namespace cairn::lua {
namespace {

using namespace std::chrono_literals;

constexpr int instructions_per_hook = 100;
constexpr Instructions per_call = 200, per_native = 10;
constexpr std::size_t bytes_per_instruction = 16, string_header = 32;
/// Several times what an instruction takes, so that the count is what usually decides.
constexpr std::chrono::nanoseconds time_per_instruction = 25ns;
/// Any call may be the one in which the collector does a long step.
constexpr Instructions least_time = 4ms / time_per_instruction;
constexpr std::chrono::microseconds between_looks = 200us;
/// To refuse memory makes Lua collect all its garbage. So a call that is only a little over is left to the hook.
constexpr Instructions allocations_grace = (4 << 20) / bytes_per_instruction;

std::chrono::nanoseconds processor_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

/// The nearest lines of the script's own files on a coroutine's stack.
std::vector<std::string> places_on(lua_State* thread) {
  constexpr int deepest = 24;
  constexpr std::size_t most = 4;
  std::vector<std::string> places;
  lua_Debug frame{};
  for (int level = 0; level < deepest && places.size() < most && lua_getstack(thread, level, &frame) != 0; ++level) {
    lua_getinfo(thread, "Sl", &frame);
    if (frame.source[0] == '@') places.push_back(fmt::format("{}:{}", frame.short_src, frame.currentline));
  }
  return places;
}

}  // namespace

Sandbox::Sandbox(std::size_t most_bytes) : most_bytes_(most_bytes), state_(lua_newstate(allocate, this)) {
  if (state_ == nullptr) throw std::bad_alloc();
  *static_cast<Sandbox**>(lua_getextraspace(state_)) = this;
  // Each coroutine inherits it.
  const auto hook = [](lua_State* state, lua_Debug*) {
    if (of(state).task_ != nullptr) of(state).charge(state, instructions_per_hook);
  };
  lua_sethook(state_, hook, LUA_MASKCOUNT, instructions_per_hook);
}

Sandbox::~Sandbox() {
  definitions_.clear();
  spare_ = {};
  lua_close(state_);
}

bool Sandbox::stop(Fault fault) {
  if (fault_ == Fault::none) fault_ = fault;
  return false;
}

bool Sandbox::admits(std::size_t more, std::size_t type) {
  if (type == LUA_TSTRING && more > longest_string + string_header) return stop(Fault::string);
  // When it is refused an object, Lua collects its garbage and asks again. That must free a good deal, or it would soon
  // do so again. It does not ask again for a buffer. And a state that is full will soon be replaced.
  const bool is_object = type != 0 && !is_full_;
  const std::size_t limit = !is_object ? 2 * most_bytes_ : was_refused_ ? most_bytes_ / 4 * 3 : most_bytes_;
  if (more > limit || bytes_ > limit - more)
    return is_object && !std::exchange(was_refused_, true) ? false : stop(Fault::memory);
  was_refused_ = false;
  const auto cost = static_cast<Instructions>(more / bytes_per_instruction);
  if (cost > left() + allocations_grace) return stop(Fault::budget);
  spent_ += cost;
  if (left() < 0) lua_sethook(task_, lua_gethook(task_), LUA_MASKCOUNT, 1);
  return true;
}

void* Sandbox::allocate(void* self, void* block, std::size_t old_size, std::size_t size) {
  Sandbox& sandbox = *static_cast<Sandbox*>(self);
  const std::size_t type = block == nullptr ? std::exchange(old_size, 0) : 0;
  if (size == 0) {
    std::free(block);
    sandbox.bytes_ -= old_size;
    return nullptr;
  }
  // Outside a call there is nothing to catch the error.
  if (size > old_size && sandbox.task_ != nullptr && !sandbox.admits(size - old_size, type)) return nullptr;
  void* moved = std::realloc(block, size);
  if (moved != nullptr) sandbox.bytes_ += size - old_size;
  return moved;
}

Instructions Sandbox::time_taken() const {
  return std::min<std::chrono::nanoseconds>(processor_time() - processor_start_, Clock::now() - started_) /
         time_per_instruction;
}

void Sandbox::charge(lua_State* state, Instructions cost) {
  // A cost that is not paid is not spent either.
  spent_ = cost > left() ? std::max(spent_, budget_ + 1) : spent_ + cost;
  if (left() < 0) stop(Fault::budget);
  if (const Clock::time_point now = Clock::now(); now >= next_look_) {
    next_look_ = now + between_looks;
    if (time_taken() > std::max(budget_, least_time)) stop(Fault::budget);
  }
  if (!is_stopped()) return;
  if (stopped_at_.empty()) {
    if (const std::vector<std::string> places = places_on(state); !places.empty()) stopped_at_ = places.front();
  }
  lua_pushnil(state);
  lua_error(state);
}

int Sandbox::call_native(lua_State* state) {
  const auto& [title, native] = *static_cast<const Definition*>(lua_touserdata(state, lua_upvalueindex(1)));
  if (of(state).task_ != nullptr) of(state).charge(state, per_native);
  int results = 0;
  try {
    results = native(state);
  } catch (const std::exception& error) {
    lua_settop(state, 0);
    return luaL_error(state, "%s: %s", title.c_str(), error.what());
  }
  return results == yields ? lua_yield(state, 0) : results;
}

void Sandbox::define(const char* name, std::string title, Native native) {
  lua_pushlightuserdata(state_, &definitions_.emplace_back(Definition{std::move(title), std::move(native)}));
  lua_pushcclosure(state_, call_native, 1);
  set_field(state_, name);
}

void Sandbox::run_prelude(std::string_view text, int arguments, int results) {
  const bool is_loaded = luaL_loadbufferx(state_, text.data(), text.size(), "=cairn", "t") == LUA_OK;
  if (is_loaded) lua_insert(state_, -arguments - 1);
  if (!is_loaded || lua_pcall(state_, arguments, results, 0) != LUA_OK)
    throw std::logic_error(lua_tostring(state_, -1));
}

void Sandbox::describe_error(lua_State* thread, Outcome& outcome) const {
  constexpr std::size_t longest = 1024;
  std::vector<std::string> places = places_on(thread);
  if (!stopped_at_.empty() && (places.empty() || places.front() != stopped_at_))
    places.insert(places.begin(), stopped_at_);
  std::string problem;
  switch (fault_) {
    case Fault::budget:
      problem = fmt::format("the call ran out of its budget of {} instructions", budget_);
      break;
    case Fault::memory:
      problem = fmt::format("the script ran out of its {} MiB of memory", most_bytes_ >> 20);
      break;
    case Fault::string:
      problem = fmt::format("a string may have {} MiB at most", longest_string >> 20);
      break;
    case Fault::none:
      problem = lua_status(thread) == LUA_YIELD       ? "a handler cannot yield; use cairn.wait"
                : lua_type(thread, -1) == LUA_TSTRING ? as_text(read_string(thread, -1, ""), longest)
                                                      : fmt::format("an error of type {}", luaL_typename(thread, -1));
  }
  // Lua starts most messages with a place. One in a prelude would tell the script's author nothing.
  if (problem.starts_with("cairn:")) problem.erase(0, problem.find(' ') + 1);
  const std::size_t file_end = problem.find(".lua:"), place_end = problem.find(": ");
  if (file_end < place_end && place_end != std::string::npos) {
    outcome.place = problem.substr(0, place_end);
  } else if (!places.empty()) {
    outcome.place = places.front();
    problem = outcome.place + ": " + problem;
  }
  std::erase(places, outcome.place);
  outcome.error = places.empty() ? problem : fmt::format("{} (from {})", problem, fmt::join(places, ", "));
}

Sandbox::Outcome Sandbox::prepare(const Ref& callee) {
  const auto thread_in = [&](const Ref& value) {
    value.push(state_);
    lua_State* thread = lua_tothread(state_, -1);
    lua_pop(state_, 1);
    return thread;
  };
  if (lua_State* waiting = thread_in(callee)) return {.thread = callee, .results = waiting};
  lua_State* thread = thread_in(spare_);
  if (thread == nullptr || lua_status(thread) != LUA_OK) {
    thread = lua_newthread(state_);
    spare_ = Ref::pop(state_);
  }
  lua_settop(thread, 0);
  callee.push(thread);
  return {.thread = std::exchange(spare_, {}), .results = thread};
}

Sandbox::Outcome Sandbox::run(const Ref& callee, const Native& push_arguments, Instructions budget) {
  Outcome outcome = prepare(callee);
  lua_State* thread = outcome.results;
  const int arguments = push_arguments ? push_arguments(state_) : 0;
  lua_checkstack(thread, arguments);
  lua_xmove(state_, thread, arguments);

  lua_sethook(thread, lua_gethook(state_), LUA_MASKCOUNT, instructions_per_hook);
  task_ = thread;
  budget_ = budget;
  spent_ = per_call;
  fault_ = Fault::none;
  was_refused_ = false;
  stopped_at_.clear();
  started_ = Clock::now();
  // It takes a system call, so a run of short calls shares one reading.
  if (started_ - processor_read_at_ > 1ms) {
    processor_start_ = processor_time();
    processor_read_at_ = started_;
  }
  next_look_ = started_ + between_looks;
  int results = 0;
  const int status = lua_resume(thread, state_, arguments, &results);
  task_ = nullptr;

  // Only a function of the host's own may have it wait.
  lua_Debug frame{};
  if (status == LUA_YIELD && lua_getstack(thread, 0, &frame) != 0) {
    lua_getinfo(thread, "f", &frame);
    if (lua_tocfunction(thread, -1) == call_native) outcome.kind = Outcome::Kind::waits;
    lua_pop(thread, 1);
  }
  if (is_stopped() || (status != LUA_OK && outcome.kind != Outcome::Kind::waits)) {
    outcome.kind = is_stopped() ? Outcome::Kind::overran : Outcome::Kind::failed;
    describe_error(thread, outcome);
    outcome.results = nullptr;
  } else {
    lua_checkstack(thread, LUA_MINSTACK);
    if (status == LUA_OK) spare_ = outcome.thread;
  }
  if (!is_full_ && (fault_ == Fault::memory || bytes_ > most_bytes_)) {
    if (outcome.is_error()) outcome.thread = {};
    // If Lua has just collected, no more is garbage than what this call made.
    const std::size_t full = most_bytes_ / 3 * 2, made = static_cast<std::size_t>(spent_) * bytes_per_instruction;
    if (!was_refused_ || bytes_ <= full + made) lua_gc(state_, LUA_GCCOLLECT);
    is_full_ = bytes_ > full;
  }
  outcome.spent = Clock::now() < started_ + between_looks ? spent_ : std::max(spent_, time_taken());
  return outcome;
}

}  // namespace cairn::lua
