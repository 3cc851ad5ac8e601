#include "server/paging/background.hpp"

#include "server/give_way.hpp"

namespace cairn::server {

Background::Background(int threads) {
  for (int i = 0; i < threads; ++i) threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
}

void Background::enqueue(std::function<void()> job) {
  if (threads_.empty()) return job();
  const std::lock_guard lock(mutex_);
  jobs_.push_back(std::move(job));
  changed_.notify_one();
}

void Background::work(const std::stop_token& stop) {
  give_way_to_ticks(5);
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return !jobs_.empty(); }) && !stop.stop_requested()) {
    std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    std::exchange(job, nullptr)();
    lock.lock();
  }
}

}  // namespace cairn::server
