#pragma once

#include "core/edits.hpp"
#include "core/rays.hpp"
#include "sim/world/world.hpp"

/// What is on a line or in a box, of cells and objects alike.
namespace cairn::sim {

/// The ray must be in range.
std::optional<Hit> cast_ray(const Ray& ray, const World& world, std::span<const ObjectReport> objects);
/// Those of the world that it passes through.
std::vector<ColumnPos> columns_along(const Ray& ray, const Box& bounds);

/// In order of material, without air and the cells that stand in for bodies.
std::vector<Amount> amounts_in(const Box& box, const World& world);
bool has_block_in(const BodyReport& body, const Box& box);

}  // namespace cairn::sim
