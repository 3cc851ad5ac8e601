// The rates are rounded from timings of edits on rafts, and of launches at one spot.
#include "server/admission/body_prices.hpp"

namespace cairn::server {
namespace {

constexpr int blocks_per_work = 8;
constexpr Work per_overlap = 2 * work_per_ms;
/// How far from a body an edit may find its stand-ins. They lag furthest when it bobs.
constexpr sim::CellPos lag{3, 10, 3};

std::optional<sim::Box> box_around(const sim::Edit& edit) {
  std::optional<sim::Box> around;
  for (const sim::Box& box : reach_of(edit)) around = box.joined(around.value_or(box));
  return around;
}

}  // namespace

BodyPrices::BodyPrices(std::span<const sim::ObjectReport> objects) {
  for (const sim::ObjectReport& object : objects) {
    if (const auto* body = std::get_if<sim::BodyReport>(&object))
      bodies_.push_back({body->id, body->place(), std::ssize(body->shape->blocks)});
  }
}

Work BodyPrices::work_of(const sim::Edit& edit) const {
  const auto* push = std::get_if<sim::Push>(&edit);
  const std::optional<sim::Box> box = box_around(edit);
  std::int64_t blocks = 0;
  for (const Entry& body : bodies_) {
    if (box ? body.place.overlaps({box->low - lag, box->high + lag}) : push != nullptr && push->body == body.id)
      blocks += body.blocks;
  }
  return blocks / blocks_per_work;
}

Work BodyPrices::aftermath_of(const sim::Edit& edit) const {
  const std::optional<sim::Box> box = box_around(edit);
  if (!box || !(std::holds_alternative<sim::Launch>(edit) || places_any(edit, sim::is_solid))) return 0;
  const auto overlaps = std::ranges::count_if(bodies_, [&](const Entry& body) { return body.place.overlaps(*box); });
  // One is what building on a raft has, and a few scattered cells are not inside all that is between them.
  return per_overlap * std::clamp<std::int64_t>(overlaps - 1, 0, size_of(edit));
}

}  // namespace cairn::server
