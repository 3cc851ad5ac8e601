// A lake beside a wall changes no stack, so liquid has a screen of its own, which reads only cells. It goes down a
// column layer by layer with a mask of the spots whose head has changed, and looks closely only where that mask meets a
// solid. Under a roof the head is passed on sideways, so there it follows the liquid.
#include "sim/structure/liquid/wet_screen.hpp"

namespace cairn::sim {
namespace {

/// A roof that is thicker than this and still suspect was so before it lost a block.
constexpr int thickest_wet_roof = 4;
/// For fewer, to look through each wall is quicker than to scan the layers for liquid first.
constexpr int spots_worth_a_scan = 128;

/// The spots that have a neighbour in another column.
constexpr Footprint rim = [] {
  Footprint spots;
  spots.rows.fill(bit(0) | bit(chunk_last));
  spots.rows.front() = spots.rows.back() = all_layers;
  return spots;
}();

}  // namespace

bool WetScreen::may_be_wet_toward(ColumnPos pos, CellPos side, int y) const {
  const Materials& materials = world_.materials();
  for (int reach = 0; reach <= thickest_wall + chunk_edge && world_.bounds().reaches(pos); reach += chunk_edge) {
    // One that is not in memory is not made for this.
    const Column* column = world_.store().in_memory(pos);
    if (column == nullptr) return true;
    const std::uint8_t* ids = column->layer(material_plane, y);
    if (ids == Chunk::uniform_layer(ids[0])) {
      if (!is_solid(ids[0]) && reach > 0) return materials.is_liquid(ids[0]);
      if (materials.is_liquid(ids[0])) return true;
    } else if (kernels_.find(ids, materials.first_liquid(), materials.first_powder() - 1).any()) {
      return true;
    }
    pos = {pos.x + side.x, pos.z + side.z};
  }
  return false;
}

void WetScreen::screen_walls(ColumnPos column, const WeightChange& change) {
  screen(column, {change.blocks, change.lowest - thickest_wet_roof, change.highest + 1}, false);
  // A wall that has become thinner or weaker may be wet far from the change.
  WorldReader& cells = heads_.cells();
  const Box& bounds = world_.bounds();
  const int low = std::max(change.lowest, bounds.low.y), high = std::min(change.highest + 1, bounds.high.y);
  std::array<std::vector<int>, sides.size()> heights;
  const bool is_large = change.blocks.count() >= spots_worth_a_scan;
  for (std::size_t side = 0; side < sides.size(); ++side) {
    for (int y = low; y <= high; ++y) {
      if (!is_large || may_be_wet_toward(column, sides[side], y)) heights[side].push_back(y);
    }
  }
  change.blocks.for_each_spot([&](int spot) {
    for (std::size_t index = 0; index < sides.size(); ++index) {
      const CellPos side = sides[index], beside = cell_at(column, spot, low) + side;
      if (column_of(beside) == column && change.blocks.has(spot_of(beside.x, beside.z))) continue;
      for (const int y : heights[index]) {
        const CellPos pos = far_side_of_wall(cells, {beside.x, y, beside.z}, side);
        if (world_.materials().is_liquid(cells.material(pos)))
          look_at_block(pos - side, CellPos{} - side, std::nullopt);
      }
    }
  });
}

void WetScreen::screen(ColumnPos pos, const WetPatch& patch, bool has_new_head) {
  const Column* column = world_.find_column(pos);
  if (column == nullptr) return;
  const Materials& materials = world_.materials();
  const Box& bounds = world_.bounds();
  const auto find = [&](int y, int least, int most) {
    if (y < bounds.low.y || y > bounds.high.y) return Footprint{};
    return kernels_.find(column->layer(material_plane, y), least, most);
  };
  const std::optional<int> old_surface = has_new_head ? std::optional(patch.highest) : std::nullopt;
  Footprint wet;
  for (int y = std::min(patch.highest + 1, bounds.high.y); y >= bounds.low.y; --y) {
    // Below the patch, only the liquid that is joined to it feels the change.
    const bool is_within = y >= patch.lowest - 1;
    if (!is_within && !(has_new_head && wet.any())) break;
    Footprint felt = is_within ? patch.spots : wet;
    if (has_new_head && may_have_marks(*column, y)) {
      felt.for_each_spot([&](int spot) {
        if (VerdictMark::at(*column, spot, y)) found_.push_back(cell_at(pos, spot, y));
      });
    }
    wet = find(y, materials.first_liquid(), materials.first_powder() - 1);
    wet &= felt;
    // A wall that was solved also feels liquid that has gone.
    if (!has_new_head || !is_within) felt = wet;
    if (!felt.any()) continue;
    const Footprint firm = find(y, materials.first_powder(), outside);
    Footprint near_firm = firm.grown();
    near_firm |= rim;
    (felt -= firm) &= near_firm;
    felt.for_each_spot([&](int spot) {
      for (const CellPos side : sides) look_at(cell_at(pos, spot, y), side, old_surface);
    });
    Footprint roofed = find(y + 1, first_solid, outside);
    (roofed &= wet).for_each_spot([&](int spot) {
      const CellPos cell = cell_at(pos, spot, y);
      look_at(cell, up, old_surface);
      look_at({cell.x, heads_.run_at(cell).bottom(), cell.z}, CellPos{} - up, std::nullopt);
    });
  }
}

void WetScreen::look_at(CellPos cell, CellPos step, std::optional<int> old_surface) {
  WorldReader& cells = heads_.cells();
  const Materials& materials = world_.materials();
  const CellPos block = cell + step;
  const MaterialId id = cells.material(block);
  if (materials.is_fluid(id) || id == outside) return;
  if (old_surface && materials.is_liquid(cells.material(block - up))) follow_under_roofs(block - up);
  look_at_block(block, step, old_surface);
}

void WetScreen::look_at_block(CellPos block, CellPos step, std::optional<int> old_surface) {
  WorldReader& cells = heads_.cells();
  const Materials& materials = world_.materials();
  if (!cells.is_fixed(block) || materials[cells.material(block)].anchor) return;
  if (cells.mark(block)) {
    if (old_surface) found_.push_back(block);
    return;
  }
  const WetFace face(heads_, block, step);
  if (face.is_ample(old_surface.value_or(INT32_MIN))) return;
  if (materials.is_liquid(cells.material(block - step)) && face.is_suspect()) return found_.push_back(block);
  // A wall also feels the loss of the liquid that balanced it.
  const std::optional<WetFace> other = old_surface ? face.opposite() : std::nullopt;
  if (other && other->is_suspect()) found_.push_back(other->block());
}

void WetScreen::follow_under_roofs(CellPos pos) {
  std::vector<const Heads::Run*> runs;
  const auto take = [&](const Heads::Run& run, int /*y*/) {
    if (run.is_roofed && runs.size() < Heads::most_searched && followed_.insert(&run).second) runs.push_back(&run);
  };
  take(heads_.run_at(pos), pos.y);
  for (std::size_t next = 0; next < runs.size();) heads_.for_each_beside(*runs[next++], take);

  const auto check = [&](CellPos cell, CellPos step) { look_at_block(cell + step, step, cell.y); };
  for (const Heads::Run* run : runs) {
    check(run->top, up);
    check({run->top.x, run->bottom(), run->top.z}, CellPos{} - up);
    for (CellPos cell = run->top; cell.y >= run->bottom(); --cell.y) {
      for (const CellPos side : sides) check(cell, side);
    }
  }
}

}  // namespace cairn::sim
