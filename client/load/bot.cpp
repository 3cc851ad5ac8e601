#include "client/load/bot.hpp"

#include <numbers>

#include "client/requests.hpp"

namespace cairn::client {
namespace {

constexpr int view_radius = 48;
constexpr int stride = 8;
constexpr int arms_reach = 12;
constexpr double move_period = 1, input_period = 0.25;
/// By then it has seen where the ground is.
constexpr double spawn_time = 2;

}  // namespace

Bot::Bot(const Client& client, const GroundMap& ground, std::uint64_t seed, const LoadPlan& plan)
    : client_(client),
      ground_(ground),
      random_(seed),
      world_(proto::read_box(client.welcome().value().bounds())),
      place_{between(world_.low.x, world_.high.x), world_.low.y, between(world_.low.z, world_.high.z)},
      flight_{plan.flight_speed, 0, plan.flight_speed > 0 ? between(-plan.flight_speed, plan.flight_speed) / 2 : 0},
      edit_period_(plan.edits_per_second > 0 ? 1 / plan.edits_per_second : INFINITY),
      next_edit_(edit_period_ * between(1, 1000) / 1000),
      next_input_(INFINITY),
      only_builds_(plan.only_builds),
      walks_(plan.walks && plan.flight_speed == 0 && client.welcome()->role() >= v1::ROLE_PLAYER &&
             !client.welcome()->playback()) {
  if (walks_) next_input_ = about(spawn_time);
}

sim::CellPos Bot::ground_near(int reach) {
  const sim::CellPos step{between(-reach, reach), view_radius, between(-reach, reach)};
  return ground_.ground_under(world_.clamp(place_ + step), world_.low.y);
}

v1::ClientMessage Bot::next() {
  if (next_input_ == due()) {
    next_input_ += about(input_period);
    return std::exchange(has_asked_to_spawn_, true) ? steer() : spawn();
  }
  if (next_edit_ < next_move_) {
    next_edit_ += about(edit_period_);
    return edit();
  }
  next_move_ += about(move_period);
  if (!world_.contains(place_ + sim::CellPos{flight_.x, 0, 0})) flight_.x = -flight_.x;
  if (!world_.contains(place_ + sim::CellPos{0, 0, flight_.z})) flight_.z = -flight_.z;
  if (!has_avatar_) place_ = world_.clamp(ground_near(stride) + flight_);
  const v1::ClientMessage subscription = request::subscribe(sim::Box::around(place_, view_radius));
  return walks_ ? request::with_avatars(subscription) : subscription;
}

v1::ClientMessage Bot::spawn() {
  yaw_ = between(0, UINT8_MAX);
  if (client_.welcome().value().role() != v1::ROLE_OPERATOR) return request::spawn_avatar();
  const sim::CellPos cell = world_.clamp(ground_near(0) + sim::up);
  return request::spawn_avatar(sim::Vector3{cell.x + 0.5, static_cast<double>(cell.y), cell.z + 0.5});
}

void Bot::hear_avatar(const v1::OwnAvatar& own) {
  has_avatar_ = own.id() != 0;
  if (has_avatar_) place_ = world_.clamp(sim::Point{own.x(), own.y(), own.z()}.holder());
}

v1::ClientMessage Bot::steer() {
  if (!has_avatar_) return request::ping();
  constexpr int turn = 256;
  const bool is_stuck = std::exchange(steered_at_, place_) == place_;
  yaw_ = (yaw_ + turn + (is_stuck ? between(-64, 64) : between(-8, 8))) % turn;
  const double angle = 2 * std::numbers::pi * yaw_ / turn;
  const auto part = [](double share) { return static_cast<int>(std::lround(share * sim::Intent::full)); };
  return request::input({.x = part(std::cos(angle)), .z = part(std::sin(angle)), .jump = is_stuck, .yaw = yaw_});
}

v1::ClientMessage Bot::edit() {
  const double reach = client_.welcome().value().limits().reach();
  const sim::CellPos ground = ground_near(reach > 0 ? std::min(arms_reach, static_cast<int>(reach / 3)) : arms_reach);
  const sim::CellPos above = world_.clamp(ground + sim::up);
  const sim::Box heap = sim::Box{above, above + sim::CellPos{between(0, 2), between(0, 3), between(0, 2)}};
  // The lowest layer is spared, as most games spare their bedrock.
  const sim::Box hole =
      sim::Box::around(world_.clamp({ground.x, std::max(ground.y, world_.low.y + 2), ground.z}), 1).clipped(world_);
  const auto build = [&](std::string_view name) { return request::fill(heap.clipped(world_), client_.material(name)); };
  const int percent = between(0, only_builds_ ? 74 : 99);
  if (percent < 30) return build("wood");
  if (percent < 50) return build("stone");
  if (percent < 75) return request::fill(hole, sim::air);
  if (percent < 90) return build("water");
  return request::ignite(hole);
}

}  // namespace cairn::client
