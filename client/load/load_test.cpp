#include "client/load/load_test.hpp"

#include <deque>

#include "client/load/player.hpp"

namespace cairn::client {
namespace {

using namespace std::chrono_literals;

/// For the replies that are outstanding at the end.
constexpr double patience_seconds = 5;
/// Replies must be read too, however far behind its schedule this process is.
constexpr int most_requests_in_a_row = 1024;

class LoadTest {
 public:
  explicit LoadTest(const LoadPlan& plan) : ground_{plan} {}

  LoadResult run(const std::function<bool(const LoadSample&)>& watch) {
    for (bool wanted = true; wanted && now() < ground_.plan.seconds; ground_.loop.run_for(1ms)) {
      connect_due();
      send_due();
      if (now() < std::floor(sampled_.seconds) + 1) continue;
      wanted = watch(take_sample()) && !all_have_left();
    }
    if (now() > sampled_.seconds + 0.9) watch(take_sample());
    const double deadline = now() + patience_seconds;
    while (now() < deadline && std::ranges::any_of(players_, &Player::awaits_reply)) ground_.loop.run_for(1ms);
    for (const Player& player : players_) player.report();
    return std::move(ground_.result);
  }

 private:
  [[nodiscard]] double now() const { return ground_.clock.seconds(); }
  [[nodiscard]] bool all_have_left() const {
    return std::ranges::all_of(players_, [](const Player& player) { return player.client().closed().has_value(); });
  }

  void connect_due() {
    const LoadPlan& plan = ground_.plan;
    for (auto index = static_cast<int>(players_.size()); index < plan.clients; ++index) {
      const double due = plan.ramp_seconds * index / plan.clients;
      if (due > now()) return;
      players_.emplace_back(ground_, index, due);
    }
  }

  void send_due() {
    for (int i = 0; i < most_requests_in_a_row && !ground_.schedule.empty() && ground_.schedule.begin()->first <= now();
         ++i) {
      ground_.schedule.extract(ground_.schedule.begin()).mapped()->act();
    }
  }

  const LoadSample& take_sample() {
    LoadSample total{.seconds = now(), .edits_acked = ground_.result.edits_acked, .refused = ground_.result.refused};
    for (const Player& player : players_) {
      total.clients += player.client().welcome() && !player.client().closed() ? 1 : 0;
      total.bytes_received += player.client().bytes_received();
    }
    const Timings ack_ms = std::exchange(ground_.recent_ack_ms, {});
    LoadSample sample{total.seconds, total.clients, total.edits_acked - sampled_.edits_acked,
                      total.refused - sampled_.refused, total.bytes_received - sampled_.bytes_received};
    if (ack_ms.count() > 0) {
      sample.ack_p50_ms = ack_ms.percentile(50);
      sample.ack_p99_ms = ack_ms.percentile(99);
    }
    if (sampled_tick_ != 0) {
      // Between ticks, not between samples, or a steady 20 would read as 19 and 21.
      const auto ticks = static_cast<double>(ground_.latest_tick - sampled_tick_);
      sample.tick_rate = ticks == 0 ? 0 : ticks / (ground_.latest_tick_at - sampled_tick_at_);
    }
    sampled_ = total;
    sampled_tick_ = ground_.latest_tick;
    sampled_tick_at_ = ground_.latest_tick_at;
    return ground_.result.timeline.emplace_back(sample);
  }

  Playground ground_;
  std::deque<Player> players_;
  LoadSample sampled_;  ///< With totals.
  std::uint64_t sampled_tick_ = 0;
  double sampled_tick_at_ = 0;
};

}  // namespace

LoadResult run_load_test(const LoadPlan& plan, const std::function<bool(const LoadSample&)>& watch) {
  return LoadTest(plan).run(watch);
}

}  // namespace cairn::client
