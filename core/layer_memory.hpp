#pragma once

#include <cstdint>

namespace cairn::sim {

/// Room for one layer, which starts on a line of the cache. Any thread may free it.
std::uint8_t* allocate_layer();
void free_layer(const std::uint8_t* layer);

}  // namespace cairn::sim
