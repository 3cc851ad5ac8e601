#pragma once

#include <cmath>
#include <memory>
#include <vector>

#include "core/cell.hpp"
#include "core/coordinates.hpp"

namespace cairn::sim {

/// Objects of all kinds share one series of ids, from 1. None is used twice.
using ObjectId = std::uint32_t;

/// A point or a direction that need not keep to whole cells. Cell (0, 0, 0) has its centre at (0.5, 0.5, 0.5).
struct Vector3 {
  double x = 0, y = 0, z = 0;

  bool operator==(const Vector3&) const = default;
  [[nodiscard]] double length() const { return std::sqrt(x * x + y * y + z * z); }
};

/// A quaternion of length 1.
struct Rotation {
  double x = 0, y = 0, z = 0, w = 1;

  bool operator==(const Rotation&) const = default;
  [[nodiscard]] Rotation inverse() const { return {-x, -y, -z, w}; }
  [[nodiscard]] Vector3 turn(Vector3 v) const;
};

struct BodyBlock {
  std::uint8_t x = 0, y = 0, z = 0;
  MaterialId material = air;
  std::uint8_t variant = 0;
  std::uint8_t burn = 0;  ///< It and the heat are not streamed.
  Heat heat = 0;

  static BodyBlock of(CellPos pos, Cell cell) {
    const auto byte = [](int coordinate) { return static_cast<std::uint8_t>(coordinate); };
    return {byte(pos.x), byte(pos.y), byte(pos.z), cell.material, cell.variant, cell.burn, cell.heat};
  }
  [[nodiscard]] CellPos pos() const { return {x, y, z}; }
  [[nodiscard]] Cell cell(BlockState state = BlockState::fixed) const {
    return {material, 0, variant, burn, heat, is_solid(material) ? state : BlockState::fixed};
  }
  /// Layer by layer, and in each row by row.
  [[nodiscard]] int order() const { return y << 16 | z << 8 | x; }
};

/// The blocks of a body, in a grid of its own. A body that gains or loses one gets a new shape.
struct BodyShape {
  static constexpr int widest = 256;

  CellPos size;
  Vector3 centre;  ///< Of mass.
  double weight = 0;
  std::vector<BodyBlock> blocks{};  ///< In order.

  /// Null where it has none.
  [[nodiscard]] const BodyBlock* find(CellPos pos) const;
};

/// A rigid body: a piece that has left the cells.
struct BodyReport {
  /// In cells a second, and in radians a second.
  static constexpr double top_speed = 60, top_spin = 12;

  ObjectId id = 0;
  std::shared_ptr<const BodyShape> shape;
  Vector3 position;  ///< Of its shape's centre.
  Rotation rotation;
  Vector3 velocity, spin;

  bool operator==(const BodyReport&) const = default;
  /// Where a point of its shape is.
  [[nodiscard]] Vector3 to_world(Vector3 point) const;
  [[nodiscard]] Vector3 to_shape(Vector3 point) const;
  /// The cell that holds a block's centre.
  [[nodiscard]] CellPos cell_of(const BodyBlock& block) const;
  /// Holds all of it.
  [[nodiscard]] Box place() const;
};

}  // namespace cairn::sim
