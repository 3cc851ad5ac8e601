#include "client/avatars/avatars.hpp"

#include "proto/edits.hpp"
#include "proto/geometry.hpp"

namespace cairn::client {

Avatars::Avatars(const Chunks& cells, const proto::BodyMirror& bodies, Send send)
    : cells_(cells), bodies_(bodies), send_(std::move(send)) {}

double Avatars::in_ticks(Time time) const {
  return std::chrono::duration<double>(time.time_since_epoch()).count() * welcome_.ticks_per_second();
}

void Avatars::at(Time now, const std::function<void(const Prediction::Moment&)>& act) {
  const Surroundings around{welcome_, cells_, whole_, bodies_.bodies(), bodies_tick_, trails_.latest()};
  const std::function send = [&](std::uint64_t tick, const sim::Intent& intent) {
    return send_(proto::make_input(intent, tick));
  };
  const Prediction::Moment moment{in_ticks(now), clock_, around, send};
  if (own_) own_->advance(moment);
  act(moment);
}

void Avatars::steer(const sim::Intent& wish, Time now) {
  if (!wish.is_in_range()) throw std::invalid_argument("an intent is out of range");
  wish_ = wish;
  at(now, [&](const auto&) {
    if (own_) own_->steer(wish);
  });
}

std::optional<Pose> Avatars::own_pose(Time now) {
  at(now, [](const auto&) {});
  return own_ ? std::optional(own_->pose()) : std::nullopt;
}

Pose Avatars::pose_of(sim::ObjectId id, Time now) {
  constexpr double delay = Trails::ticks_per_message + 1.5;
  return trails_.pose(id, shown_.advance(in_ticks(now), clock_.at(in_ticks(now)) - delay, clock_.latest()));
}

void Avatars::sent(const v1::ClientMessage& request, Time now) {
  if (request.has_hello()) hello_sent_at_ = now;
  if (request.has_spawn_avatar()) {
    spawn_ = request.number();
    spawn_sent_at_ = now;
  }
  if (!request.has_subscribe()) return;
  subscription_ = request.number();
  region_ =
      request.subscribe().has_region() ? std::optional(proto::read_box(request.subscribe().region())) : std::nullopt;
  whole_ = whole_ && region_ && whole_->overlaps(*region_) ? std::optional(whole_->clipped(*region_)) : std::nullopt;
}

void Avatars::hear_own(const v1::Avatars& update, const Prediction::Moment& moment) {
  const v1::OwnAvatar& own = update.own();
  if (own.id() == 0) return own_.reset();
  if (own_ && own_->confirmed().id == own.id()) return own_->correct(moment, own, update.tick());
  // A script may give it unasked.
  const double round_trip = spawn_sent_at_ ? moment.now - in_ticks(*spawn_sent_at_) : round_trip_;
  spawn_sent_at_.reset();
  own_.emplace(moment, proto::read_own_avatar(own), update.tick(), round_trip).steer(wish_);
}

void Avatars::hear(const v1::ServerMessage& message, Time now) {
  if (message.has_welcome() || message.has_amended())
    welcome_ = message.has_welcome() ? message.welcome() : message.amended();
  // The server may have been loading its world.
  if (message.has_welcome())
    round_trip_ = std::min(in_ticks(now) - in_ticks(hello_sent_at_), welcome_.ticks_per_second() / 2.0);
  if (message.number() == spawn_ && (message.has_refusal() || (message.has_ack() && own_))) spawn_sent_at_.reset();
  if (message.has_tick()) {
    const v1::Tick& tick = message.tick();
    clock_.paused = tick.paused();
    clock_.hear(bodies_tick_ = tick.tick(), in_ticks(now));
    if (tick.subscription() == subscription_ && tick.pending_chunks() == 0) whole_ = region_;
    at(now, [&](const Prediction::Moment& moment) {
      if (own_) own_->hear_tick(moment, tick.tick());
    });
  }
  if (message.has_avatars()) {
    const v1::Avatars& update = message.avatars();
    clock_.hear(update.tick(), in_ticks(now));
    trails_.apply(update);
    if (update.has_own()) at(now, [&](const Prediction::Moment& moment) { hear_own(update, moment); });
  }
  if (own_ && message.has_refusal() && message.number() != 0) own_->doubt(message.number());
  // A spawn leaves an avatar that was there already with nothing to do.
  if (own_ && message.has_ack() && message.number() == spawn_ && wish_ != sim::Intent{}) own_->doubt(0);
}

}  // namespace cairn::client
