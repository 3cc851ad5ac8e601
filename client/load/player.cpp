#include "client/load/player.hpp"

#include "client/load/bot.hpp"
#include "client/load/replay_bot.hpp"
#include "core/chance.hpp"
#include "proto/edits.hpp"

namespace cairn::client {
namespace {

bool is_edit_of_world(const v1::ClientMessage& request) {
  return proto::is_edit(request) && !request.has_input() && !request.has_spawn_avatar();
}

}  // namespace

Player::Player(Playground& ground, const Seat& seat, double due)
    : ground_(ground),
      seat_(seat),
      connect_due_(due),
      client_(ground.loop, ground.plan.servers[seat.server],
              [this](const v1::ServerMessage& message) { hear(message); },
              {seat.verifying, ground.plan.access.token, ground.plan.access.tls,
               std::bind_front(&DeltaCache::apply, &ground.deltas), "bot " + std::to_string(seat.index + 1), true}) {}

void Player::start() {
  const LoadPlan& plan = ground_.plan;
  const std::uint64_t seed = sim::combine(plan.seed, seat_.index);
  if (plan.session != nullptr) {
    actor_ = std::make_unique<ReplayBot>(*plan.session, seat_.index, client_.welcome().value(), seed, plan.speed);
  } else {
    actor_ = std::make_unique<Bot>(client_, ground_.ground, seed, plan);
  }
  if (seat_.slow) client_.throttle(plan.slow_bytes_per_second);
  welcomed_at_ = ground_.clock.seconds();
  ++ground_.result.welcomed;
  ground_.schedule.emplace(welcomed_at_ + actor_->due(), this);
}

void Player::act() {
  if (client_.closed()) return;
  const double due = welcomed_at_ + actor_->due();
  const v1::ClientMessage request = actor_->next();
  const std::uint64_t number = client_.send(request);
  ground_.result.late_ms.add(1000 * (ground_.clock.seconds() - due));
  ground_.schedule.emplace(welcomed_at_ + actor_->due(), this);
  if (seat_.slow) return;
  if (is_edit_of_world(request)) edits_due_.emplace(number, due);
  if (request.has_subscribe() && first_subscription_ == 0) {
    first_subscription_ = number;
    joining_since_ = due - (welcomed_at_ - connect_due_);
  }
}

void Player::hear(const v1::ServerMessage& message) {
  if (message.has_welcome()) return start();
  if (message.has_tick()) return hear_tick(message.tick());
  if (message.avatars().has_own() && actor_) return actor_->hear_avatar(message.avatars().own());
  if (message.number() != 0) return hear_reply(message);
  if (ground_.plan.session == nullptr && !seat_.slow)
    ground_.ground.hear(message, seat_.verifying ? &client_.cells() : nullptr);
}

void Player::hear_tick(const v1::Tick& tick) {
  if (seat_.slow) return;
  last_tick_ = {tick.tick(), ground_.clock.seconds()};
  if (!first_tick_) first_tick_ = last_tick_;
  if (tick.tick() > ground_.latest_tick.tick) ground_.latest_tick = last_tick_;
  if (joining_since_ && tick.subscription() >= first_subscription_ && tick.pending_chunks() == 0) {
    ground_.result.join_ms.add(1000 * (last_tick_.seconds - *std::exchange(joining_since_, std::nullopt)));
  }
}

void Player::hear_reply(const v1::ServerMessage& reply) {
  if (actor_) actor_->hear_reply(reply);
  LoadResult& result = ground_.result;
  if (reply.ack().avatar() != 0 && !std::exchange(has_spawned_, true)) ++result.avatars;
  if (reply.has_refusal()) {
    ++result.refused;
    ++result.refusals[v1::Refusal::Reason_Name(reply.refusal().reason())];
  }
  const auto edit = edits_due_.extract(reply.number());
  if (!edit || !reply.has_ack()) return;
  const double ms = 1000 * (ground_.clock.seconds() - edit.mapped());
  ++result.edits_acked;
  result.ack_ms.add(ms);
  ground_.recent_ack_ms.add(ms);
}

void Player::report() const {
  LoadResult& result = ground_.result;
  result.mismatches += client_.mismatches();
  result.bytes_received += client_.bytes_received();
  result.bytes.add(static_cast<double>(client_.bytes_received()));
  if (actor_)
    result.byte_rate.add(static_cast<double>(client_.bytes_received()) / (ground_.clock.seconds() - welcomed_at_));
  result.unanswered += edits_due_.size();
  // A join that never ended took at least this long.
  if (joining_since_) result.join_ms.add(1000 * (ground_.clock.seconds() - *joining_since_));
  if (first_tick_ && last_tick_.tick > first_tick_->tick) {
    // Silence at the end counts, once it is longer than a tick.
    const double period = 1.0 / client_.welcome().value().ticks_per_second();
    const double end = std::max(last_tick_.seconds, ground_.clock.seconds() - period);
    result.tick_rate.add(static_cast<double>(last_tick_.tick - first_tick_->tick) / (end - first_tick_->seconds));
  }
  ServerResult& server = result.servers[seat_.server];
  ++server.tried;
  if (client_.welcome()) ++server.welcomed;
  if (!client_.closed()) return;
  const bool is_excused = seat_.slow && client_.welcome();
  ++(is_excused ? result.slow_disconnects : result.disconnects);
  ++(is_excused ? server.slow_disconnects : server.disconnects);
  ++result.disconnect_reasons[*client_.closed()];
  ++server.disconnect_reasons[*client_.closed()];
}

}  // namespace cairn::client
