#include "server/script/runner.hpp"

#include <spdlog/spdlog.h>

#include "formats/input_error.hpp"
#include "formats/text/text.hpp"

namespace cairn::script {
namespace {

using Ending = lua::Sandbox::Outcome::Kind;
using server::Refused;

constexpr lua::Instructions instructions_per_work = 100;

Refused no_time() { return {v1::Refusal::REASON_BUSY, "the game's script had no time for it; try again"}; }

/// False refuses. So does nil with a reason, which is how Lua's own functions say no.
std::optional<Refused> refusal_in(lua_State* results) {
  const bool has_reason = lua_type(results, 2) == LUA_TSTRING;
  if (lua_toboolean(results, 1) != 0 || (!lua_isboolean(results, 1) && !has_reason)) return std::nullopt;
  return Refused(v1::Refusal::REASON_AGAINST_RULES,
                 has_reason ? lua::as_text(lua::read_string(results, 2, ""), server::limits::said_bytes)
                            : "the game does not allow that");
}

std::string place_of(const lua::Ref& function, lua_State* state) {
  lua_Debug about{};
  function.push(state);
  lua_getinfo(state, ">S", &about);
  return fmt::format("{}:{}", about.short_src, about.linedefined);
}

}  // namespace

Runner::Runner(Stage& stage, lua::Sources sources) : stage_(stage), budgets_(stage.limits.script_instructions) {
  if (const std::optional<std::string> error = load(std::move(sources)))
    throw formats::InputError(formats::escaped(*error));
}

std::optional<std::string> Runner::load(lua::Sources sources) {
  auto next = std::make_unique<Program>(stage_, std::move(sources));
  next->sources.load_main(next->sandbox.state());
  std::vector<lua::Ref> steps{lua::Ref::pop(next->sandbox.state())};
  Effects all;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    Program::Call call = next->call(steps[i], {}, budgets_.for_loading(), i > 0);
    if (call.outcome.is_error()) return call.outcome.error;
    all.append(call.effects);
    if (i == 0) sim::append(steps, next->handlers(Hook::start));
  }
  if (next->sandbox.is_full()) return "the script fills its memory as it starts";
  if (program_) program_->bots.dismiss_all();
  running_test_ = nullptr;
  // A large state takes many milliseconds to free.
  closing_ =
      std::async(std::launch::async, [old = std::exchange(program_, std::move(next))]() mutable { old.reset(); });
  commit(all);
  return std::nullopt;
}

void Runner::commit(Effects& effects) {
  effects.commit();
  if (stage_.edits.take_new_reset()) call_all(Hook::reset, Lane::none, {});
}

Program::Call Runner::attempt(const lua::Ref& callee, Lane lane, const Push& push, server::Peer* cause, bool may_wait) {
  const Budgets::Key key{callee.identity(), cause != nullptr ? cause->standing.player : 0};
  Program::Call call = program_->call(callee, push, budgets_.of(key, lane), may_wait);
  budgets_.spend(key, lane, call.outcome);
  if (cause != nullptr)
    stage_.admission.surcharge(*cause, call.outcome.spent / instructions_per_work + call.effects.work);
  return call;
}

void Runner::call(const lua::Ref& callee, Lane lane, const Push& push, server::Peer* cause) {
  Program::Call call = attempt(callee, lane, push, cause, true);
  if (call.outcome.is_error()) stage_.log.report(call.outcome);
  if (callee.identity() == running_test_) follow_test(call.outcome);
  commit(call.effects);
}

void Runner::call_all(Hook hook, Lane lane, const Push& push, server::Peer* cause) {
  // A copy, since one may add another.
  for (const lua::Ref& handler : std::vector(program_->handlers(hook))) call(handler, lane, push, cause);
}

Refused Runner::refusal_for(const lua::Sandbox::Outcome& failure, const server::Peer& to) {
  stage_.log.report(failure);
  // The message may hold what a player should not see.
  return {v1::Refusal::REASON_SCRIPT_FAILED,
          to.role == v1::ROLE_OPERATOR
              ? lua::as_text(failure.error, server::limits::said_bytes)
              : "the game's script failed at " + lua::as_text(failure.place, server::limits::hud_text_bytes)};
}

std::optional<Refused> Runner::judge(Hook hook, server::Peer& from, const Push& push, const Read& read, Effects& held) {
  const std::optional<Lane> lane = budgets_.lane_for_request(from.standing.player);
  // Nothing could be taken back if `edited` then ran out of its smaller budget.
  const auto is_on_probation = [&](const lua::Ref& handler) {
    return budgets_.is_on_probation({handler.identity(), from.standing.player});
  };
  if (!lane || (hook == Hook::edit && std::ranges::any_of(program_->handlers(Hook::edited), is_on_probation)))
    return no_time();
  Effects allowed;
  for (const lua::Ref& handler : std::vector(program_->handlers(hook))) {
    Program::Call call = attempt(handler, *lane, push, &from, false);
    if (call.outcome.kind == Ending::overran && lane == Lane::reserve) return no_time();
    if (call.outcome.is_error()) return refusal_for(call.outcome, from);
    if (std::optional<Refused> refusal = refusal_in(call.outcome.results)) {
      allowed.roll_back();
      commit(call.effects);
      return refusal;
    }
    try {
      if (!lua_isnoneornil(call.outcome.results, 1)) read(call.outcome.results);
    } catch (const std::runtime_error& error) {
      call.outcome.place = place_of(handler, program_->sandbox.state());
      call.outcome.error = fmt::format("{}: in what the handler returned: {}", call.outcome.place, error.what());
      return refusal_for(call.outcome, from);
    }
    allowed.append(call.effects);
  }
  held.append(allowed);
  return std::nullopt;
}

void Runner::follow_test(const lua::Sandbox::Outcome& outcome) {
  running_test_ = outcome.kind == Ending::waits ? outcome.thread.identity() : nullptr;
  if (running_test_ != nullptr) return;
  const std::string name = formats::escaped(program_->tests.front().name);
  outcome.is_error() ? spdlog::error("failed: {}", name) : spdlog::info("passed: {}", name);
  ++(outcome.is_error() ? tests_.failed : tests_.passed);
  program_->tests.pop_front();
}

void Runner::run_tests() {
  if (running_test_ != nullptr || program_->tests.empty()) return;
  const lua::Ref body = program_->tests.front().body;
  running_test_ = body.identity();
  call(body, Lane::none, {});
}

TestCounts Runner::tests() const { return {tests_.passed, tests_.failed, program_->tests.size()}; }

}  // namespace cairn::script
