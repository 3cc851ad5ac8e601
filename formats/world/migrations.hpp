#pragma once

#include "cairn/disk/v1/disk.pb.h"

/// Each turns what one version of the formats saved into what the next one would have. It spells out both forms, and
/// takes nothing from the engine, so it stays right when that changes.
namespace cairn::formats {

/// Throws proto::Malformed.
void migrate_from_version_1(disk::v1::Progress& progress);

}  // namespace cairn::formats
