// The calling thread plays no client. It keeps the time, and merges what the crews tell it each second and at the end.
#include "client/load/load_test.hpp"

#include "client/load/crew_thread.hpp"

namespace cairn::client {
namespace {

/// For the replies that are outstanding at the end.
constexpr double patience_seconds = 5;

void merge(LoadResult& all, const LoadResult& part) {
  all.welcomed += part.welcomed;
  all.avatars += part.avatars;
  all.disconnects += part.disconnects;
  all.slow_disconnects += part.slow_disconnects;
  all.edits_acked += part.edits_acked;
  all.refused += part.refused;
  all.unanswered += part.unanswered;
  all.mismatches += part.mismatches;
  all.bytes_received += part.bytes_received;
  all.ack_ms.merge(part.ack_ms);
  all.join_ms.merge(part.join_ms);
  all.late_ms.merge(part.late_ms);
  all.bytes.merge(part.bytes);
  all.byte_rate.merge(part.byte_rate);
  all.tick_rate.merge(part.tick_rate);
  for (const auto& [reason, count] : part.refusals) all.refusals[reason] += count;
  for (const auto& [reason, count] : part.disconnect_reasons) all.disconnect_reasons[reason] += count;
  all.servers.resize(part.servers.size());
  for (std::size_t i = 0; i < part.servers.size(); ++i) {
    ServerResult& server = all.servers[i];
    server.tried += part.servers[i].tried;
    server.welcomed += part.servers[i].welcomed;
    server.disconnects += part.servers[i].disconnects;
    server.slow_disconnects += part.servers[i].slow_disconnects;
    for (const auto& [reason, count] : part.servers[i].disconnect_reasons) server.disconnect_reasons[reason] += count;
  }
}

/// Between ticks, not between samples, or a steady 20 would read as 19 and 21.
std::optional<double> tick_rate(const Sighting& from, const Sighting& to) {
  if (from.tick == 0) return std::nullopt;
  if (to.tick == from.tick) return 0;
  // A thread that is far behind may see a tick only after another has seen a later one.
  if (to.seconds <= from.seconds) return std::nullopt;
  return static_cast<double>(to.tick - from.tick) / (to.seconds - from.seconds);
}

class LoadTest {
 public:
  explicit LoadTest(const LoadPlan& plan) : plan_(plan) {
    std::vector<std::vector<Seat>> shares = deal_seats(plan);
    clock_ = {};
    for (std::vector<Seat>& seats : shares) threads_.emplace_back(plan, clock_, ground_, std::move(seats));
  }

  LoadResult run(const std::function<bool(const LoadSample&)>& watch) {
    while (await_next_second() && watch(take_sample()) && !all_have_left()) {
    }
    for (auto& stopped : ask_all(&Crew::stop_playing)) stopped.get();
    if (now() > sampled_at_ + 0.9) watch(take_sample());
    const double deadline = now() + patience_seconds;
    while (now() < deadline && awaits_reply()) {
    }
    for (auto& part : ask_all(&Crew::report)) merge(result_, part.get());
    return std::move(result_);
  }

 private:
  [[nodiscard]] double now() const { return clock_.seconds(); }

  /// A ramp goes on until each address has been tried, since the first may be the only one that is down.
  [[nodiscard]] bool all_have_left() const {
    return sampled_.open == 0 && sampled_.tried >= std::min(plan_.clients, static_cast<int>(plan_.servers.size()));
  }

  template <class Member>
  std::vector<std::future<std::invoke_result_t<Member, Crew&>>> ask_all(Member member) {
    decltype(ask_all(member)) answers;
    for (CrewThread& thread : threads_) answers.push_back(thread.ask(member));
    return answers;
  }

  /// Returns false if the test's time is up by then.
  [[nodiscard]] bool await_next_second() const {
    const double end = std::min(std::floor(sampled_at_) + 1, plan_.seconds);
    while (now() < end) std::this_thread::sleep_for(std::chrono::duration<double>(end - now()));
    return now() < plan_.seconds;
  }

  /// Takes a turn of each crew to find out.
  bool awaits_reply() {
    bool any = false;
    for (auto& awaits : ask_all(&Crew::awaits_reply)) any |= awaits.get();
    return any;
  }

  const LoadSample& take_sample() {
    Tally total;
    for (auto& tally : ask_all(&Crew::take_tally)) total.merge(tally.get());
    sampled_at_ = now();
    LoadSample sample{sampled_at_, total.playing, total.edits_acked - sampled_.edits_acked,
                      total.refused - sampled_.refused, total.bytes_received - sampled_.bytes_received};
    if (total.recent_ack_ms.count() > 0) {
      sample.ack_p50_ms = total.recent_ack_ms.percentile(50);
      sample.ack_p99_ms = total.recent_ack_ms.percentile(99);
    }
    sample.tick_rate = tick_rate(sampled_.latest_tick, total.latest_tick);
    sampled_ = std::move(total);
    return result_.timeline.emplace_back(sample);
  }

  const LoadPlan& plan_;
  Stopwatch clock_;
  GroundMap ground_;
  std::deque<CrewThread> threads_;
  LoadResult result_;
  Tally sampled_;
  double sampled_at_ = 0;
};

}  // namespace

LoadResult run_load_test(const LoadPlan& plan, const std::function<bool(const LoadSample&)>& watch) {
  return LoadTest(plan).run(watch);
}

}  // namespace cairn::client
