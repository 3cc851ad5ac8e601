// Casts parallel rays through the cells, so the cost follows the picture's size and not the world's.
#include "cli/picture/picture.hpp"
#include "formats/vox/region_limit.hpp"
#include "sim/world/census.hpp"

namespace cairn::picture {
namespace {

using Vector = std::array<double, 3>;

Vector moved(const Vector& from, const Vector& along, double by) {
  return {from[0] + along[0] * by, from[1] + along[1] * by, from[2] + along[2] * by};
}
double dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
Vector as_vector(sim::CellPos pos) { return {1.0 * pos.x, 1.0 * pos.y, 1.0 * pos.z}; }

// The view looks down by 30 degrees, which gives the 2:1 slopes of pixel art.
constexpr Vector ahead{-0.6123724357, -0.5, -0.6123724357}, rightward{0.7071067812, 0, -0.7071067812},
    downward{0.3535533906, -0.8660254038, 0.3535533906}, sunward{-0.35, 0.8, 0.49};
constexpr Vector light_by_face{0.68, 1, 0.84};
constexpr double in_shadow = 0.74, nudge = 1e-5, margin_share = 0.03;

/// Calls `meet(cell, face, point)` for each cell along a ray, except in chunks of air, until it returns false.
template <class Meet>
void cast(sim::WorldReader& cells, const sim::Box& box, const Vector& from, const Vector& along, Meet meet) {
  const Vector low = as_vector(box.low), high = as_vector(box.high + sim::CellPos{1, 1, 1});
  double time = 0, end = INFINITY;
  std::size_t face = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double a = (low[axis] - from[axis]) / along[axis], b = (high[axis] - from[axis]) / along[axis];
    if (std::min(a, b) > time) face = axis;
    time = std::max(time, std::min(a, b));
    end = std::min(end, std::max(a, b));
  }
  while (time + 2 * nudge < end) {
    const Vector point = moved(from, along, time + nudge);
    const auto whole = [&](std::size_t axis) { return static_cast<int>(std::floor(point[axis])); };
    const sim::CellPos pos = box.clamp({whole(0), whole(1), whole(2)});
    const sim::Column* column = cells.column(sim::column_of(pos));
    const bool empty = column == nullptr || &column->chunk(sim::chunk_index(pos.y)) == &sim::Chunk::blank();
    if (!empty && !meet(pos, face, moved(from, along, time))) return;
    const Vector corner = as_vector(empty ? sim::corner_of(sim::chunk_of(pos)) : pos);
    double exit = INFINITY;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double wall = corner[axis] + (along[axis] < 0 ? 0 : empty ? sim::chunk_edge : 1);
      if (const double at = (wall - from[axis]) / along[axis]; at < exit) {
        exit = at;
        face = axis;
      }
    }
    time = std::max(exit, time + nudge);
  }
}

/// A box that holds all but air: of whole columns, and tight in height. Of a large generated world, all that was
/// changed.
sim::Box filled_box(const sim::World& world) {
  std::optional<sim::Box> box;
  if (world.generator() != nullptr && formats::can_hold(world, world.bounds())) {
    box = world.bounds();
    box->high.y = world.generator()->highest();
  }
  for (const sim::Column* column : world.columns()) {
    sim::for_each_filled_layer(*column, [&](int y) {
      const sim::Box layer{sim::cell_at(column->pos(), 0, y), sim::cell_at(column->pos(), sim::layer_cells - 1, y)};
      box = box.value_or(layer).joined(layer);
    });
  }
  return box.value_or(world.bounds()).clipped(world.bounds());
}

Colour trace(sim::WorldReader& cells, const sim::Box& box, const Palette& palette, const Vector& from) {
  const sim::Materials& materials = cells.world().materials();
  Colour seen;
  double clear = 1;
  cast(cells, box, from, ahead, [&](sim::CellPos pos, std::size_t face, const Vector& point) {
    if (cells.material(pos) == sim::air) return true;
    const Look look = palette.look_of(pos, cells.at(pos));
    double light = look.glows || look.opacity < 1 ? 1 : light_by_face.at(face);
    if (!look.glows && look.opacity == 1 && sunward.at(face) > 0) {
      cast(cells, box, moved(point, sunward, 100 * nudge), sunward,
           [&](sim::CellPos other, std::size_t, const Vector&) {
             const bool passes = materials.is_fluid(cells.material(other));
             light *= passes ? 1 : in_shadow;
             return passes;
           });
    }
    seen = seen + look.colour * (light * look.opacity * clear);
    clear *= 1 - look.opacity;
    return clear > 0.01;
  });
  return seen + backdrop * clear;
}

}  // namespace

Image draw_isometric(sim::Engine& simulation, Colouring colouring, int width) {
  const sim::Box box = filled_box(simulation.world());
  formats::require_holdable(simulation.world(), box, "`cairn generate` draws a map of a large world");
  const Palette palette(simulation, colouring, box);
  const Vector size = as_vector(box.size());
  const auto extent = [&](const Vector& along) {
    return dot(size, {std::abs(along[0]), std::abs(along[1]), std::abs(along[2])});
  };
  const double margin = 2 * margin_share * extent(rightward);
  const double across = extent(rightward) + margin, down = extent(downward) + margin;
  const double pixel = std::max(across / width, down / widest);
  const auto pixels = [&](double length) { return std::max(1, static_cast<int>(std::lround(length / pixel))); };
  const Vector centre = moved(as_vector(box.low), size, 0.5);
  const Vector top_left =
      moved(moved(moved(centre, ahead, -extent(ahead)), rightward, -across / 2), downward, -down / 2);

  Image image{pixels(across), pixels(down)};
  constexpr std::array<std::pair<double, double>, 4> samples{
      {{0.375, 0.125}, {0.875, 0.375}, {0.625, 0.875}, {0.125, 0.625}}};
  simulation.workers().for_each(image.height, [&](std::size_t i) {
    const auto row = static_cast<int>(i);
    sim::WorldReader cells(simulation.world());
    for (int column = 0; column < image.width; ++column) {
      Colour sum;
      for (const auto& [x, y] : samples) {
        sum = sum + trace(cells, box, palette,
                          moved(moved(top_left, rightward, (column + x) * pixel), downward, (row + y) * pixel));
      }
      image.set(column, row, sum * (1.0 / samples.size()));
    }
  });
  return image;
}

}  // namespace cairn::picture
