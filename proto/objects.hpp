#pragma once

#include "core/objects.hpp"
#include "proto/geometry.hpp"

/// Oozes, in the ticks of a stream or a bake, which list them all. Bodies are in proto/bodies.hpp.
namespace cairn::proto {

void add_ooze(const sim::OozeReport& from, auto* tick) {
  v1::Ooze* to = tick->add_oozes();
  to->set_id(from.id);
  to->set_material(from.material);
  write(from.head, to->mutable_head());
  write(from.heading, to->mutable_heading());
  to->set_particles(from.particles);
}

std::vector<sim::ObjectReport> read_oozes(const auto& tick) {
  std::vector<sim::ObjectReport> objects;
  for (const v1::Ooze& from : tick.oozes()) {
    objects.emplace_back(sim::OozeReport{from.id(), static_cast<sim::MaterialId>(from.material()),
                                         read_cell(from.head()), read_cell(from.heading()),
                                         static_cast<int>(from.particles())});
  }
  return objects;
}

}  // namespace cairn::proto
