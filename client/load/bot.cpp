#include "client/load/bot.hpp"

#include "client/requests.hpp"

namespace cairn::client {
namespace {

constexpr int view_radius = 48;
constexpr int stride = 8;
constexpr int arms_reach = 12;
constexpr double move_period = 1;

}  // namespace

Bot::Bot(const Client& client, const GroundMap& ground, std::uint64_t seed, double edits_per_second, int flight_speed)
    : client_(client),
      ground_(ground),
      random_(seed),
      world_(proto::read_box(client.welcome().value().bounds())),
      place_{between(world_.low.x, world_.high.x), world_.low.y, between(world_.low.z, world_.high.z)},
      flight_{flight_speed, 0, flight_speed > 0 ? between(-flight_speed, flight_speed) / 2 : 0},
      edit_period_(edits_per_second > 0 ? 1 / edits_per_second : INFINITY),
      next_edit_(edit_period_ * between(1, 1000) / 1000) {}

sim::CellPos Bot::ground_near(int reach) {
  const sim::CellPos step{between(-reach, reach), view_radius, between(-reach, reach)};
  return ground_.ground_under(world_.clamp(place_ + step), world_.low.y);
}

v1::ClientMessage Bot::next() {
  if (next_edit_ < next_move_) {
    next_edit_ += about(edit_period_);
    return edit();
  }
  next_move_ += about(move_period);
  if (!world_.contains(place_ + sim::CellPos{flight_.x, 0, 0})) flight_.x = -flight_.x;
  if (!world_.contains(place_ + sim::CellPos{0, 0, flight_.z})) flight_.z = -flight_.z;
  place_ = world_.clamp(ground_near(stride) + flight_);
  return request::subscribe(sim::Box::around(place_, view_radius));
}

v1::ClientMessage Bot::edit() {
  const sim::CellPos ground = ground_near(arms_reach);
  const sim::CellPos above = world_.clamp(ground + sim::up);
  const sim::Box heap = sim::Box{above, above + sim::CellPos{between(0, 2), between(0, 3), between(0, 2)}};
  // The lowest layer is spared, as most games spare their bedrock.
  const sim::Box hole =
      sim::Box::around(world_.clamp({ground.x, std::max(ground.y, world_.low.y + 2), ground.z}), 1).clipped(world_);
  const auto build = [&](std::string_view name) { return request::fill(heap.clipped(world_), client_.material(name)); };
  const int percent = between(0, 99);
  if (percent < 30) return build("wood");
  if (percent < 50) return build("stone");
  if (percent < 75) return request::fill(hole, sim::air);
  if (percent < 90) return build("water");
  return request::ignite(hole);
}

}  // namespace cairn::client
