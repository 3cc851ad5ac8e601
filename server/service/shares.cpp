#include "server/service/shares.hpp"

#include <cmath>

namespace cairn::server {
namespace {

/// Next to 1 up to a load of a quarter, a half at a half, and a seventeenth at 1. It never stops edits altogether,
/// since the load may be the scene's own.
double ease_at(double load) { return std::max(0.005, 1 / (1 + std::pow(2 * load, 4))); }

}  // namespace

Shares::Shares(double work_ms_per_second, int ticks_per_second)
    : per_client_(static_cast<Work>(work_ms_per_second * work_per_ms)), ticks_per_second_(ticks_per_second) {}

void Shares::begin_tick(double load) {
  const double ease = ease_at(load);
  tick_left_ = std::max(least_per_tick, static_cast<Work>(ease * per_tick));
  large_left_ = std::min(large_at_once, large_left_ + std::lround(ease * large_per_second / ticks_per_second_));
  repaid_ += ease * static_cast<double>(per_client_) / ticks_per_second_;
}

bool Shares::has_share(const Peer& peer) const {
  return peer.role == v1::ROLE_OPERATOR || peer.standing.paid_until < static_cast<Work>(repaid_) + per_client_;
}

void Shares::charge_large(Work work) {
  // An operator's largest edit must not shut others out for long after its effects have passed.
  large_left_ = std::max(-large_at_once, large_left_ - work);
}

void Shares::charge(Peer& peer, Work work) const {
  peer.standing.paid_until = std::max(peer.standing.paid_until, static_cast<Work>(repaid_)) + work;
}

}  // namespace cairn::server
