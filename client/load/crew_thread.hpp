#pragma once

#include <future>
#include <mutex>
#include <thread>

#include "client/load/crew.hpp"

namespace cairn::client {

/// Runs a crew until it is destroyed. Only this thread touches the crew: it answers questions between turns, so it
/// never waits for another crew, which would show in the times.
class CrewThread {
 public:
  CrewThread(const LoadPlan& plan, const Stopwatch& clock, GroundMap& ground, std::vector<Seat> seats)
      : crew_(plan, clock, ground, std::move(seats)), thread_([this](const std::stop_token& stop) { run(stop); }) {}

  /// Calls a member of the crew, once the last call has been answered. If a turn has thrown, that is the answer.
  template <class Member>
  auto ask(Member member) {
    std::packaged_task<std::invoke_result_t<Member, Crew&>()> task([this, member] {
      if (failure_) std::rethrow_exception(failure_);
      return std::invoke(member, crew_);
    });
    auto answer = task.get_future();
    const std::scoped_lock lock(mutex_);
    question_ = std::packaged_task<void()>(std::move(task));
    return answer;
  }

 private:
  void run(const std::stop_token& stop);
  void take_turn();
  std::packaged_task<void()> take_question();

  Crew crew_;
  std::exception_ptr failure_;
  std::mutex mutex_;  ///< For `question_`.
  std::packaged_task<void()> question_;
  std::jthread thread_;  ///< Last, since it uses the rest.
};

}  // namespace cairn::client
