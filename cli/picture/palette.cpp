#include "cli/picture/palette.hpp"

#include "sim/queries/figures.hpp"

namespace cairn::picture {
namespace {

constexpr double glowing_degrees = 700;
constexpr int deepest_film = 4;
constexpr double damp_shade = 0.7, stream_opacity = 0.8;
/// For a utilisation of 0, 1/3, 2/3 and 1.
constexpr std::array<std::uint32_t, 4> scale{0x4f7fc4, 0x4fbf8b, 0xf2d13d, 0xe0452f};
constexpr std::uint32_t overloaded = 0x8c0f2e, floating = 0xd633d6, flame = 0xffc23d, ember = 0xd9480f, idle = 0xb8bcc2;

}  // namespace

Colour Colour::of(std::uint32_t rgb) {
  return Colour{1.0 * (rgb >> 16 & 255), 1.0 * (rgb >> 8 & 255), 1.0 * (rgb & 255)} * (1.0 / 255);
}

Palette::Palette(sim::Engine& simulation, Colouring colouring, const sim::Box& region)
    : scene_(simulation.scene()), colouring_(colouring) {
  if (colouring != Colouring::utilisation) return;
  for (const sim::ChunkPos chunk : simulation.world().chunks_within(region)) {
    simulation.examine(std::array{chunk.column()});
    stress_[chunk] = map_stress(simulation.structure(), chunk);
  }
}

Colour Palette::by_utilisation(sim::CellPos pos) const {
  const sim::Stress stress = stress_.at(sim::chunk_of(pos)).at(pos).value_or(sim::Stress{});
  if (!stress.generation) return Colour::of(floating);
  if (stress.percent > 100) return Colour::of(overloaded);
  const double along = stress.percent / 100.0 * (scale.size() - 1);
  const auto step = std::min(static_cast<std::size_t>(along), scale.size() - 2);
  return Colour::of(scale.at(step)).toward(Colour::of(scale.at(step + 1)), along - static_cast<double>(step));
}

Look Palette::look_of(sim::CellPos pos, sim::Cell cell) const {
  if (cell.material == sim::air) return {};
  const sim::Materials& materials = scene_.materials;
  const bool by_material = colouring_ == Colouring::material;
  const bool painted = cell.variant != 0 && cell.variant <= scene_.palette.size();
  const Colour own = Colour::of(painted ? scene_.palette[cell.variant - 1] : materials.spec(cell.material).colour);
  const double noise = static_cast<double>(sim::combine(0, pos) % 256) / 256;
  if (by_material && cell.burn != 0) {
    return {Colour::of(ember).toward(Colour::of(flame), noise * cell.burn / sim::burn_stages), 1, true};
  }
  if (by_material && !materials.is_gas(cell.material) && materials.degrees(cell.heat) > glowing_degrees) {
    return {materials.is_fluid(cell.material) ? own : own.toward(Colour::of(ember), 0.6), 1, true};
  }
  if (materials.is_fluid(cell.material)) {
    const double fullness = 1.0 * cell.level / sim::full_level;
    return {own, (materials.is_gas(cell.material) ? 0.3 * fullness : 0.35 + 0.25 * fullness) * (by_material ? 1 : 0.3)};
  }
  if (by_material) return {own * (0.94 + 0.1 * noise), 1};
  const bool carries = sim::is_solid(cell.material) && !materials[cell.material].anchor;
  return {carries ? by_utilisation(pos) : Colour::of(idle), 1};
}

Look Palette::look_of_loose(sim::CellPos pos, sim::Cell cell) const {
  return colouring_ == Colouring::material ? look_of(pos, cell) : Look{Colour::of(floating), 1};
}

Look Palette::look_of_stream(sim::CellPos pos, sim::Cell cell) const {
  Look look = look_of(pos, cell);
  if (!look.glows) look.opacity = stream_opacity * (colouring_ == Colouring::material ? 1 : 0.3);
  return look;
}

Look Palette::look_of_damp(sim::CellPos pos, sim::Cell cell) const {
  Look look = look_of(pos, cell);
  // A utilisation's colour must be read plainly.
  if (!look.glows && colouring_ == Colouring::material) look.colour = look.colour * damp_shade;
  return look;
}

bool Palette::is_film(sim::WorldReader& cells, sim::CellPos pos) const {
  const sim::Materials& materials = scene_.materials;
  const sim::Cell cell = cells.at(pos);
  if (!materials.is_liquid(cell.material) || cell.level > deepest_film) return false;
  const sim::MaterialId ground = cells.material(pos + sim::CellPos{0, -1, 0});
  return ground != sim::outside && !materials.is_fluid(ground) && !look_of(pos, cell).glows;
}

}  // namespace cairn::picture
