#include "server/observe/tick_meter.hpp"

#include <spdlog/spdlog.h>

#include <numeric>

namespace cairn::server {

void TickMeter::begin() {
  for (auto& [name, phase] : phases_) phase.seconds = 0;
  lap_start_ = 0;
  watch_.emplace();
}

void TickMeter::lap(std::string_view phase) {
  if (!watch_) return;
  auto found = phases_.find(phase);
  if (found == phases_.end()) found = phases_.emplace(phase, Phase{&metrics_.phase_seconds(std::string(phase))}).first;
  const double now = watch_->seconds();
  found->second.seconds += now - std::exchange(lap_start_, now);
}

void TickMeter::end(bool ticked, std::uint64_t tick) {
  const double seconds = std::exchange(watch_, std::nullopt).value().seconds();
  load_ += (std::min(seconds / std::max(period_, 0.01), 8.0) - load_) / 8;
  if (!ticked) return;
  for (const auto& [name, phase] : phases_) phase.histogram->Observe(phase.seconds);
  metrics_.tick_seconds.Observe(seconds);
  metrics_.ticks.Increment();
  all_ms_.add(recent_ms_.emplace_back(1000 * seconds));
  if (recent_ms_.size() > recent_ticks) recent_ms_.pop_front();
  if (seconds > period_) warn(tick, seconds);
}

void TickMeter::warn(std::uint64_t tick, double seconds) {
  metrics_.overruns.Increment();
  ++overruns_since_warning_;
  if (phases_.empty() || (since_warning_ && since_warning_->seconds() < seconds_between_warnings)) return;
  const auto slowest = std::ranges::max_element(phases_, {}, [](const auto& entry) { return entry.second.seconds; });
  const int others = std::exchange(overruns_since_warning_, 0) - 1;
  spdlog::warn("tick {} overran: {:.1f} ms of {:.1f}, with {:.1f} ms in the phase '{}'{}", tick, 1000 * seconds,
               1000 * period_, 1000 * slowest->second.seconds, slowest->first,
               others > 0 ? fmt::format("; {} more overran since the last warning", others) : "");
  since_warning_.emplace();
}

void TickMeter::describe(v1::Status* status) const {
  if (recent_ms_.empty()) return;
  status->set_tick_ms_mean(std::reduce(recent_ms_.begin(), recent_ms_.end()) / static_cast<double>(recent_ms_.size()));
  status->set_tick_ms_max(std::ranges::max(recent_ms_));
}

}  // namespace cairn::server
