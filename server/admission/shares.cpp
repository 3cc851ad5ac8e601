#include "server/admission/shares.hpp"

#include <cmath>

namespace cairn::server {

Shares::Shares(double work_ms_per_second, int ticks_per_second)
    : per_client_(static_cast<Work>(work_ms_per_second * work_per_ms)), ticks_per_second_(ticks_per_second) {}

void Shares::begin_tick(double load) {
  const double ease = ease_at(load, 0.005);
  tick_left_ =
      std::clamp<Work>(tick_left_, -per_tick, 0) + std::max(least_per_tick, static_cast<Work>(ease * per_tick));
  reserve_left_ = reserve;
  large_left_ = std::min(large_at_once, large_left_ + std::lround(ease * large_per_second / ticks_per_second_));
  small_edit_ = std::max(tiny_edit, static_cast<Work>(ease * small_edit));
  repaid_ += ease * static_cast<double>(per_client_) / ticks_per_second_;
}

bool Shares::has_share(const Peer& peer) const {
  return peer.role == v1::ROLE_OPERATOR || peer.standing.quota->paid_until < static_cast<Work>(repaid_) + per_client_;
}

void Shares::charge_large(Work work) {
  // An operator's largest edit must not shut others out for long after its effects have passed.
  large_left_ = std::max(-2 * large_per_second, large_left_ - work);
}

void Shares::charge(Peer& peer, Work work) const {
  // All are repaid at one rate, so one whose gateway gives it a smaller share pays more.
  if (peer.gateway)
    work = work * per_client_ / static_cast<Work>(peer.gateway->limits.work_ms_per_second * work_per_ms);
  peer.standing.quota->paid_until = std::max(peer.standing.quota->paid_until, static_cast<Work>(repaid_)) +
                                    std::min(work, most_seconds_owed * per_client_);
}

}  // namespace cairn::server
