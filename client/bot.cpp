#include "client/bot.hpp"

#include "client/requests.hpp"

namespace cairn::client {
namespace {

constexpr int view_radius = 48;
constexpr int stride = 8;
constexpr int reach = 12;

}  // namespace

Bot::Bot(const Client& client, std::uint64_t seed)
    : client_(client),
      random_(seed),
      world_(proto::read_box(client.welcome().value().bounds())),
      place_{between(world_.low.x, world_.high.x), world_.low.y, between(world_.low.z, world_.high.z)} {}

sim::CellPos Bot::ground_under(sim::CellPos pos) const {
  pos = world_.clamp(pos + sim::CellPos{0, view_radius, 0});
  while (pos.y > world_.low.y && !sim::is_solid(client_.cells().at(pos).material)) --pos.y;
  return pos;
}

v1::ClientMessage Bot::move() {
  place_ = ground_under(place_ + sim::CellPos{between(-stride, stride), 0, between(-stride, stride)});
  return request::subscribe(sim::Box::around(place_, view_radius));
}

v1::ClientMessage Bot::edit() {
  const sim::CellPos ground = ground_under(place_ + sim::CellPos{between(-reach, reach), 0, between(-reach, reach)});
  const sim::CellPos above = world_.clamp(ground + sim::up);
  const sim::Box heap = sim::Box{above, above + sim::CellPos{between(0, 2), between(0, 3), between(0, 2)}};
  const sim::Box hole = sim::Box::around(ground, 1).clipped(world_);
  const auto build = [&](std::string_view name) { return request::fill(heap.clipped(world_), client_.material(name)); };
  const int percent = between(0, 99);
  if (percent < 30) return build("wood");
  if (percent < 50) return build("stone");
  if (percent < 75) return request::fill(hole, sim::air);
  if (percent < 90) return build("water");
  return request::ignite(hole);
}

}  // namespace cairn::client
