#include "sim/avatars/burial.hpp"

#include <unordered_set>

namespace cairn::sim {
namespace {

constexpr std::size_t most_searched_cells = 1024;

Point middle_of_floor(CellPos pos) { return Point::corner(pos) + Point{Point::cell / 2, 0, Point::cell / 2}; }

bool any_cell(const Box& box, const auto& holds) {
  bool found = false;
  box.for_each_cell([&](CellPos pos) { found = found || holds(pos); });
  return found;
}

bool is_wall(CellPos pos, WorldFootings& ground) {
  return ground.at(pos).solid && is_solid(ground.cells.material(pos));
}

std::optional<Point> lift_out(const Filling& filling, Walker walker, WorldFootings& ground) {
  while (filling.covers_any(walker.extent().cells())) {
    walker.position.y = Point::corner(walker.position.holder() + up).y;
    if (any_cell(walker.extent().cells(), [&](CellPos pos) { return ground.at(pos).solid; })) return std::nullopt;
  }
  return walker.position;
}

std::optional<Point> nearest_room(const Filling& filling, CellPos start, WorldFootings& ground) {
  std::vector<CellPos> cells{start};
  std::unordered_set<CellPos, PosHash> seen{start};
  for (std::size_t next = 0; next < cells.size() && next < most_searched_cells; ++next) {
    const CellPos pos = cells[next];
    if (!filling.covers(pos) && !filling.covers(pos + up)) return middle_of_floor(pos);
    for (const CellPos face : faces) {
      const CellPos to = pos + face;
      if (seen.insert(to).second && !ground.at(to).solid && !ground.at(to + up).solid) cells.push_back(to);
    }
  }
  return std::nullopt;
}

}  // namespace

Filling::Filling(const Edit& edit, const Materials& materials) {
  const auto is_firm = [&](MaterialId id) { return id != outside && !materials.is_fluid(id); };
  if (const auto* fill = std::get_if<Fill>(&edit); fill != nullptr && is_firm(fill->material)) hull_ = fill->box;
  const auto* restore = std::get_if<Restore>(&edit);
  const Place* place = restore != nullptr ? &restore->place : std::get_if<Place>(&edit);
  if (place == nullptr) return;
  for (const Placement& cell : place->cells) {
    if (!is_firm(cell.material)) continue;
    const Box box = Box::around(cells_.emplace_back(cell.pos), 0);
    hull_ = hull_.value_or(box).joined(box);
  }
  std::ranges::sort(cells_);
}

bool Filling::covers(CellPos pos) const {
  return hull_ && hull_->contains(pos) && (cells_.empty() || std::ranges::binary_search(cells_, pos));
}

bool Filling::covers_any(const Box& box) const {
  return hull_ && hull_->overlaps(box) && any_cell(box, [&](CellPos pos) { return covers(pos); });
}

std::optional<Point> way_out_of(const Filling& filling, const Walker& walker, bool is_author, WorldFootings& ground) {
  if (!filling.covers_any(walker.extent().cells())) return std::nullopt;
  const std::optional<Point> above = lift_out(filling, walker, ground);
  if (is_author && above) return above;
  const CellPos own = walker.position.holder();
  const bool is_only_grazed = !filling.covers(own) && !filling.covers(own + up);
  if (is_only_grazed) return std::nullopt;
  const std::optional<Point> near = nearest_room(filling, own, ground);
  const auto distance = [&](Point to) { return (to - walker.position).in_cells().length(); };
  return above && (!near || distance(*above) <= distance(*near)) ? above : near;
}

bool is_walled_in(Point soles, WorldFootings& ground) {
  return is_wall(soles.holder(), ground) || is_wall(soles.holder() + up, ground);
}

Point surface_above(Point soles, WorldFootings& ground) {
  while (is_walled_in(soles, ground)) soles.y = Point::corner(soles.holder() + up).y;
  return soles;
}

Point dig_out(const Walker& walker, WorldFootings& ground) {
  const CellPos own = walker.position.holder();
  if (walker.position != middle_of_floor(own) && !ground.at(own).solid && !ground.at(own + up).solid)
    return middle_of_floor(own);
  const Box now = walker.extent().cells();
  const auto is_in_the_way = [&](CellPos pos) { return is_wall(pos, ground); };
  return any_cell(Box{{now.low.x, now.high.y + 1, now.low.z}, now.high + up}, is_in_the_way)
             ? walker.position
             : walker.position + Point{0, Point::cell, 0};
}

}  // namespace cairn::sim
