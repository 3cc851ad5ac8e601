#pragma once

#include "formats/world/recovery.hpp"
#include "formats/world/world_folder.hpp"

namespace cairn::store {

/// As formats::recover. What stood under older rules may fail under these, so such a world is first copied into a
/// folder beside its file, and what would fail is logged. If the copy cannot be made, it throws and changes nothing.
formats::Recovered recover_to_serve(const formats::WorldFolder& folder, formats::WorldFile& file,
                                    const sim::Settings& settings);

}  // namespace cairn::store
