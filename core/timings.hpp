#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <map>

namespace cairn {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
  [[nodiscard]] double milliseconds() const { return 1000 * seconds(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// Percentiles to within 0.1%, in memory that does not grow with the length of a run.
class Timings {
 public:
  void add(double value) {
    Bucket& bucket = buckets_[std::lround(std::log(std::max(value, 1e-9)) * 1000)];
    ++bucket.count;
    bucket.greatest = std::max(bucket.greatest, value);
    ++count_;
  }
  /// As if each of the other's values had been added.
  void merge(const Timings& other) {
    for (const auto& [key, theirs] : other.buckets_) {
      Bucket& bucket = buckets_[key];
      bucket.count += theirs.count;
      bucket.greatest = std::max(bucket.greatest, theirs.greatest);
    }
    count_ += other.count_;
  }

  [[nodiscard]] std::uint64_t count() const { return count_; }
  /// By nearest rank. 0 if there are no values.
  [[nodiscard]] double percentile(int percent) const {
    std::uint64_t seen = 0;
    for (const auto& [key, bucket] : buckets_) {
      seen += bucket.count;
      if (seen * 100 >= count_ * percent) return bucket.greatest;
    }
    return 0;
  }

 private:
  struct Bucket {
    std::uint64_t count = 0;
    double greatest = 0;
  };
  std::map<long, Bucket> buckets_;
  std::uint64_t count_ = 0;
};

}  // namespace cairn
