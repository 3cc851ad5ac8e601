#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <memory>
#include <span>
#include <vector>

namespace cairn::sim {

/// How many of these chunks or columns to give a task, so that there are enough tasks for any machine and no more.
constexpr std::size_t batch_for(std::size_t count) { return count / 256 + 1; }

/// The threads that a tick runs on. All parallel work goes through here.
class Workers {
 public:
  static constexpr int most_threads = 256;

  /// For assertions, and kept only while they are on. Loop 0 is all that runs outside of a parallel loop.
  struct alignas(8) TaskId {
    std::uint32_t loop = 0, index = 0;
  };
  static TaskId current_task();
  static bool is_in_loop() { return current_task().loop != 0; }

  /// Uses this many threads, the caller's included, even above the number of cores.
  explicit Workers(int threads);
  ~Workers();

  /// The number of cores that this process may run on.
  static int available();
  [[nodiscard]] int threads() const { return threads_; }
  /// Batches cost a vector each, and one thread has no use for them.
  [[nodiscard]] std::size_t batch_of(std::size_t items) const { return threads_ == 1 ? SIZE_MAX : items; }

  /// For measuring: `watcher` hears the number of tasks as each loop that threads could share begins, and 0 as it ends.
  /// From then on, work is cut up as if for this many threads.
  void watch(std::function<void(std::size_t tasks)> watcher, int threads) {
    watcher_ = std::move(watcher);
    threads_ = threads;
  }

  /// Calls `task(0)` to `task(count - 1)`, in any order, and waits. Without `share`, on the calling thread alone.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& task, bool share = true);
  /// The same, for the items of a loop that has just ended. Each thread goes back over the share that it is likely to
  /// have had, whose end is still in its cache.
  void for_each_again(std::size_t count, const std::function<void(std::size_t)>& task, bool share = true);

  /// Calls `visit(item)` for each item, `batch` items to a task.
  template <class Items, class Visit>
  void visit_all(Items& items, std::size_t batch, Visit visit) {
    gather_batches<char>(std::span(items), batch, [&](auto stretch, std::vector<char>&) {
      for (auto& item : stretch) visit(item);
    });
  }

  /// Calls `produce(item, results)` for each item, `batch` items to a task, and joins the results in the items' order.
  /// `results` may hold those of earlier items.
  template <class Result, class Items, class Produce>
  std::vector<Result> gather(const Items& items, std::size_t batch, Produce produce) {
    return gather_batches<Result>(std::span(items), batch_of(batch), [&](auto stretch, std::vector<Result>& results) {
      for (const auto& item : stretch) produce(item, results);
    });
  }

  /// As `gather`, for work that keeps scratch space from item to item: calls `produce(span of items, results)`.
  template <class Result, class Item, class Produce>
  std::vector<Result> gather_batches(std::span<Item> items, std::size_t batch, Produce produce) {
    std::vector<Result> joined;
    if (items.size() <= batch) {
      if (!items.empty()) produce(items, joined);
      return joined;
    }
    std::vector<std::vector<Result>> results((items.size() + batch - 1) / batch);
    for_each(results.size(), [&](std::size_t i) {
      std::vector<Result> own;  // Neighbouring vectors would share a cache line.
      produce(items.subspan(i * batch, std::min(batch, items.size() - i * batch)), own);
      results[i] = std::move(own);
    });
    std::size_t total = 0;
    for (const auto& part : results) total += part.size();
    joined.reserve(total);
    for (auto& part : results)
      joined.insert(joined.end(), std::make_move_iterator(part.begin()), std::make_move_iterator(part.end()));
    return joined;
  }

 private:
  class Pool;

  int threads_;
  std::unique_ptr<Pool> pool_;
  std::function<void(std::size_t)> watcher_;
};

/// As `Workers::visit_all`, or without workers on this thread.
template <class Items, class Visit>
void visit_all(Workers* workers, Items& items, std::size_t batch, Visit visit) {
  if (workers != nullptr) return workers->visit_all(items, batch, visit);
  for (auto& item : items) visit(item);
}

/// Calls `visit(item, null)` for the small items side by side, and then `visit(item, workers)` for each large one,
/// which may use all threads. Without workers, all are visited on this thread.
template <class Items, class IsLarge, class Visit>
void visit_by_size(Workers* workers, Items& items, std::size_t batch, IsLarge is_large, Visit visit) {
  std::vector<std::remove_reference_t<decltype(*std::begin(items))>*> small, large;
  for (auto& item : items) {
    if (workers == nullptr) {
      visit(item, workers);
    } else {
      (is_large(item) ? large : small).push_back(&item);
    }
  }
  if (!small.empty()) workers->visit_all(small, batch, [&](auto* item) { visit(*item, nullptr); });
  for (auto* item : large) visit(*item, workers);
}

}  // namespace cairn::sim
