#include "sim/parallel/workers.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <stdexcept>
#include <thread>

#include <atomic>
#include <utility>

#include "core/assert.hpp"

namespace cairn::sim {

#ifdef CAIRN_PLAIN_THREADS

// ThreadSanitizer cannot see the synchronisation inside a packaged TBB, so its build runs the same tasks on these.
class Workers::Pool {
 public:
  explicit Pool(int threads) : threads_(threads) {}

  void run(std::size_t count, const std::function<void(std::size_t)>& task) const {
    const std::size_t stride = std::min<std::size_t>(threads_, count);
    std::vector<std::jthread> running;
    for (std::size_t first = 0; first < stride; ++first) {
      running.emplace_back([&, first] {
        for (std::size_t i = first; i < count; i += stride) task(i);
      });
    }
  }

 private:
  int threads_;
};

#else

class Workers::Pool {
 public:
  explicit Pool(int threads)
      : ceiling_(tbb::global_control::max_allowed_parallelism, std::max(threads, available())), arena_(threads) {}

  void run(std::size_t count, const std::function<void(std::size_t)>& task) {
    arena_.execute([&] { tbb::parallel_for(std::size_t{0}, count, std::cref(task)); });
  }

 private:
  tbb::global_control ceiling_;  // Without it, an arena gets no more threads than there are cores.
  tbb::task_arena arena_;
};

#endif

namespace {

thread_local Workers::TaskId running_task;

std::function<void(std::size_t)> with_ids(const std::function<void(std::size_t)>& task) {
  static std::atomic<std::uint32_t> loops = 0;
  return [&task, loop = loops++ % UINT32_MAX + 1](std::size_t i) {
    const auto restore = [](const Workers::TaskId* id) { running_task = *id; };
    const Workers::TaskId outer = std::exchange(running_task, {loop, static_cast<std::uint32_t>(i)});
    const std::unique_ptr<const Workers::TaskId, decltype(restore)> guard(&outer);
    task(i);
  };
}

}  // namespace

Workers::TaskId Workers::current_task() { return running_task; }

Workers::Workers(int threads) : threads_(threads) {
  if (threads < 1 || threads > most_threads) throw std::invalid_argument("the thread count must be from 1 to 256");
  if (threads > 1) pool_ = std::make_unique<Pool>(threads);
}

Workers::~Workers() = default;

int Workers::available() { return std::min(tbb::info::default_concurrency(), most_threads); }

void Workers::for_each(std::size_t count, const std::function<void(std::size_t)>& task, bool share) {
  share = share && count > 1;
  if (share && watcher_) watcher_(count);
  const auto run = [&](const std::function<void(std::size_t)>& each) {
    if (share && pool_) return pool_->run(count, each);
    for (std::size_t i = 0; i < count; ++i) each(i);
  };
  share&& assertions_on ? run(with_ids(task)) : run(task);
  if (share && watcher_) watcher_(0);
}

void Workers::for_each_again(std::size_t count, const std::function<void(std::size_t)>& task, bool share) {
  const std::size_t each = (count + threads_ - 1) / threads_;
  const auto turned = [&](std::size_t i) { task(std::min(i - i % each + each, count) - 1 - i % each); };
  for_each(count, turned, share);
}

}  // namespace cairn::sim
