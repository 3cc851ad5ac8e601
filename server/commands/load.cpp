#include <spdlog/spdlog.h>

#include "server/commands/commands.hpp"
#include "server/commands/json.hpp"
#include "server/commands/timings.hpp"

namespace cairn::commands {

int load(const LoadOptions& options) {
  const client::LoadResult result = client::run_load_test(options.plan);
  if (result.welcomed == 0) {
    throw std::runtime_error(fmt::format("no server answered at {}: {}", options.plan.server.text(),
                                         result.disconnects > 0 ? result.last_disconnect : "no welcome came"));
  }
  if (result.disconnects > 0) spdlog::warn("a client was disconnected: {}", result.last_disconnect);
  Timings ack_ms;
  for (const double ms : result.ack_ms) ack_ms.add(ms);

  if (options.json) {
    print_json({{"version", 1},
                {"clients", result.welcomed},
                {"edits_acked", result.ack_ms.size()},
                {"refused", result.refused},
                {"unanswered", result.unanswered},
                {"mismatches", result.mismatches},
                {"disconnects", result.disconnects},
                {"bytes_received", result.bytes_received},
                {"ack_ms", {{"p50", ack_ms.percentile(50)}, {"p99", ack_ms.percentile(99)}}}});
  } else {
    fmt::print("clients   {} of {} welcomed, {} disconnected\n", result.welcomed, options.plan.clients,
               result.disconnects);
    fmt::print("edits     {} acknowledged, {} refused, {} unanswered\n", result.ack_ms.size(), result.refused,
               result.unanswered);
    fmt::print("ack       p50 {:.1f} ms, p99 {:.1f} ms\n", ack_ms.percentile(50), ack_ms.percentile(99));
    fmt::print("received  {} bytes, {} checksum mismatches\n", result.bytes_received, result.mismatches);
  }
  const bool all_stayed = result.welcomed == options.plan.clients && result.disconnects == 0;
  return all_stayed && result.mismatches == 0 && result.unanswered == 0 ? 0 : 1;
}

}  // namespace cairn::commands
