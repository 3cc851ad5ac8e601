// Each cell in the air is joined to the liquid that lies most nearly ahead of it, by a row of small boxes whose section
// follows its amount. Streams that run side by side widen until they touch, and so make a sheet.
#include "cli/picture/streams.hpp"

namespace cairn::picture {
namespace {

/// With this much, a cell is drawn whole and holds up what is on it, unless it is in a jet.
constexpr int nearly_full = 224;
constexpr double thinnest = 0.16, falling_speed = 0.5;
/// A stream whose heading has less than this along an axis does not travel along it.
constexpr double least_drift = 0.15;
constexpr sim::CellPos one_down{0, -1, 0};

/// A jet fills some of its cells. A thick one is left to be drawn as a body.
bool is_in_thin_jet(const sim::Engine& simulation, sim::WorldReader& cells, sim::CellPos pos) {
  const sim::Cell cell = cells.at(pos), below = cells.at(pos + one_down), above = cells.at(pos - one_down);
  const bool is_held = below.material == cell.material ? below.level >= nearly_full
                                                       : !simulation.world().materials().is_gas(below.material);
  if (is_held || (above.material == cell.material && above.level >= nearly_full)) return false;
  const auto [x, y, z] = simulation.flow_at(pos);
  return x != 0 || z != 0;
}

bool is_airborne(const sim::Engine& simulation, sim::WorldReader& cells, sim::CellPos pos) {
  const sim::Materials& materials = simulation.world().materials();
  const sim::Cell cell = cells.at(pos), below = cells.at(pos + one_down);
  if (!materials.is_fluid(below.material)) return false;
  if (cell.level >= nearly_full) return is_in_thin_jet(simulation, cells, pos);
  if (materials.is_gas(below.material)) return true;
  if (below.material == cell.material &&
      (below.level < nearly_full || is_in_thin_jet(simulation, cells, pos + one_down)))
    return true;
  // Oil at rest may lie on a cell that water only partly fills.
  return simulation.flow_at(pos).y <= -falling_speed;
}

Vector heading_of(const sim::Engine& simulation, sim::CellPos pos) {
  const auto [x, y, z] = simulation.flow_at(pos);
  const double speed = std::hypot(x, y, z);
  return speed == 0 ? as_vector(one_down) : Vector{x / speed, y / speed, z / speed};
}

/// The cell of the same liquid within `reach` that `suits` and is most nearly in a direction, if its cosine is over
/// `least`.
template <class Suits>
std::optional<sim::CellPos> cell_toward(sim::WorldReader& cells, sim::CellPos pos, const Vector& direction, int reach,
                                        double least, Suits suits) {
  std::optional<sim::CellPos> best;
  sim::Box::around(pos, reach).for_each_cell([&](sim::CellPos other) {
    if (other == pos || cells.material(other) != cells.material(pos) || !suits(other)) return;
    const Vector step = as_vector(other - pos);
    if (const double cosine = dot(step, direction) / std::sqrt(dot(step, step)); cosine > least) {
      least = cosine;
      best = other;
    }
  });
  return best;
}

/// The next cell of a stream. Liquid leaves a lip in pulses, so there may be a gap before it.
template <class Suits>
std::optional<sim::CellPos> cell_along(sim::WorldReader& cells, sim::CellPos pos, const Vector& direction,
                                       Suits suits) {
  if (const auto near = cell_toward(cells, pos, direction, 1, 0.5, suits)) return near;
  const auto is_across_air = [&](sim::CellPos other) {
    const auto is_open = [&](double share) {
      const Vector between = moved(centre_of(pos), as_vector(other - pos), share);
      return cells.world().materials().is_gas(cells.material(cell_holding(between)));
    };
    return suits(other) && is_open(1.0 / 3) && is_open(2.0 / 3);
  };
  if (const auto beyond = cell_toward(cells, pos, direction, 2, 0.88, is_across_air)) return beyond;
  return cell_toward(cells, pos, direction, 3, 0.94, is_across_air);
}

}  // namespace

Streams::Streams(const sim::Engine& simulation, const sim::Box& region, double pixel) {
  const sim::World& world = simulation.world();
  sim::WorldReader cells(world);
  std::vector<sim::CellPos> airborne;
  for (const sim::ChunkPos chunk : world.chunks_within(region)) {
    sim::Box::of(chunk).clipped(region).for_each_cell([&](sim::CellPos pos) {
      if (!world.materials().is_liquid(cells.material(pos)) || !is_airborne(simulation, cells, pos)) return;
      airborne.push_back(pos);
      places_[pos].is_airborne = true;
      extent_ = extent_.value_or(sim::Box{pos, pos}).joined(sim::Box::around(pos, 4));
    });
  }
  for (const sim::CellPos pos : airborne) trace(cells, pos, heading_of(simulation, pos), pixel);
}

void Streams::trace(sim::WorldReader& cells, sim::CellPos pos, const Vector& heading, double pixel) {
  const auto fill_of = [&](sim::CellPos at) { return 1.0 * cells.at(at).level / sim::full_level; };
  const double half = std::min(std::max({std::sqrt(fill_of(pos)), thinnest, pixel}), 1.0) / 2;
  Cuboid section{{-half, -half, -half}, {half, half, half}};
  for (const auto& [axis, x, z] : {std::array{0, 1, 0}, std::array{2, 0, 1}}) {
    if (std::abs(heading.at(axis)) >= least_drift) continue;
    if (holds(pos + sim::CellPos{-x, 0, -z})) section.low.at(axis) = -0.5;
    if (holds(pos + sim::CellPos{x, 0, z})) section.high.at(axis) = 0.5;
  }
  const Vector centre = centre_of(pos);
  // Liquid that lies in a cell is at its bottom.
  const auto middle_of = [&](sim::CellPos at) {
    return moved(centre_of(at), as_vector(one_down), holds(at) ? 0 : (1 - fill_of(at)) / 2);
  };
  const auto any = [](sim::CellPos) { return true; };
  auto next = cell_along(cells, pos, heading, any);
  // A slow jet turns down within one cell.
  if (!next) next = cell_toward(cells, pos, as_vector(one_down), 1, 0.5, any);
  sweep(pos, section, centre, next ? middle_of(*next) : moved(centre, heading, 0.5 - half));
  const Vector back = moved({}, heading, -1);
  if (cell_along(cells, pos, back, [&](sim::CellPos at) { return holds(at); })) return;
  // What feeds a fall may be beside it.
  const auto source = cell_toward(cells, pos, back, 1, -0.1, [&](sim::CellPos at) { return !holds(at); });
  if (!source) return sweep(pos, section, centre, moved(centre, back, 0.5 - half));
  // From the lip, which is on the face between them.
  Vector lip = moved(centre, moved(centre_of(*source), centre, -1), 0.5);
  lip[1] = middle_of(*source)[1];
  sweep(pos, section, centre, lip);
}

void Streams::sweep(sim::CellPos owner, const Cuboid& section, const Vector& from, const Vector& to) {
  const Vector way = moved(to, from, -1);
  const int steps = std::ranges::count(way, 0.0) >= 2 ? 1 : 8;
  for (int step = 0; step < steps; ++step) {
    const Vector start = moved(from, way, 1.0 * step / steps), end = moved(from, way, (step + 1.0) / steps);
    Cuboid shape = section;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      shape.low[axis] += std::min(start[axis], end[axis]);
      shape.high[axis] += std::max(start[axis], end[axis]);
    }
    constexpr double hair = 1e-6;  // Leaves out the cells that it only touches.
    sim::Box{cell_holding(moved(shape.low, {1, 1, 1}, hair)), cell_holding(moved(shape.high, {1, 1, 1}, -hair))}
        .for_each_cell([&](sim::CellPos pos) {
          places_[pos].pieces.push_back({shape, owner});
        });
  }
}

const Streams::Place* Streams::find(sim::CellPos pos) const {
  if (!extent_ || !extent_->contains(pos)) return nullptr;
  const auto found = places_.find(pos);
  return found == places_.end() ? nullptr : &found->second;
}

bool Streams::holds(sim::CellPos pos) const {
  const Place* place = find(pos);
  return place != nullptr && place->is_airborne;
}

std::optional<sim::CellPos> Streams::met(sim::CellPos pos, const Vector& from, const Vector& along) const {
  const Place* place = find(pos);
  if (place == nullptr) return std::nullopt;
  for (const auto& [shape, owner] : place->pieces) {
    if (shape.is_crossed(from, along)) return owner;
  }
  return std::nullopt;
}

}  // namespace cairn::picture
