#include "client/avatars/prediction.hpp"

#include "client/avatars/trails.hpp"

namespace cairn::client {
namespace {

// In ticks.
constexpr double longest_lead = 30, spare_lead = 0.5, longest_silence = 10, fading = 2.4;
constexpr std::uint64_t furthest_ahead = 39, memory_of_lead = 60;

}  // namespace

Prediction::Prediction(const Moment& moment, const sim::AvatarReport& first, std::uint64_t tick, double round_trip)
    : confirmed_(first),
      confirmed_tick_(tick),
      foresight_(moment.around, first, tick),
      needs_{{0, round_trip + 1}},
      faded_at_(moment.now) {}

double Prediction::lead() const {
  return std::clamp(std::ranges::max(needs_, {}, &std::pair<std::uint64_t, double>::second).second + spare_lead,
                    spare_lead, longest_lead);
}

void Prediction::steer(const sim::Intent& wish) {
  jumps_ = jumps_ || (wish.jump && !wish_.jump);
  wish_ = wish;
}

void Prediction::advance(const Moment& moment) {
  const double kept =
      std::exp(std::min(0.0, std::exchange(faded_at_, std::max(faded_at_, moment.now)) - moment.now) / fading);
  offset_ = {offset_.x * kept, offset_.y * kept, offset_.z * kept};
  // Its tick never runs back, so what it gained on a server that has stalled would have to be waited out.
  const double limit =
      moment.clock.latest() + std::min<double>(lead() + (moment.clock.paused ? 0 : longest_silence), furthest_ahead);
  const double arriving = moment.clock.at(moment.now);
  const auto tick = static_cast<std::uint64_t>(playhead_.advance(moment.now, arriving + lead(), limit)) + 1;
  if (tick <= foresight_.tick()) return;
  sim::Intent intent = wish_;
  intent.jump |= std::exchange(jumps_, false);
  if (std::exchange(told_, intent) != intent)
    pending_.push_back({moment.send(tick, intent), tick, intent, static_cast<double>(tick) - arriving});
  step_to(moment.around, tick);
}

void Prediction::step_to(const Surroundings& around, std::uint64_t tick) {
  while (foresight_.tick() < tick) {
    // By the server's rule: the last that is due, or an earlier one that starts a jump.
    const bool jumped = replayed_.jump;
    for (const Sent& sent : pending_) {
      if (sent.number <= last_replayed_) continue;
      if (sent.tick > foresight_.tick() + 1 || (replayed_.jump && !jumped && !sent.intent.jump)) break;
      replayed_ = sent.intent;
      last_replayed_ = sent.number;
    }
    foresight_.step(around, replayed_);
  }
}

void Prediction::restart(const Surroundings& around) {
  const sim::Point shown = place();
  const std::uint64_t tick = std::min(foresight_.tick(), confirmed_tick_ + 4 * furthest_ahead);
  foresight_ = Foresight(around, confirmed_, confirmed_tick_);
  replayed_ = settled_;
  last_replayed_ = 0;
  step_to(around, tick);
  offset_ = (sim::Point::of(offset_) + shown - place()).in_cells();
  if (offset_.length() > Pose::longest_glide) offset_ = {};
}

void Prediction::correct(const Moment& moment, const v1::OwnAvatar& own, std::uint64_t tick) {
  confirmed_ = proto::read_own_avatar(own);
  confirmed_tick_ = tick;
  for (; !pending_.empty() && pending_.front().number <= own.input(); pending_.pop_front()) {
    const Sent& sent = pending_.front();
    settled_ = sent.intent;
    if (sent.number != own.input()) continue;
    std::erase_if(needs_, [&](const auto& need) { return need.first == 0 || need.first + memory_of_lead < sent.tick; });
    needs_.emplace_back(sent.tick, sent.ahead - own.early());
  }
  restart(moment.around);
}

void Prediction::hear_tick(const Moment& moment, std::uint64_t tick) {
  // Silence of one that was moving is more likely a delay. But the ticks to run again must stay few.
  const bool is_still = confirmed_.walker.velocity == sim::Point{} && confirmed_.carry == sim::Point{};
  if (tick <= confirmed_tick_ + Trails::ticks_per_message + (is_still ? 0 : furthest_ahead)) return;
  confirmed_tick_ = tick - Trails::ticks_per_message;
  restart(moment.around);
}

void Prediction::doubt(std::uint64_t number) {
  if (number == 0 || (!pending_.empty() && pending_.back().number == number)) told_.reset();
  std::erase_if(pending_, [&](const Sent& sent) { return sent.number == number; });
}

sim::Point Prediction::place() const {
  const double share = std::clamp(playhead_.tick() + 1 - static_cast<double>(foresight_.tick()), 0.0, 1.0);
  return sim::Point::of(Pose::between(foresight_.before(), foresight_.after(), share).position);
}

Pose Prediction::pose() const {
  return {(place() + sim::Point::of(offset_)).in_cells(), static_cast<double>(wish_.yaw),
          static_cast<double>(wish_.pitch), foresight_.after().stance};
}

}  // namespace cairn::client
