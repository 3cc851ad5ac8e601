// The rates are rounded from timings of edits on rafts, and of launches at one spot.
#include "server/admission/body_prices.hpp"

namespace cairn::server {
namespace {

constexpr int blocks_per_work = 8;
constexpr Work per_overlap = 2 * work_per_ms;
/// How far from a body an edit may find its stand-ins. They lag furthest when it bobs.
constexpr sim::CellPos lag{3, 10, 3};

}  // namespace

BodyPrices::BodyPrices(std::span<const sim::ObjectReport> objects) {
  for (const sim::ObjectReport& object : objects) {
    if (const auto* body = std::get_if<sim::BodyReport>(&object))
      bodies_.push_back({body->id, body->place(), std::ssize(body->shape->blocks)});
  }
}

BodyPrices::Extra BodyPrices::of(const sim::Edit& edit) const {
  if (const sim::ObjectId moved = body_moved_by(edit); moved != 0) {
    const auto body = std::ranges::find(bodies_, moved, &Entry::id);
    return {body == bodies_.end() ? 0 : body->blocks / blocks_per_work};
  }
  const std::vector<sim::Box> reach = reach_of(edit);
  if (reach.empty()) return {};
  const sim::Box hull = hull_of(reach), near{hull.low - lag, hull.high + lag};
  const bool makes_bodies = std::holds_alternative<sim::Launch>(edit) || places_any(edit, sim::is_solid);
  std::int64_t blocks = 0, overlaps = 0;
  for (const Entry& body : bodies_) {
    if (body.place.overlaps(near)) blocks += body.blocks;
    if (makes_bodies && body.place.overlaps(hull)) ++overlaps;
  }
  // One is what building on a raft has, and a few scattered cells are not inside all that is between them.
  return {blocks / blocks_per_work, per_overlap * std::clamp<std::int64_t>(overlaps - 1, 0, size_of(edit))};
}

}  // namespace cairn::server
