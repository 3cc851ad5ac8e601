// A vector that straddles two lines of the cache takes twice as long to load. The C library's aligned allocation is
// slow and leaves gaps, so a layer lies within a slightly larger block, and the byte after it says where.
#include "core/layer_memory.hpp"

#include <array>

#include "core/coordinates.hpp"

namespace cairn::sim {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::size_t block_bytes = layer_cells + cache_line - __STDCPP_DEFAULT_NEW_ALIGNMENT__ + 1;

void release(const std::uint8_t* layer) { delete[](layer - layer[layer_cells]); }

/// Moving matter frees layers as fast as it takes them, so each thread keeps a few.
struct Spares {
  std::array<std::uint8_t*, 64> layers{};
  std::size_t count = 0, most = 0;
};
/// It has no destructor, so a chunk that outlives its thread's other objects can still ask it.
constinit thread_local Spares spares;

struct SparesOwner {
  SparesOwner() { spares.most = spares.layers.size(); }
  ~SparesOwner() {
    for (spares.most = 0; spares.count > 0;) release(spares.layers[--spares.count]);
  }
};

}  // namespace

std::uint8_t* allocate_layer() {
  if (spares.count > 0) return spares.layers[--spares.count];
  thread_local const SparesOwner owner;
  auto* block = new std::uint8_t[block_bytes];
  const auto offset = static_cast<std::uint8_t>(-reinterpret_cast<std::uintptr_t>(block) % cache_line);
  block[offset + layer_cells] = offset;
  return block + offset;
}

void free_layer(const std::uint8_t* layer) {
  if (spares.count == spares.most) return release(layer);
  spares.layers[spares.count++] = const_cast<std::uint8_t*>(layer);
}

}  // namespace cairn::sim
