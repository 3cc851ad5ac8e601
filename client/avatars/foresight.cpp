#include "client/avatars/foresight.hpp"

#include "proto/geometry.hpp"

namespace cairn::client {
namespace {

using sim::Cuboid;
using sim::Point;

/// How far the poses of bodies and avatars may be from where the server had them.
constexpr std::int64_t body_slack = Point::cell / 4, avatar_slack = Point::cell >> proto::AvatarPose::bits;

class MirrorFootings final : public sim::Footings {
 public:
  explicit MirrorFootings(const Surroundings& around)
      : around_(around), bounds_(proto::read_box(around.welcome.bounds())) {
    for (const v1::Material& material : around.welcome.materials())
      kinds_[material.id() % kinds_.size()] = material.kind();
  }

  Footing at(sim::CellPos pos) override {
    if (!bounds_.contains(sim::CellPos{pos.x, std::min(pos.y, bounds_.high.y), pos.z})) return {true};
    if (pos.y > bounds_.high.y) return {};
    const auto chunk = around_.cells.find(chunk_of(pos));
    if (chunk == around_.cells.end()) {
      is_unknown |= !around_.whole || !around_.whole->reaches(chunk_of(pos));
      return {};
    }
    const sim::Cell cell = chunk->second.at(sim::spot_of(pos.x, pos.z), sim::within_chunk(pos.y));
    if (kinds_[cell.material] == v1::Material::KIND_LIQUID) return {false, cell.level};
    return {kinds_[cell.material] != v1::Material::KIND_GAS && !cell.stands_in()};
  }

  bool is_unknown = false;

 private:
  const Surroundings& around_;
  sim::Box bounds_;
  std::array<v1::Material::Kind, 256> kinds_{};
};

Point drift_of(const sim::BodyReport& body, const Surroundings& around, std::uint64_t tick) {
  // A body's velocity is by the simulation's seconds, whatever the pace of the ticks.
  const double seconds = static_cast<double>(static_cast<std::int64_t>(tick - around.bodies_tick)) / 20;
  return Point::of({body.velocity.x * seconds, body.velocity.y * seconds, body.velocity.z * seconds});
}

void add_shifted(const sim::BodyReport& body, Point shift, const Cuboid& range, std::vector<Cuboid>& blocks) {
  const Cuboid unshifted = range.moved(Point{} - shift);
  if (!body.place().overlaps(unshifted.cells().grown(1))) return;
  const std::size_t first = blocks.size();
  add_blocks(body, unshifted, blocks);
  for (Cuboid& block : std::span(blocks).subspan(first)) block = block.moved(shift);
}

Cuboid around_soles(const sim::Walker& walker, std::int64_t reach) {
  const auto [low, high] = walker.extent();
  return {low - Point{0, reach, 0}, {high.x, low.y + reach, high.z}};
}

/// One that overlaps bars nothing. So one that seems to, only by rounding, is moved clear.
Cuboid clear_of(const Cuboid& other, const Cuboid& own) {
  if (!other.overlaps(own)) return other;
  const Point on = own.high - other.low, back = own.low - other.high;
  for (const Point way : {Point{on.x, 0, 0}, Point{back.x, 0, 0}, Point{0, 0, on.z}, Point{0, 0, back.z}}) {
    if (std::abs(way.x + way.z) <= avatar_slack) return other.moved(way);
  }
  return other;
}

}  // namespace

Foresight::Foresight(const Surroundings& around, sim::AvatarReport start, std::uint64_t tick)
    : start_(std::move(start)), tick_(tick), before_(start_.walker), after_(start_.walker) {
  if (after_.stance != sim::Stance::standing) return;
  for (const auto& [id, body] : around.bodies) {
    const Point shift = drift_of(body, around, tick);
    std::vector<Cuboid> blocks;
    add_shifted(body, shift, around_soles(after_, body_slack), blocks);
    std::erase_if(blocks, [&](const Cuboid& block) { return block.high.y > after_.position.y + body_slack; });
    if (blocks.empty()) continue;
    const std::int64_t top = std::ranges::max(blocks, {}, [](const Cuboid& block) { return block.high.y; }).high.y;
    ridden_ = id;
    deck_ = body;
    deck_shift_ = shift + Point{0, after_.position.y - top, 0};
    return;
  }
}

void Foresight::step(const Surroundings& around, const sim::Intent& intent) {
  ++tick_;
  before_ = after_;
  const sim::Gait gait = proto::read_gait(around.welcome.gait());
  const Cuboid range = range_of(after_, gait, start_.carry);
  std::vector<Cuboid> blocks, avatars;
  if (ridden_ != 0) add_shifted(deck_, deck_shift_ = deck_shift_ + start_.carry, range, blocks);
  const Cuboid soles = around_soles(after_, 1).moved(start_.carry);
  const bool rides = after_.stance == sim::Stance::standing &&
                     std::ranges::any_of(blocks, [&](const Cuboid& block) { return block.overlaps(soles); });
  for (const auto& [id, body] : around.bodies) {
    if (id != ridden_) add_shifted(body, drift_of(body, around, tick_), range, blocks);
  }
  for (const auto& [id, other] : around.avatars) {
    if (other.walker.extent().overlaps(range)) avatars.push_back(clear_of(other.walker.extent(), after_.extent()));
  }
  MirrorFootings ground(around);
  walk(after_, intent, gait, ground, {blocks, avatars, rides ? start_.carry : Point{}, start_.current});
  if (ground.is_unknown) after_ = before_;
}

}  // namespace cairn::client
