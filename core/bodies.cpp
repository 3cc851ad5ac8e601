#include "core/bodies.hpp"

namespace cairn::sim {
namespace {

Vector3 plus(Vector3 a, Vector3 b, double times = 1) {
  return {a.x + times * b.x, a.y + times * b.y, a.z + times * b.z};
}
Vector3 cross(Vector3 a, Vector3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }

CellPos cell_holding(Vector3 point) {
  const auto whole = [](double value) { return static_cast<int>(std::floor(value)); };
  return {whole(point.x), whole(point.y), whole(point.z)};
}

}  // namespace

Vector3 Rotation::turn(Vector3 v) const {
  const Vector3 axis{x, y, z};
  return plus(v, cross(axis, plus(cross(axis, v), v, w)), 2);
}

const BodyBlock* BodyShape::find(CellPos pos) const {
  if (!Box{{}, size - CellPos{1, 1, 1}}.contains(pos)) return nullptr;
  const auto found = std::ranges::lower_bound(blocks, BodyBlock::of(pos, {}).order(), {}, &BodyBlock::order);
  return found != blocks.end() && found->pos() == pos ? &*found : nullptr;
}

Vector3 BodyReport::to_world(Vector3 point) const {
  return plus(position, rotation.turn(plus(point, shape->centre, -1)));
}

Vector3 BodyReport::to_shape(Vector3 point) const {
  return plus(shape->centre, rotation.inverse().turn(plus(point, position, -1)));
}

CellPos BodyReport::cell_of(const BodyBlock& block) const {
  return cell_holding(to_world({block.x + 0.5, block.y + 0.5, block.z + 0.5}));
}

Box BodyReport::place() const {
  const CellPos middle = cell_holding(position);
  Box box{middle, middle};
  for (const double x : {0, shape->size.x}) {
    for (const double y : {0, shape->size.y}) {
      for (const double z : {0, shape->size.z}) {
        const CellPos corner = cell_holding(to_world({x, y, z}));
        box = box.joined({corner, corner});
      }
    }
  }
  return box;
}

}  // namespace cairn::sim
