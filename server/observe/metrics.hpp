#pragma once

#include <prometheus/counter.h>
#include <prometheus/family.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include "cairn/v1/cairn.pb.h"

namespace cairn::server {

/// All that /metrics shows. Any thread may use it.
class Metrics {
  friend struct LinkMetrics;

  prometheus::Registry registry_, worlds_, gateways_;  ///< Of both, and of each alone.
  bool is_gateway_;
  prometheus::Family<prometheus::Histogram>& phases_;
  prometheus::Family<prometheus::Counter>&refusals_, &goodbyes_, &stream_bytes_;
  prometheus::Gauge& resident_bytes_;
  prometheus::Counter& cpu_seconds_;

 public:
  enum class Of : std::uint8_t { world, gateway };
  explicit Metrics(Of process = Of::world);

  /// In Prometheus' text format. For one thread at a time.
  std::string text();

  prometheus::Histogram& phase_seconds(const std::string& phase);
  void count(v1::Refusal::Reason reason, double times = 1);
  void count(v1::Goodbye::Reason reason, double times = 1);

  prometheus::Histogram &tick_seconds, &journal_write_seconds, &checkpoint_seconds;
  prometheus::Gauge &tick, &target_tick_rate, &threads, &ready, &paused, &disk_failing, &recording, &awake_chunks,
      &terrain_memory_bytes, &world_memory_bytes, &stream_memory_bytes, &rationing, &waiting_for_client, &clients,
      &waiting_requests, &unsent_bytes, &pending_chunks, &journal_backlog_bytes, &last_checkpoint_time,
      &script_memory_bytes;
  prometheus::Counter &ticks, &overruns, &changed_cells, &stress_stacks, &edits, &sent_bytes, &received_bytes,
      &snapshot_bytes, &delta_bytes, &script_errors;
};

/// For a total that is counted elsewhere.
inline void raise_to(prometheus::Counter& counter, double total) { counter.Increment(total - counter.Value()); }

/// Of this process.
std::size_t resident_bytes();

}  // namespace cairn::server
