#include "sim/liquids/system/velocities.hpp"

#include "sim/liquids/graph/hatches.hpp"

namespace cairn::sim::hydro {
namespace {

/// A gas has no momentum. It changes places with what is lighter in each tick, or with what is heavier in every other.
constexpr double falling_speed = 1, rising_speed = 0.5;

/// Calls `visit(opening, speed)` for the links of a tile at one side of a spot, whether or not it has been laid out.
template <class Visit>
void for_each_link_at(const Tile& tile, int spot, int side, Visit visit) {
  const auto place = [](const auto& entry) { return std::pair<int, int>(entry.opening.spot, entry.opening.side); };
  const std::vector<LinkRecord>& carried = tile.carried_links;
  for (auto at = std::ranges::lower_bound(carried, std::pair(spot, side), {}, place);
       at != carried.end() && place(*at) == std::pair(spot, side); ++at)
    visit(at->opening, at->state[Link::speed]);
  const auto search_set = [&](const LinkSet& set) {
    const auto [first, beyond] = set.range_at({spot, spot + 1});
    for (int index = first; index < beyond; ++index) {
      if (set.entries[index].opening.side == side) visit(set.entries[index].opening, set.links[Link::speed][index]);
    }
  };
  search_set(side == upward ? tile.hatches : tile.inner);
  if (side >= 2) return;
  if (const Box& area = tile.layout.area;
      side == 0 ? within_chunk(spot) == area.high.x : chunk_index(spot) == area.high.z)
    search_set(tile.seams[side]);
  if (!tile.rows[side].empty() && tile.rows[side][Link::speed][spot] != 0)
    visit(tile.row_opening(spot, side), tile.rows[side][Link::speed][spot]);
}

/// The tiles that hold the links of one column's spots.
class LinkReader {
 public:
  LinkReader(const World& world, const Liquid& liquid, ColumnPos pos)
      : borders_(world.borders()), bounds_(world.bounds()), sheet_(liquid.sheet), pos_(pos), own_(sheet_.find(pos)) {}

  /// Calls `visit(lowest y, highest y, speed)` for those at one side of a spot, or for its hatches.
  template <class Visit>
  void for_each(int spot, int side, Visit visit) const {
    const Tile* tile = own_;
    if (side == 2 || side == 3) {
      const int axis = side % 2, x = within_chunk(spot), z = chunk_index(spot);
      const CellPos cell = cell_at(pos_, spot, 0);
      if (axis == 0 ? x > 0 && cell.x > bounds_.low.x : z > 0 && cell.z > bounds_.low.z) {
        spot -= row_offsets[axis];
        side = axis;
      } else if (const std::optional<ColumnPos> last = borders_.beside(pos_, side)) {
        const CellPos end = area_of(bounds_, *last).high;
        tile = sheet_.find(*last);
        spot = axis == 0 ? spot_of(end.x, z) : spot_of(x, end.z);
        side = axis;
      }
    }
    if (tile == nullptr) return;
    for_each_link_at(*tile, spot, side, [&](Opening opening, float speed) {
      if (speed != 0) visit(bounds_.low.y + opening.sill, bounds_.low.y + opening.top - 1, speed);
    });
  }

 private:
  const Borders& borders_;
  const Box& bounds_;
  const Sheet& sheet_;
  ColumnPos pos_;
  const Tile* own_;
};

/// Sets the velocities of a liquid's cells in one spot, from `first` up. Others are left as they are.
void read_spot(const World& world, const Column& column, const Liquid& liquid, const LinkReader& links, CellPos first,
               std::span<Velocity> found) {
  const Materials& materials = world.materials();
  const MaterialId id = liquid.sheet.liquid().liquid;
  const int spot = spot_of(first.x, first.z), last = first.y + static_cast<int>(found.size()) - 1;
  const auto is_own = [&](int y) { return column.material(spot, y) == id; };
  for (int side = 0; side < std::ssize(sides); ++side) {
    links.for_each(spot, side, [&](int low, int high, float speed) {
      for (int y = std::max(low, first.y); y <= std::min(high, last) && y <= world.bounds().high.y; ++y) {
        if (is_own(y)) (side % 2 == 0 ? found[y - first.y].x : found[y - first.y].z) += speed / 2;
      }
    });
  }
  const auto lies_on_own = [&](int y) {
    return y > world.bounds().low.y && is_own(y - 1) && column.layer(level_plane, y - 1)[spot] == full_level;
  };
  int y = first.y;
  while (is_own(y) && lies_on_own(y)) --y;
  bool is_falling = false, has_hatch = false;
  links.for_each(spot, upward, [&](int /*sill*/, int /*high*/, float /*speed*/) { has_hatch = true; });
  for (double rise = 0; y <= last; ++y) {
    if (!is_own(y)) continue;
    if (!lies_on_own(y)) {
      is_falling = y > world.bounds().low.y && (is_own(y - 1) || materials.is_gas(column.material(spot, y - 1)));
      rise = is_falling ? -falling_speed : 0;
    }
    if (has_hatch) {
      links.for_each(spot, upward, [&](int sill, int /*high*/, float speed) {
        if (sill == y) std::tie(is_falling, rise) = std::pair(false, speed);
      });
    }
    if (y < first.y) continue;
    if (is_falling) found[y - first.y] = {};
    found[y - first.y].y = rise;
  }
  for (const Parcel* parcel : liquid.jets.in_spot(first)) {
    const auto [x, rise, z] = parcel->velocity;
    if (parcel->cell.y >= first.y && parcel->cell.y <= last && is_own(parcel->cell.y))
      found[parcel->cell.y - first.y] = {x, rise, z};
  }
}

Velocity of_gas(const World& world, CellPos pos, Cell cell) {
  const Materials& materials = world.materials();
  const int rank = materials[cell.material].rank;
  const bool light = rank < materials[air].rank;
  const auto has_room = [&](Cell other) { return other.material == cell.material && other.level < full_level; };
  const Cell below = world.at(pos - up), above = world.at(pos + up);
  if ((materials.is_fluid(below.material) && materials[below.material].rank < rank) || (!light && has_room(below)))
    return {.y = -falling_speed};
  return {.y = materials[above.material].rank > rank || (light && has_room(above)) ? rising_speed : 0};
}

}  // namespace

Velocity Velocities::at(CellPos pos) const {
  const Cell cell = world_.at(pos);
  if (cell.material != air && world_.materials().is_gas(cell.material)) return of_gas(world_, pos, cell);
  const auto liquid = liquids_.all().find(cell.material);
  Velocity found;
  if (liquid == liquids_.all().end()) return found;
  const LinkReader links(world_, liquid->second, column_of(pos));
  read_spot(world_, *world_.find_column(column_of(pos)), liquid->second, links, pos, {&found, 1});
  return found;
}

void Velocities::map(ChunkPos pos, Chunk& map) const {
  const Box inside = Box::of(pos).clipped(world_.bounds());
  const Column* column = inside.empty() ? nullptr : world_.find_column(pos.column());
  if (column == nullptr) return;
  const Chunk& cells = column->chunk(pos.y);
  for (const auto& [id, liquid] : liquids_.all()) {
    Footprint wet;
    int lowest = inside.high.y + 1, highest = inside.low.y - 1;
    for (int y = inside.low.y; y <= inside.high.y; ++y) {
      if (cells.is_zero(level_plane, within_chunk(y))) continue;
      const Footprint here = supported_kernels().front().find(cells.layer(material_plane, within_chunk(y)), id, id);
      if (!here.any()) continue;
      wet |= here;
      lowest = std::min(lowest, y);
      highest = y;
    }
    const LinkReader links(world_, liquid, pos.column());
    wet.for_each_spot([&, &liquid = liquid](int spot) {
      std::array<Velocity, chunk_edge> found{};
      read_spot(world_, *column, liquid, links, cell_at(pos.column(), spot, lowest),
                std::span(found).first(highest + 1 - lowest));
      for (int y = lowest; y <= highest; ++y) {
        const Velocity& velocity = found[y - lowest];
        for (int plane = 0; const double part : {velocity.x, velocity.y, velocity.z}) {
          const auto byte = static_cast<std::uint8_t>(static_cast<int>(part * INT8_MAX + (part < 0 ? -0.5 : 0.5)));
          if (byte != 0) map.writable_layer(planes[plane], within_chunk(y))[spot] = byte;
          ++plane;
        }
      }
    });
  }
  map.pack();
}

double Velocities::approach(MaterialId id, CellPos pos, CellPos toward) const {
  const auto liquid = liquids_.all().find(id);
  if (liquid == liquids_.all().end() || toward.y != 0) return 0;
  const auto side = static_cast<int>(opposite(std::ranges::find(sides, toward) - sides.begin()));
  double found = 0;
  LinkReader(world_, liquid->second, column_of(pos))
      .for_each(spot_of(pos.x, pos.z), side, [&](int low, int high, float speed) {
        if (low <= pos.y && pos.y <= high) found = std::max(0.F, side >= 2 ? speed : -speed);
      });
  return found;
}

}  // namespace cairn::sim::hydro
