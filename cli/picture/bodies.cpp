#include "cli/picture/bodies.hpp"

namespace cairn::picture {
namespace {

constexpr double bin_width = 8, hair = 1e-6;

Vector as_array(sim::Vector3 v) { return {v.x, v.y, v.z}; }
sim::Vector3 as_struct(const Vector& v) { return {v[0], v[1], v[2]}; }

std::optional<Bodies::Hit> cast_into(const sim::BodyReport& body, const Vector& start, const Vector& way, double most) {
  const Vector from = as_array(body.to_shape(as_struct(start))),
               along = as_array(body.rotation.inverse().turn(as_struct(way)));
  const auto [enters, leaves, entered_by] = Cuboid{{}, as_vector(body.shape->size)}.crossing(from, along);
  std::size_t face = entered_by;
  for (double distance = std::max(enters, 0.0); distance < leaves && distance <= most;) {
    const sim::CellPos pos = cell_holding(moved(from, along, distance + hair));
    if (const sim::BodyBlock* block = body.shape->find(pos)) {
      Vector normal{};
      normal.at(face) = along.at(face) > 0 ? -1 : 1;
      return Bodies::Hit{distance, pos, block->cell(), as_array(body.rotation.turn(as_struct(normal)))};
    }
    double exit = HUGE_VAL;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double at = (as_vector(pos)[axis] + (along[axis] < 0 ? 0 : 1) - from[axis]) / along[axis];
      if (along[axis] != 0 && at < exit) std::tie(exit, face) = std::pair(at, axis);
    }
    distance = std::max(exit, distance + hair);
  }
  return std::nullopt;
}

}  // namespace

Bodies::Bodies(const sim::Engine& simulation, const Vector& along) : along_(along) {
  const Vector other = std::abs(along[0]) < 0.7 ? Vector{1, 0, 0} : Vector{0, 1, 0};
  across_ = moved(other, along, -dot(other, along));
  over_ = {along[1] * across_[2] - along[2] * across_[1], along[2] * across_[0] - along[0] * across_[2],
           along[0] * across_[1] - along[1] * across_[0]};
  for (const sim::ObjectReport& object : simulation.objects()) {
    const auto* body = std::get_if<sim::BodyReport>(&object);
    if (body == nullptr) continue;
    const Vector half = moved({}, as_vector(body->shape->size), 0.5),
                 middle = as_array(body->to_world(as_struct(half)));
    const Bin low = bin_of(middle, -std::sqrt(dot(half, half))), high = bin_of(middle, std::sqrt(dot(half, half)));
    for (int u = low.first; u <= high.first; ++u) {
      for (int v = low.second; v <= high.second; ++v) bins_[{u, v}].push_back(bodies_.size());
    }
    bodies_.push_back(*body);
  }
}

Bodies::Bin Bodies::bin_of(const Vector& point, double aside) const {
  const auto index = [&](const Vector& axis) {
    return static_cast<int>(std::floor((dot(point, axis) + aside) / bin_width));
  };
  return {index(across_), index(over_)};
}

std::optional<Bodies::Hit> Bodies::first(const Vector& from, double most) const {
  const auto bin = bins_.find(bin_of(from, 0));
  if (bin == bins_.end()) return std::nullopt;
  std::optional<Hit> nearest;
  for (const std::size_t index : bin->second) {
    if (const auto hit = cast_into(bodies_[index], from, along_, nearest ? nearest->distance : most)) nearest = hit;
  }
  return nearest;
}

sim::Cell in_place_of_stand_in(sim::WorldReader& cells, sim::CellPos pos) {
  for (const sim::CellPos side : sim::sides) {
    if (cells.world().materials().is_liquid(cells.material(pos + side))) return cells.at(pos + side);
  }
  return {};
}

}  // namespace cairn::picture
