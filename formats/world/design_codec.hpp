#pragma once

#include "cairn/disk/v1/disk.pb.h"
#include "sim/scene.hpp"

/// A scene's rule table and terrain as messages. The simulation checks their ranges.
namespace cairn::formats {

void write(const sim::RuleTable& from, disk::v1::RuleTable* to);
sim::RuleTable read_rules(const disk::v1::RuleTable& table);

void write(const sim::TerrainSpec& from, disk::v1::Terrain* to);
sim::TerrainSpec read_terrain(const disk::v1::Terrain& terrain);

}  // namespace cairn::formats
