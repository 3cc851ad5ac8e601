#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include <atomic>
#include <csignal>

#include "cli/commands/commands.hpp"
#include "cli/commands/load_report.hpp"
#include "cli/commands/session_reader.hpp"
#include "formats/input_error.hpp"
#include "formats/text/text.hpp"
#include "formats/world/files.hpp"

namespace cairn::commands {
namespace {

constexpr int usual_verifying_clients = 16;
constexpr double tolerable_lateness_ms = 50;

/// A signal may come to any thread.
std::atomic<bool> interrupted = false;

client::Session read_players(const LoadOptions& options) {
  recording::TapeReader tape(options.recording, recording::Kind::recording);
  client::Session session =
      commands::read_session(tape, options.seconds.value_or(LoadOptions::most_seconds) * options.plan.speed);
  if (const auto complaint = tape.complaint()) spdlog::warn("{}", *complaint);
  if (tape.header().progress().rules() != sim::rules_version)
    spdlog::info("it was recorded under other rules, which load does not mind");
  return session;
}

client::LoadPlan make_plan(const LoadOptions& options, const client::Session* session) {
  client::LoadPlan plan = options.plan;
  plan.session = session;
  plan.access = options.access.for_role(v1::ROLE_PLAYER);
  if (session != nullptr) {
    plan.clients = static_cast<int>(std::min<std::size_t>(session->scripts.size(), LoadOptions::most_clients));
    plan.seconds = std::clamp(plan.ramp_seconds + session->seconds / plan.speed, 1.0, LoadOptions::most_seconds);
  }
  plan.clients = options.clients.value_or(plan.clients);
  plan.seconds = options.seconds.value_or(plan.seconds);
  if (plan.ramp_seconds >= plan.seconds)
    throw formats::InputError("--ramp must be less than --seconds, which includes it");
  const auto count = [&](double share) { return static_cast<int>(std::ceil(share * plan.clients - 1e-9)); };
  plan.verifying_clients =
      options.verify_share ? count(*options.verify_share) : std::min(plan.clients, usual_verifying_clients);
  plan.slow_clients = count(options.slow_share);
  return plan;
}

/// The program has already raised its soft limit to the hard one.
void require_enough_files(const client::LoadPlan& plan) {
  // A thread has its loop's, and those with which it looks up a name.
  constexpr rlim_t for_each_thread = 8, spare = 16;
  const rlim_t needed = plan.clients + for_each_thread * plan.threads_used() + spare;
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0 || files.rlim_cur >= needed) return;
  throw formats::InputError(
      fmt::format("{} clients need {} open files, but the limit is {}; raise it (ulimit -n), or give fewer --clients",
                  plan.clients, needed, files.rlim_cur));
}

void require_a_welcome(const client::LoadPlan& plan, const client::LoadResult& result) {
  if (result.welcomed > 0) return;
  std::string places;
  for (std::size_t i = 0; i < plan.servers.size(); ++i) {
    if (!result.servers[i].let_nobody_in()) continue;
    const auto& reasons = result.servers[i].disconnect_reasons;
    places += fmt::format("{} at {}: {}", places.empty() ? "" : "; nor", plan.servers[i].text(),
                          reasons.empty() ? "no welcome came" : formats::escaped(reasons.begin()->first));
  }
  throw std::runtime_error("no client got in" + places);
}

std::vector<Threshold> thresholds(const LoadOptions& options, const client::LoadPlan& plan,
                                  const client::LoadResult& result) {
  std::vector<Threshold> all{{"clients", static_cast<double>(result.welcomed), static_cast<double>(plan.clients), true},
                             {"mismatches", static_cast<double>(result.mismatches)},
                             {"unanswered", static_cast<double>(result.unanswered)},
                             {"disconnects", static_cast<double>(result.disconnects), options.max_disconnects}};
  if (options.max_refused) all.push_back({"refused", static_cast<double>(result.refused), *options.max_refused});
  if (options.max_ack_p99_ms) {
    all.push_back({"edits_acked", static_cast<double>(result.edits_acked), 1, true});
    all.push_back({"ack_p99_ms", result.ack_ms.percentile(99), *options.max_ack_p99_ms});
  }
  if (options.max_join_p99_ms) {
    all.push_back({"joins", static_cast<double>(result.join_ms.count()), 1, true});
    all.push_back({"join_p99_ms", result.join_ms.percentile(99), *options.max_join_p99_ms});
  }
  if (options.min_tick_rate)
    all.push_back({"tick_rate", result.tick_rate.percentile(50), *options.min_tick_rate, true});
  return all;
}

bool show_progress(const client::LoadSample& sample) {
  const auto shown = [](const std::optional<double>& value) { return value ? fmt::format("{:.1f}", *value) : "-"; };
  fmt::print(stderr, "{:5.0f} s {:5} clients {:6} edits  ack p50 {:>6} p99 {:>6} ms  {:>5} ticks/s {:8.2f} MB/s\n",
             sample.seconds, sample.clients, sample.edits_acked, shown(sample.ack_p50_ms), shown(sample.ack_p99_ms),
             shown(sample.tick_rate), static_cast<double>(sample.bytes_received) / 1e6);
  return !interrupted;
}

}  // namespace

int load(const LoadOptions& options) {
  if (!options.html.empty()) formats::require_replaceable(options.html, page_magic, "a report");
  std::optional<client::Session> session;
  if (!options.recording.empty()) session = read_players(options);
  const client::LoadPlan plan = make_plan(options, session ? &*session : nullptr);
  require_enough_files(plan);

  for (const int number : {SIGINT, SIGTERM}) std::signal(number, [](int) { interrupted = true; });
  const client::LoadResult result = client::run_load_test(plan, show_progress);
  require_a_welcome(plan, result);
  if (result.late_ms.percentile(99) > tolerable_lateness_ms) {
    spdlog::warn(
        "this process fell behind its own schedule, and the times include that; verify fewer clients, or give it more "
        "cores");
  }
  const LoadReport report{plan, result, thresholds(options, plan, result)};
  options.json ? print_as_json(report) : print_as_text(report);
  if (!options.html.empty()) formats::write_file(options.html, as_html(report));
  return report.passed() ? 0 : 1;
}

}  // namespace cairn::commands
