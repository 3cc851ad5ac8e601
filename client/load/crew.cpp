#include "client/load/crew.hpp"

#include <utility>

namespace cairn::client {
namespace {

using namespace std::chrono_literals;

/// Replies must be read too, however far behind its schedule this thread is.
constexpr int most_requests_in_a_row = 1024;

}  // namespace

void Tally::merge(const Tally& other) {
  tried += other.tried;
  open += other.open;
  playing += other.playing;
  edits_acked += other.edits_acked;
  refused += other.refused;
  bytes_received += other.bytes_received;
  recent_ack_ms.merge(other.recent_ack_ms);
  const Sighting& theirs = other.latest_tick;
  if (theirs.tick > latest_tick.tick || (theirs.tick == latest_tick.tick && theirs.seconds < latest_tick.seconds))
    latest_tick = theirs;
}

Crew::Crew(const LoadPlan& plan, const Stopwatch& clock, GroundMap& ground, std::vector<Seat> seats)
    : ground_{plan, clock, ground}, seats_(std::move(seats)) {
  ground_.result.servers.resize(plan.servers.size());
}

void Crew::take_turn() {
  if (is_playing_) {
    connect_due();
    send_due();
  }
  ground_.loop.run_for(1ms);
  if (ground_.clock.seconds() >= ground_.plan.seconds) stop_playing();
}

void Crew::connect_due() {
  while (players_.size() < seats_.size()) {
    const Seat& seat = seats_[players_.size()];
    const double due = ground_.plan.ramp_seconds * seat.index / ground_.plan.clients;
    if (due > ground_.clock.seconds()) return;
    players_.emplace_back(ground_, seat, due);
  }
}

void Crew::send_due() {
  auto& schedule = ground_.schedule;
  for (int i = 0; i < most_requests_in_a_row && !schedule.empty(); ++i) {
    if (schedule.begin()->first > ground_.clock.seconds()) return;
    schedule.extract(schedule.begin()).mapped()->act();
  }
}

Tally Crew::take_tally() {
  Tally tally{.tried = static_cast<int>(players_.size()),
              .edits_acked = ground_.result.edits_acked,
              .refused = ground_.result.refused,
              .recent_ack_ms = std::exchange(ground_.recent_ack_ms, {}),
              .latest_tick = ground_.latest_tick};
  for (const Player& player : players_) {
    const Client& client = player.client();
    tally.open += client.closed() ? 0 : 1;
    tally.playing += client.welcome() && !client.closed() ? 1 : 0;
    tally.bytes_received += client.bytes_received();
  }
  return tally;
}

LoadResult Crew::report() {
  for (const Player& player : players_) player.report();
  return ground_.result;
}

}  // namespace cairn::client
