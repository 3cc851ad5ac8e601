#pragma once

#include "core/objects.hpp"
#include "proto/geometry.hpp"

/// Objects in a message that has a list for each kind, as the ticks of a stream and of a bake do.
namespace cairn::proto {

void add_kind(const sim::OozeReport& from, auto* tick) {
  v1::Ooze* to = tick->add_oozes();
  to->set_id(from.id);
  to->set_material(from.material);
  write(from.head, to->mutable_head());
  write(from.heading, to->mutable_heading());
  to->set_particles(from.particles);
}

void add_object(const sim::ObjectReport& object, auto* tick) {
  std::visit([&](const auto& kind) { add_kind(kind, tick); }, object);
}

std::vector<sim::ObjectReport> read_objects(const auto& tick) {
  std::vector<sim::ObjectReport> objects;
  for (const v1::Ooze& from : tick.oozes()) {
    objects.emplace_back(sim::OozeReport{from.id(), static_cast<sim::MaterialId>(from.material()),
                                         read_cell(from.head()), read_cell(from.heading()),
                                         static_cast<int>(from.particles())});
  }
  return objects;
}

}  // namespace cairn::proto
