#include "cli/commands/load_report.hpp"

#include "cli/commands/json.hpp"
#include "formats/text/text.hpp"

namespace cairn::commands {
namespace {

using Counts = std::map<std::string, std::uint64_t>;

Counts by_short_name(const Counts& refusals) {
  Counts named;
  for (const auto& [name, count] : refusals) named[formats::short_name(name)] = count;
  return named;
}

std::string listed(const Counts& counts) {
  std::string text;
  for (const auto& [name, count] : counts) text += fmt::format("; {} {}", count, formats::in_quotes(name));
  return text;
}

std::string spread_in_words(const Timings& ms) {
  if (ms.count() == 0) return "none";
  return fmt::format("p50 {:.1f} ms, p90 {:.1f} ms, p99 {:.1f} ms, max {:.1f} ms", ms.percentile(50), ms.percentile(90),
                     ms.percentile(99), ms.percentile(100));
}

Json spread(const Timings& values) {
  return {{"p50", values.percentile(50)},
          {"p90", values.percentile(90)},
          {"p99", values.percentile(99)},
          {"max", values.percentile(100)}};
}

std::optional<double> slowest_second(const client::LoadResult& result) {
  std::optional<double> slowest;
  for (const client::LoadSample& sample : result.timeline) {
    if (sample.tick_rate) slowest = std::min(slowest.value_or(INFINITY), *sample.tick_rate);
  }
  return slowest;
}

std::string server_in_words(const client::LoadPlan& plan, const client::ServerResult& server) {
  if (server.let_nobody_in())
    return fmt::format("nobody got in, of {}{}", server.tried, listed(server.disconnect_reasons));
  return fmt::format("{} of {} welcomed, {} disconnected{}{}", server.welcomed, server.tried, server.disconnects,
                     plan.slow_clients > 0 ? fmt::format(", and {} slow readers", server.slow_disconnects) : "",
                     listed(server.disconnect_reasons));
}

Json servers_as_json(const LoadReport& report) {
  Json all = Json::array();
  for (std::size_t i = 0; i < report.plan.servers.size(); ++i) {
    const client::ServerResult& server = report.result.servers[i];
    all.push_back({{"address", report.plan.servers[i].text()},
                   {"tried", server.tried},
                   {"clients", server.welcomed},
                   {"disconnects", server.disconnects},
                   {"slow_disconnects", server.slow_disconnects},
                   {"disconnect_reasons", server.disconnect_reasons}});
  }
  return all;
}

Json or_null(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

}  // namespace

ReportRows summarise(const LoadReport& report) {
  const client::LoadPlan& plan = report.plan;
  const client::LoadResult& result = report.result;
  const std::optional<double> slowest = slowest_second(result);
  ReportRows rows{
      {"clients", fmt::format("{} of {} welcomed; {} verify, {} read slowly, {} walk", result.welcomed, plan.clients,
                              plan.verifying_clients, plan.slow_clients, result.avatars)},
      {"edits", fmt::format("{} acknowledged, {} unanswered", result.edits_acked, result.unanswered)},
      {"ack", spread_in_words(result.ack_ms)},
      {"join", spread_in_words(result.join_ms)},
      {"tick rate", fmt::format("{:.1f} a second{}", result.tick_rate.percentile(50),
                                slowest ? fmt::format("; {:.1f} in the slowest second", *slowest) : "")},
      {"received",
       fmt::format("{} bytes; for each client p50 {:.0f}, max {:.0f}; p50 {:.0f} a second", result.bytes_received,
                   result.bytes.percentile(50), result.bytes.percentile(100), result.byte_rate.percentile(50))},
      {"mismatches", std::to_string(result.mismatches)},
      {"refused", fmt::format("{}{}", result.refused, listed(by_short_name(result.refusals)))},
      {"disconnects",
       fmt::format("{}{}{}", result.disconnects,
                   plan.slow_clients > 0 ? fmt::format(", and {} slow readers", result.slow_disconnects) : "",
                   listed(result.disconnect_reasons))},
      {"sent late", spread_in_words(result.late_ms)}};
  if (plan.servers.size() > 1) {
    for (std::size_t i = 0; i < plan.servers.size(); ++i)
      rows.emplace_back("address", plan.servers[i].text() + ": " + server_in_words(plan, result.servers[i]));
  }
  for (const Threshold& each : report.thresholds) {
    if (!each.met())
      rows.emplace_back("FAILED", fmt::format("{} is {:.6g}; it must be at {} {}", each.name, each.value,
                                              each.is_floor ? "least" : "most", each.limit));
  }
  return rows;
}

void print_as_text(const LoadReport& report) {
  for (const auto& [heading, text] : summarise(report)) fmt::print("{:<13}{}\n", heading, text);
}

void print_as_json(const LoadReport& report) {
  const client::LoadResult& result = report.result;
  Json thresholds = Json::array(), timeline = Json::array();
  for (const Threshold& each : report.thresholds) {
    thresholds.push_back({{"name", each.name}, {"value", each.value}, {"limit", each.limit}, {"met", each.met()}});
  }
  for (const client::LoadSample& sample : result.timeline) {
    timeline.push_back({{"seconds", sample.seconds},
                        {"clients", sample.clients},
                        {"edits_acked", sample.edits_acked},
                        {"refused", sample.refused},
                        {"bytes_received", sample.bytes_received},
                        {"ack_p50_ms", or_null(sample.ack_p50_ms)},
                        {"ack_p99_ms", or_null(sample.ack_p99_ms)},
                        {"tick_rate", or_null(sample.tick_rate)}});
  }
  print_json({{"version", 1},
              {"passed", report.passed()},
              {"clients", result.welcomed},
              {"verifying_clients", report.plan.verifying_clients},
              {"slow_clients", report.plan.slow_clients},
              {"avatars", result.avatars},
              {"edits_acked", result.edits_acked},
              {"refused", result.refused},
              {"refusals", by_short_name(result.refusals)},
              {"unanswered", result.unanswered},
              {"mismatches", result.mismatches},
              {"disconnects", result.disconnects},
              {"slow_disconnects", result.slow_disconnects},
              {"disconnect_reasons", result.disconnect_reasons},
              {"bytes_received", result.bytes_received},
              {"bytes_per_client", spread(result.bytes)},
              {"bytes_per_second", spread(result.byte_rate)},
              {"ack_ms", spread(result.ack_ms)},
              {"join_ms", spread(result.join_ms)},
              {"sent_late_ms", spread(result.late_ms)},
              {"tick_rate", result.tick_rate.percentile(50)},
              {"slowest_tick_rate", or_null(slowest_second(result))},
              {"threads", report.plan.threads_used()},
              {"addresses", servers_as_json(report)},
              {"thresholds", thresholds},
              {"timeline", timeline}});
}

}  // namespace cairn::commands
