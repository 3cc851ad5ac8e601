#include "sim/queries/rays.hpp"

#include "sim/world/world_reader.hpp"

namespace cairn::sim {
namespace {

using Triple = std::array<double, 3>;

Triple triple_of(Vector3 v) { return {v.x, v.y, v.z}; }

Vector3 facing(std::size_t axis, double heading) {
  Triple normal{};
  normal[axis] = heading > 0 ? -1 : 1;
  return {normal[0], normal[1], normal[2]};
}

/// `heading` is of length 1. Calls `stops(cell)` for each cell on the way, until that is true.
std::optional<Hit> traverse(Vector3 start, Vector3 heading, double distance, auto stops) {
  const Triple from = triple_of(start), way = triple_of(heading);
  std::array<int, 3> cell{};
  for (std::size_t axis = 0; axis < 3; ++axis) cell[axis] = static_cast<int>(std::floor(from[axis]));
  for (Hit hit; hit.distance <= distance;) {
    hit.cell = {cell[0], cell[1], cell[2]};
    if (stops(hit.cell)) return hit;
    Triple exits{};
    for (std::size_t axis = 0; axis < 3; ++axis)
      exits[axis] = way[axis] == 0 ? INFINITY : (cell[axis] + (way[axis] > 0 ? 1 : 0) - from[axis]) / way[axis];
    const std::size_t axis = std::ranges::min_element(exits) - exits.begin();
    cell[axis] += way[axis] > 0 ? 1 : -1;
    hit.distance = std::abs(exits[axis]);
    hit.normal = facing(axis, way[axis]);
  }
  return std::nullopt;
}

std::optional<Hit> enter(const Cuboid& box, Vector3 start, Vector3 heading, double distance) {
  const Triple from = triple_of(start), way = triple_of(heading);
  const Triple low = triple_of(box.low.in_cells()), high = triple_of(box.high.in_cells());
  Hit hit;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (way[axis] == 0) {
      if (from[axis] < low[axis] || from[axis] >= high[axis]) return std::nullopt;
      continue;
    }
    const double to_low = (low[axis] - from[axis]) / way[axis], to_high = (high[axis] - from[axis]) / way[axis];
    if (const double in = std::min(to_low, to_high); in > hit.distance)
      hit = {.distance = in, .normal = facing(axis, way[axis])};
    distance = std::min(distance, std::max(to_low, to_high));
  }
  return hit.distance <= distance ? std::optional(hit) : std::nullopt;
}

std::optional<Hit> hit_body(const BodyReport& body, Vector3 from, Vector3 heading, double distance) {
  const Box place = body.place();
  if (!enter({Point::corner(place.low), Point::corner(place.high + CellPos{1, 1, 1})}, from, heading, distance))
    return std::nullopt;
  const Box grid{{}, body.shape->size - CellPos{1, 1, 1}};
  const BodyBlock* block = nullptr;
  std::optional<Hit> hit =
      traverse(body.to_shape(from), body.rotation.inverse().turn(heading), distance, [&](CellPos pos) {
        block = grid.contains(pos) ? body.shape->find(pos) : nullptr;
        return block != nullptr;
      });
  if (!hit) return std::nullopt;
  return Hit{Hit::Kind::body, hit->distance, body.rotation.turn(hit->normal), hit->cell, block->material, body.id};
}

Vector3 heading_of(const Ray& ray) { return Ray{{}, ray.direction}.at(1); }

}  // namespace

std::optional<Hit> cast_ray(const Ray& ray, const World& world, std::span<const ObjectReport> objects) {
  const Vector3 heading = heading_of(ray);
  const Materials& materials = world.materials();
  WorldReader cells(world);
  std::optional<Hit> first = traverse(ray.from, heading, ray.distance, [&](CellPos pos) {
    const MaterialId id = cells.material(pos);
    if (id == outside || materials.is_gas(id)) return false;
    return materials.is_liquid(id) ? ray.liquids : !cells.at(pos).stands_in();
  });
  if (first) first->material = cells.material(first->cell);
  for (const ObjectReport& object : objects) {
    if (id_of(object) == ray.ignored) continue;
    const double distance = first ? first->distance : ray.distance;
    std::optional<Hit> hit;
    if (const auto* body = std::get_if<BodyReport>(&object); body != nullptr && !ray.skip_bodies)
      hit = hit_body(*body, ray.from, heading, distance);
    if (const auto* avatar = std::get_if<AvatarReport>(&object); avatar != nullptr && !ray.skip_avatars) {
      hit = enter(avatar->walker.extent(), ray.from, heading, distance);
      if (hit) hit = Hit{.kind = Hit::Kind::avatar, .distance = hit->distance, .normal = hit->normal, .id = avatar->id};
    }
    if (hit && (!first || hit->distance < first->distance)) first = hit;
  }
  return first;
}

std::vector<ColumnPos> columns_along(const Ray& ray, const Box& bounds) {
  std::vector<ColumnPos> columns;
  traverse(ray.from, heading_of(ray), ray.distance, [&](CellPos pos) {
    if (bounds.contains(pos) && (columns.empty() || columns.back() != column_of(pos)))
      columns.push_back(column_of(pos));
    return false;
  });
  return distinct(columns);
}

std::vector<Amount> amounts_in(const Box& box, const World& world) {
  std::array<std::uint64_t, 256> totals{};
  WorldReader cells(world);
  box.for_each_cell([&](CellPos pos) {
    if (const Cell cell = cells.at(pos); !cell.stands_in()) totals[cell.material] += world.materials().amount(cell);
  });
  std::vector<Amount> amounts;
  for (const MaterialId id : world.materials().ids()) {
    if (id != air && totals[id] > 0) amounts.push_back({id, totals[id]});
  }
  return amounts;
}

bool has_block_in(const BodyReport& body, const Box& box) {
  return body.place().overlaps(box) && std::ranges::any_of(body.shape->blocks, [&](const BodyBlock& block) {
           return box.contains(body.cell_of(block));
         });
}

}  // namespace cairn::sim
