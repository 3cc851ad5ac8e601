#include "client/load/crew_thread.hpp"

namespace cairn::client {

void CrewThread::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    take_turn();
    if (std::packaged_task<void()> question = take_question(); question.valid()) question();
  }
}

void CrewThread::take_turn() {
  if (failure_) return std::this_thread::sleep_for(std::chrono::milliseconds(1));
  try {
    crew_.take_turn();
  } catch (...) {
    failure_ = std::current_exception();
  }
}

std::packaged_task<void()> CrewThread::take_question() {
  const std::scoped_lock lock(mutex_);
  return std::move(question_);
}

}  // namespace cairn::client
