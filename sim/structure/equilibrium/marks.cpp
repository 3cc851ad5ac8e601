#include "sim/structure/equilibrium/marks.hpp"

#include "sim/structure/solver/verdict.hpp"
#include "sim/world/verdicts.hpp"
#include "sim/world/writes.hpp"

namespace cairn::sim {
namespace {

bool is_fixed_solid(const Column& column, int spot, int y) {
  return is_solid(column.material(spot, y)) && column.layer(level_plane, y)[spot] == Cell{}.level_or_state();
}

/// Calls `visit(column, spot, y, block)` for each judged block, in parallel between columns.
template <class Visit>
void for_each_judged_block(World& world, Workers& workers, const Region& region, Visit visit) {
  const auto write = [&](Column& column, const Region::Strand& strand) {
    const int spot = spot_of(strand.bottom.x, strand.bottom.z);
    for (int i = strand.unjudged; i < strand.length; ++i) visit(column, spot, strand.bottom.y + i, strand.first + i);
  };
  write_by_column(
      world, workers, std::span(region.strands), [](const Region::Strand& strand) { return strand.bottom; }, write);
}

}  // namespace

void write_marks(World& world, Workers& workers, const Region& region, std::span<const float> utilisations) {
  for_each_judged_block(world, workers, region, [&](Column& column, int spot, int y, std::size_t block) {
    if (column.material(spot, y) == id_of_grade(region.grades[block]) && is_fixed_solid(column, spot, y))
      VerdictMark::of(fixed_utilisation(utilisations[block])).write(column, spot, y);
  });
}

void mark_as_pending(World& world, Workers& workers, const Region& region) {
  for_each_judged_block(world, workers, region, [&](Column& column, int spot, int y, std::size_t) {
    if (!VerdictMark::at(column, spot, y)) VerdictMark::pending().write(column, spot, y);
  });
}

void clear_marks(World& world, Workers& workers, const Region& region) {
  for_each_judged_block(world, workers, region,
                        [&](Column& column, int spot, int y, std::size_t) { VerdictMark{}.write(column, spot, y); });
}

void clear_stale_marks(World& world, ColumnPos column, const WeightChange& change) {
  const Column* cells = world.find_column(column);
  const int top = std::min(change.highest, world.bounds().high.y);
  for (int y = std::max(change.lowest, world.bounds().low.y); cells != nullptr && y <= top; ++y) {
    if (!may_have_marks(*cells, y)) continue;
    change.blocks.for_each_spot([&](int spot) {
      if (VerdictMark::at(*cells, spot, y) && !is_fixed_solid(*cells, spot, y))
        VerdictMark{}.write(world.open_column(column), spot, y);
    });
  }
}

}  // namespace cairn::sim
