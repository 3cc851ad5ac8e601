#pragma once

#include <algorithm>
#include <chrono>

namespace cairn::server {

using Clock = std::chrono::steady_clock;

/// What has been spent of something that comes back at a steady rate. A second's worth may be spent at once.
class Allowance {
 public:
  /// A cost that is not known beforehand may leave it in debt.
  bool has_some(double per_second, Clock::time_point now) {
    if (now > updated_) {
      spent_ = std::max(0.0, spent_ - per_second * std::chrono::duration<double>(now - updated_).count());
      updated_ = now;
    }
    return spent_ < per_second;
  }
  void spend(double amount) { spent_ += amount; }
  bool take_one(double per_second, Clock::time_point now) {
    if (!has_some(per_second, now)) return false;
    spend(1);
    return true;
  }

 private:
  double spent_ = 0;
  Clock::time_point updated_{};
};

}  // namespace cairn::server
