#pragma once

#include <deque>
#include <map>
#include <optional>

#include "core/timings.hpp"
#include "server/observe/metrics.hpp"

namespace cairn::server {

/// Times ticks and their phases, and warns of those that overrun. For the tick thread only.
class TickMeter {
 public:
  static constexpr double seconds_between_warnings = 10;
  static constexpr std::size_t recent_ticks = 100;

  TickMeter(Metrics& metrics, int ticks_per_second) : metrics_(metrics), period_(1.0 / ticks_per_second) {}

  void begin();
  /// Ends a phase. Outside a tick it does nothing.
  void lap(std::string_view phase);
  /// A pass in which no tick ran is not counted.
  void end(bool ticked, std::uint64_t tick);

  /// How long the last few passes took, as a share of the time that a tick has. At high rates that is taken as 10 ms.
  [[nodiscard]] double load() const { return load_; }
  void describe(v1::Status* status) const;
  [[nodiscard]] const Timings& all_ms() const { return all_ms_; }

 private:
  struct Phase {
    prometheus::Histogram* histogram = nullptr;
    double seconds = 0;
  };
  void warn(std::uint64_t tick, double seconds);

  Metrics& metrics_;
  double period_, lap_start_ = 0, load_ = 0;
  std::optional<Stopwatch> watch_, since_warning_;
  std::map<std::string, Phase, std::less<>> phases_;
  int overruns_since_warning_ = 0;
  std::deque<double> recent_ms_;
  Timings all_ms_;
};

}  // namespace cairn::server
