#pragma once

#include <future>

#include "server/refused.hpp"
#include "server/script/api/program.hpp"
#include "server/script/budgets.hpp"

namespace cairn::script {

/// Of `cairn.test`.
struct TestCounts {
  std::size_t passed = 0, failed = 0, unfinished = 0;
};

/// Calls into a script, each call within its budget and as one transaction.
class Runner {
 public:
  using Lane = Budgets::Lane;
  using Push = Program::Push;
  /// Reads what a handler that did not refuse has returned. It may throw lua::Error or server::Refused.
  using Read = std::function<void(lua_State*)>;

  /// Throws formats::InputError if the script fails as it starts.
  Runner(Stage& stage, lua::Sources sources);

  /// Runs a script's top level and its `start`. If that fails it returns why, and the one before is as it was.
  std::optional<std::string> load(lua::Sources sources);
  Program& program() { return *program_; }
  [[nodiscard]] const Program& program() const { return *program_; }

  void begin_tick() { budgets_.begin_tick(stage_.source.tick()); }
  [[nodiscard]] bool has_room(Lane lane) const { return budgets_.has_room(lane); }
  [[nodiscard]] bool handles(Hook hook) const { return !program_->handlers(hook).empty(); }

  /// `cause` is the client that pays for it, if any does.
  void call(const lua::Ref& callee, Lane lane, const Push& push, server::Peer* cause = nullptr);
  void call_all(Hook hook, Lane lane, const Push& push, server::Peer* cause = nullptr);
  /// Puts a request to each handler, until one refuses it or fails. Only what that one did to refuse then stands.
  /// If all allow it, what they did is added to `held`, for the caller to commit.
  std::optional<server::Refused> judge(Hook hook, server::Peer& from, const Push& push, const Read& read,
                                       Effects& held);
  void commit(Effects& effects);

  /// Starts the next, if none is running.
  void run_tests();
  [[nodiscard]] TestCounts tests() const;

 private:
  Program::Call attempt(const lua::Ref& callee, Lane lane, const Push& push, server::Peer* cause, bool may_wait);
  server::Refused refusal_for(const lua::Sandbox::Outcome& failure, const server::Peer& to);
  void follow_test(const lua::Sandbox::Outcome& outcome);

  Stage& stage_;
  Budgets budgets_;
  std::unique_ptr<Program> program_;
  std::future<void> closing_;
  const void* running_test_ = nullptr;  ///< Its function, and then its coroutine.
  TestCounts tests_;
};

}  // namespace cairn::script
