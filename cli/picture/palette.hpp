#pragma once

#include <unordered_map>

#include "core/stress_map.hpp"
#include "sim/engine/engine.hpp"
#include "sim/world/world_reader.hpp"

namespace cairn::picture {

/// Each part is from 0 to 1.
struct Colour {
  double red = 0, green = 0, blue = 0;

  static Colour of(std::uint32_t rgb);
  Colour operator*(double by) const { return {red * by, green * by, blue * by}; }
  Colour operator+(Colour other) const { return {red + other.red, green + other.green, blue + other.blue}; }
  [[nodiscard]] Colour toward(Colour other, double share) const { return *this * (1 - share) + other * share; }
};

inline constexpr Colour backdrop{0.93, 0.95, 0.97};

enum class Colouring : std::uint8_t { material, utilisation };

struct Look {
  Colour colour{};
  double opacity = 0;  ///< Of one cell.
  bool glows = false;
};

/// How each cell of a region looks. Any thread may ask.
class Palette {
 public:
  Palette(sim::Engine& simulation, Colouring colouring, const sim::Box& region);

  [[nodiscard]] Look look_of(sim::CellPos pos, sim::Cell cell) const;
  /// Of a block of a body, by its place in the shape.
  [[nodiscard]] Look look_of_loose(sim::CellPos pos, sim::Cell cell) const;
  /// Of liquid in the air, which is thin and would otherwise hardly show.
  [[nodiscard]] Look look_of_stream(sim::CellPos pos, sim::Cell cell) const;
  /// Of a block with a film on it.
  [[nodiscard]] Look look_of_damp(sim::CellPos pos, sim::Cell cell) const;
  /// Whether a cell holds so little liquid that it only darkens the block under it. What glows is never a film.
  [[nodiscard]] bool is_film(sim::WorldReader& cells, sim::CellPos pos) const;

 private:
  [[nodiscard]] Colour by_utilisation(sim::CellPos pos) const;

  const sim::Scene& scene_;
  Colouring colouring_;
  std::unordered_map<sim::ChunkPos, sim::StressMap, sim::PosHash> stress_;
};

}  // namespace cairn::picture
