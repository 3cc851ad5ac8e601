#pragma once

#include "cairn/disk/v1/disk.pb.h"

/// Each turns what one version of the formats saved into what the next one would have. It spells out both forms, and
/// takes nothing from the engine, so it stays right when that changes.
namespace cairn::formats {

/// Throws proto::Malformed.
void migrate_from_version_1(disk::v1::Progress& progress);
/// Pieces that fell within the cells, as the system `falling`, are left for `breaking` to make bodies of. It does
/// nothing where there is no such system. Throws proto::Malformed.
void migrate_falling_pieces(disk::v1::Progress& progress);

}  // namespace cairn::formats
