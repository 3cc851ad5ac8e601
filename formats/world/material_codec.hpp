#pragma once

#include "cairn/disk/v1/disk.pb.h"
#include "sim/materials/materials.hpp"

namespace cairn::formats {

void write(const sim::Materials& from, disk::v1::Setup* to);
/// Throws proto::Malformed or std::invalid_argument.
sim::Materials read_materials(const disk::v1::Setup& setup);

}  // namespace cairn::formats
