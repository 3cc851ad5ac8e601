#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <memory>
#include <span>
#include <vector>

namespace cairn::sim {

/// The threads that a tick runs on. All parallel work goes through here.
class Workers {
 public:
  static constexpr int most_threads = 256;

  /// Uses this many threads, the caller's included, even above the number of cores.
  explicit Workers(int threads);
  ~Workers();

  /// The number of cores that this process may run on.
  static int available();
  [[nodiscard]] int threads() const { return threads_; }

  /// For measuring: `watcher` hears the number of tasks as each loop that threads could share begins, and 0 as it ends.
  void watch(std::function<void(std::size_t tasks)> watcher) { watcher_ = std::move(watcher); }

  /// Calls `task(0)` to `task(count - 1)`, in any order, and waits. Without `share`, on the calling thread alone.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& task, bool share = true);

  /// Calls `produce(item, results)` for each item, `batch` items to a task, and joins the results in the items' order.
  template <class Result, class Items, class Produce>
  std::vector<Result> gather(const Items& items, std::size_t batch, Produce produce) {
    return gather_batches<Result>(std::span(items), batch, [&](auto stretch, std::vector<Result>& results) {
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
    for (auto& part : results) std::ranges::move(part, std::back_inserter(joined));
    return joined;
  }

 private:
  class Pool;

  int threads_;
  std::unique_ptr<Pool> pool_;
  std::function<void(std::size_t)> watcher_;
};

}  // namespace cairn::sim
