#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <thread>
#include <vector>

namespace cairn::server {

/// Threads for work that no tick waits for. They give way to the tick's own.
class Background {
 public:
  /// With no threads, a job is done as it is started.
  explicit Background(int threads);

  /// A job that has not begun when this ends is never run. To drop its future does not wait for it.
  template <class Job>
  auto start(Job job) {
    const auto task = std::make_shared<std::packaged_task<std::invoke_result_t<Job>()>>(std::move(job));
    auto result = task->get_future();
    enqueue([task] { (*task)(); });
    return result;
  }

 private:
  void enqueue(std::function<void()> job);
  void work(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<std::function<void()>> jobs_;
  std::vector<std::jthread> threads_;
};

template <class Result>
bool is_done(const std::future<Result>& job) {
  return job.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace cairn::server
