#include "sim/liquids/graph/sheet.hpp"

#include "sim/liquids/graph/linking.hpp"
#include "sim/liquids/graph/survey.hpp"

namespace cairn::sim::hydro {
namespace {

constexpr std::uint64_t steps_kept = 64;

/// Whether liquid might flow across a column's side, if that were not a wall.
bool may_cross(const World& world, const Hydraulics& liquid, ColumnPos column, int side) {
  const Materials& materials = world.materials();
  const Box& bounds = world.bounds();
  WorldReader cells(world);
  const auto is_block = [&](CellPos pos) { return !materials.is_fluid(cells.material(pos)); };
  const auto may_give = [&](CellPos pos, CellPos to) {
    if (!materials.is_liquid(cells.material(pos)) || is_block(to)) return false;
    const Cell cell = cells.at(pos), other = cells.at(to);
    if (cell.level == full_level && is_block(pos + up)) return true;
    if (materials.is_liquid(other.material))
      return other.material != cell.material || 2 * (cell.level - other.level) > liquid.step;
    return cell.level > (is_block(pos - up) ? film_of(liquid) : liquid.step / 2);
  };
  bool found = false;
  const Box whole{cell_at(column, 0, bounds.low.y), cell_at(column, layer_cells - 1, bounds.high.y)};
  whole.clipped(bounds).side(sides[side]).for_each_cell([&](CellPos pos) {
    const CellPos next = world.borders().fold(pos + sides[side]);
    found = found || may_give(pos, next) || may_give(next, pos);
  });
  return found;
}

}  // namespace

const Tile* Sheet::find(ColumnPos pos) const {
  const auto found = tiles_.find(pos);
  return found != tiles_.end() ? &found->second : nullptr;
}

Tile& Sheet::open(ColumnPos pos) {
  Tile& tile = tiles_[pos];
  tile.pos = pos;
  tile.used_in = steps_;
  return tile;
}

std::vector<Tile*> Sheet::pending() {
  std::vector<Tile*> found;
  for (auto& entry : tiles_) {
    if (entry.second.is_pending()) found.push_back(&entry.second);
  }
  return found;
}

void Sheet::outdate(ColumnPos pos, const Staleness& change) {
  const auto found = tiles_.find(pos);
  if (found == tiles_.end()) return;
  found->second.stale |= change;
  ++round_;
}

void Sheet::surround(const Tick& tick, std::span<Tile* const> tiles) {
  std::vector<std::pair<Tile*, RowMask>> stale;
  std::vector<std::pair<Tile*, int>> seams;
  const auto use = [&](Tile& tile) {
    tile.used_in = steps_;
    if (const RowMask rows = std::exchange(tile.stale.rows, {}); rows.bits != 0) stale.emplace_back(&tile, rows);
  };
  for (Tile* tile : tiles) {
    if (std::exchange(tile->surrounded_in, round_) == round_) continue;
    use(*tile);
    for (int side = 0; side < std::ssize(sides); ++side) {
      const std::optional<ColumnPos> pos = tick.world.borders().beside(tile->pos, side);
      Tile*& next = tile->beside[side];
      const Tile* before = next;
      const bool is_paused = pos && !tick.world.focus().covers(*pos);
      // Only then is it taken up when the focus returns. Else two still columns would ask for each other's turn for
      // ever.
      if (is_paused && may_cross(tick.world, liquid_, tile->pos, side)) tick.world.focus().admits(*pos);
      next = !pos || is_paused ? nullptr : next != nullptr ? next : &open(*pos);
      if (next != before) tile->forget_links();
      if (side < 2 || next != nullptr) seams.emplace_back(side < 2 ? tile : next, side % 2);
      if (next == nullptr) continue;
      use(*next);
      if (std::exchange(next->beside[opposite(side)], tile) != tile) next->forget_links();
    }
  }

  tick.workers.for_each(stale.size(), [&](std::size_t i) {
    thread_local TileSurvey survey;
    Tile& tile = *stale[i].first;
    tile.refresh_hatches(tick);
    const Staleness change = std::exchange(tile.stale, {});
    if (!change.is_reshaped && read_rows(tick, liquid_.liquid, tile, stale[i].second, change.heights)) return;
    survey_tile(tick, liquid_.liquid, tile, survey);
    if (survey.layout != tile.layout) {
      lay_out(tile, survey.layout, tick.world.borders());
      tile.layout_number = layouts_ + i + 1;
    }
    fill_runs(tick.world, liquid_.liquid, survey, tile);
  });
  layouts_ += stale.size();

  std::erase_if(seams, [](const std::pair<Tile*, int>& entry) {
    const auto [tile, axis] = entry;
    Tile* next = tile->beside[axis];
    const std::array layouts{tile->layout_number, next != nullptr ? next->layout_number : 0};
    if (std::exchange(tile->seams[axis].layouts, layouts) == layouts) return true;
    tile->forget_links();
    if (next != nullptr) next->forget_links();
    return false;
  });
  tick.workers.visit_all(seams, 16, [](const std::pair<Tile*, int>& entry) { stitch(*entry.first, entry.second); });
}

bool Sheet::has_state(const Tile& tile) {
  bool found = false;
  for (const Seam& seam : tile.seams) seam.for_each_record([&](const LinkRecord&) { found = true; });
  return found;
}

void Sheet::drop(const Borders& borders, ColumnPos pos) {
  for (std::size_t side = 0; side < sides.size(); ++side) {
    const auto next = tiles_.find(borders.beside(pos, side).value_or(pos));
    if (next == tiles_.end() || next->first == pos) continue;
    next->second.beside[opposite(side)] = nullptr;
    next->second.forget_links();
    if (side >= 2) next->second.seams[side - 2] = {};
  }
  tiles_.erase(pos);
  ++round_;
}

void Sheet::drop_if_idle(const Borders& borders, ColumnPos pos) {
  const Tile* tile = find(pos);
  if (tile == nullptr || tile->is_pending() || has_state(*tile)) return;
  for (const std::size_t side : {2, 3}) {
    const Tile* last = find(borders.beside(pos, side).value_or(pos));
    if (last != nullptr && has_state(*last)) return;
  }
  drop(borders, pos);
}

void Sheet::begin_step(const Tick& tick) {
  ++steps_;
  ++round_;
  std::vector<ColumnPos> paused, unused;
  for (const auto& [pos, tile] : tiles_) {
    if (!tick.world.focus().covers(pos)) {
      if (tile.is_pending()) tick.world.focus().admits(pos);
      paused.push_back(pos);
    } else if (tile.used_in + steps_kept < steps_) {
      unused.push_back(pos);
    }
  }
  for (const ColumnPos pos : paused) drop(tick.world.borders(), pos);
  for (const ColumnPos pos : unused) drop_if_idle(tick.world.borders(), pos);
}

}  // namespace cairn::sim::hydro
