#pragma once

#include <string>
#include <string_view>

#include "core/chunk.hpp"

namespace cairn::proto {

/// The start of a surface delta: how far one liquid has risen at each spot. docs/protocol.md has the format.
class Tide {
 public:
  /// The rises that explain a change in these layers, of the first liquid or gas that is found to move.
  Tide(const sim::Chunk& before, const sim::Chunk& after, sim::LayerMask layers);
  /// Takes one from the front of a delta. Throws Malformed.
  Tide(const sim::Chunk& before, std::string_view& delta);

  /// Whether it saves more than it costs.
  [[nodiscard]] bool is_worth_sending() const;
  /// To the chunk as it was before. Returns the layers that it wrote to.
  sim::LayerMask apply(sim::Chunk& chunk) const;
  /// Applies it, and returns the whole delta. Leaves in `layers` those in which the two may still differ.
  std::string encode(sim::Chunk& before, const sim::Chunk& after, sim::LayerMask& layers) const;

 private:
  using Heights = std::array<std::int16_t, sim::layer_cells>;

  [[nodiscard]] std::string encode_rises() const;

  sim::MaterialId liquid_ = sim::air;
  Heights surfaces_{}, rises_{};  ///< In units. The surfaces are those before, above the chunk's floor.
};

}  // namespace cairn::proto
