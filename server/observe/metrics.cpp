#include "server/observe/metrics.hpp"

#include <prometheus/text_serializer.h>
#include <unistd.h>

#include <ctime>
#include <fstream>

#include "formats/text/text.hpp"
#include "server/observe/link_metrics.hpp"

namespace cairn::server {
namespace {

using prometheus::Registry;

const prometheus::Histogram::BucketBoundaries seconds_buckets{
    0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60};

auto& histograms(Registry& in, const char* name, const char* help) {
  return prometheus::BuildHistogram().Name(name).Help(help).Register(in);
}
auto& counters(Registry& in, const char* name, const char* help) {
  return prometheus::BuildCounter().Name(name).Help(help).Register(in);
}
auto& histogram(Registry& in, const char* name, const char* help) {
  return histograms(in, name, help).Add({}, seconds_buckets);
}
auto& counter(Registry& in, const char* name, const char* help) { return counters(in, name, help).Add({}); }
auto& gauge(Registry& in, const char* name, const char* help) {
  return prometheus::BuildGauge().Name(name).Help(help).Register(in).Add({});
}

}  // namespace

Metrics::Metrics(Of process)
    : is_gateway_(process == Of::gateway),
      phases_(histograms(worlds_, "cairn_phase_seconds", "Time in each phase of a tick")),
      refusals_(counters(registry_, "cairn_refusals_total", "Requests refused")),
      goodbyes_(counters(registry_, "cairn_goodbyes_total", "Connections that the server closed")),
      stream_bytes_(counters(registry_, "cairn_stream_bytes_total", "Chunk data queued for clients")),
      resident_bytes_(gauge(registry_, "process_resident_memory_bytes", "Memory in use")),
      cpu_seconds_(counter(registry_, "process_cpu_seconds_total", "Processor time used")),
      tick_seconds(histogram(worlds_, "cairn_tick_seconds", "Time for a tick, with its requests and streaming")),
      journal_write_seconds(histogram(worlds_, "cairn_journal_write_seconds", "Time to put edits on disk")),
      checkpoint_seconds(histogram(worlds_, "cairn_checkpoint_seconds", "Time for a checkpoint, in the background")),
      tick(gauge(registry_, "cairn_tick", "The tick that the world has reached")),
      target_tick_rate(gauge(worlds_, "cairn_target_tick_rate", "Ticks a second that the server aims for")),
      threads(gauge(worlds_, "cairn_threads", "Threads that simulate")),
      ready(gauge(registry_, "cairn_ready", "1 while /readyz succeeds")),
      paused(gauge(worlds_, "cairn_paused", "1 while an operator has paused the world")),
      disk_failing(gauge(worlds_, "cairn_disk_failing", "1 while the world cannot be saved")),
      recording(gauge(worlds_, "cairn_recording", "1 while play is recorded")),
      awake_chunks(gauge(worlds_, "cairn_awake_chunks", "Chunks in which a rule has work")),
      terrain_memory_bytes(gauge(worlds_, "cairn_terrain_memory_bytes", "Held for terrain that is made on demand")),
      world_memory_bytes(gauge(worlds_, "cairn_world_memory_bytes", "Held for cells and their analysis")),
      stream_memory_bytes(gauge(registry_, "cairn_stream_memory_bytes", "Held for copies of watched chunks")),
      rationing(gauge(worlds_, "cairn_rationing", "1 while parts of the world take turns, for want of memory")),
      waiting_for_client(gauge(worlds_, "cairn_waiting_for_client", "1 while no tick runs until a client comes")),
      clients(gauge(registry_, "cairn_clients", "Clients that have been welcomed")),
      waiting_requests(gauge(registry_, "cairn_waiting_requests", "Requests that wait for a tick")),
      unsent_bytes(gauge(registry_, "cairn_unsent_bytes", "Bytes queued for all clients")),
      pending_chunks(gauge(registry_, "cairn_pending_chunks", "Snapshots owed to all clients")),
      journal_backlog_bytes(gauge(worlds_, "cairn_journal_backlog_bytes", "Edits on their way to the disk")),
      last_checkpoint_time(gauge(worlds_, "cairn_last_checkpoint_timestamp_seconds",
                                 "When the last checkpoint ended, or the world was loaded")),
      script_memory_bytes(gauge(worlds_, "cairn_script_memory_bytes", "Held by the script, garbage included")),
      ticks(counter(worlds_, "cairn_ticks_total", "Ticks run")),
      overruns(counter(worlds_, "cairn_tick_overruns_total", "Ticks that took longer than their period")),
      changed_cells(counter(worlds_, "cairn_changed_cells_total", "Cells changed")),
      stress_stacks(counter(worlds_, "cairn_stress_stacks_total", "Stacks checked by the structural analysis")),
      edits(counter(worlds_, "cairn_edits_total", "Edits applied")),
      sent_bytes(counter(registry_, "cairn_sent_bytes_total", "Bytes written to clients")),
      received_bytes(counter(registry_, "cairn_received_bytes_total", "Bytes read from clients")),
      snapshot_bytes(stream_bytes_.Add({{"kind", "snapshot"}})),
      delta_bytes(stream_bytes_.Add({{"kind", "delta"}})),
      script_errors(counter(worlds_, "cairn_script_errors_total", "Calls of the script that failed")) {
  // A series that starts at 1 would hide its first event from `rate`.
  for (int i = 1; i <= v1::Refusal::Reason_MAX; ++i) count(static_cast<v1::Refusal::Reason>(i), 0);
  for (int i = 1; i <= v1::Goodbye::Reason_MAX; ++i) count(static_cast<v1::Goodbye::Reason>(i), 0);
}

LinkMetrics::LinkMetrics(Metrics& metrics)
    : connected(gauge(metrics.registry_, "cairn_broker_connected", "1 while it is connected to NATS")),
      backlog_bytes(gauge(metrics.registry_, "cairn_link_backlog_bytes", "Not yet acknowledged by the other end")),
      sent_bytes(counter(metrics.registry_, "cairn_broker_sent_bytes_total", "Bytes published")),
      received_bytes(counter(metrics.registry_, "cairn_broker_received_bytes_total", "Bytes delivered by NATS")),
      dropped(counter(metrics.registry_, "cairn_broker_dropped_total", "Messages dropped from a full queue")),
      resends(counter(metrics.registry_, "cairn_link_resends_total", "Times that a link made good a loss")),
      links_lost(counter(metrics.registry_, "cairn_links_lost_total", "Links that ended without a goodbye")),
      gateways(gauge(metrics.worlds_, "cairn_gateways", "Gateways that are linked")),
      gateways_behind(gauge(metrics.worlds_, "cairn_gateways_behind", "Gateways whose stream is held back")),
      gateways_refused(counter(metrics.worlds_, "cairn_gateways_refused_total", "Attempts to link that were refused")),
      linked(gauge(metrics.gateways_, "cairn_gateway_linked", "1 while its world is heard")),
      columns(gauge(metrics.gateways_, "cairn_gateway_columns", "Columns of chunks that it follows")),
      gaps(counter(metrics.gateways_, "cairn_gateway_gaps_total", "Changes that were lost, and are fetched again")),
      tick_seconds(histogram(metrics.gateways_, "cairn_gateway_tick_seconds", "Time to stream a tick")) {}

prometheus::Histogram& Metrics::phase_seconds(const std::string& phase) {
  return phases_.Add({{"phase", phase}}, seconds_buckets);
}

void Metrics::count(v1::Refusal::Reason reason, double times) {
  refusals_.Add({{"reason", formats::short_name(v1::Refusal::Reason_Name(reason))}}).Increment(times);
}

void Metrics::count(v1::Goodbye::Reason reason, double times) {
  goodbyes_.Add({{"reason", formats::short_name(v1::Goodbye::Reason_Name(reason))}}).Increment(times);
}

std::size_t resident_bytes() {
  std::size_t mapped_pages = 0, resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * getpagesize();
}

std::string Metrics::text() {
  resident_bytes_.Set(static_cast<double>(resident_bytes()));
  raise_to(cpu_seconds_, static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
  const prometheus::TextSerializer serializer;
  return serializer.Serialize((is_gateway_ ? gateways_ : worlds_).Collect()) +
         serializer.Serialize(registry_.Collect());
}

}  // namespace cairn::server
