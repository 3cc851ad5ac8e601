// The rates are rounded from timings of each kind of edit in examples/endless.toml, and in an empty world.
#include "server/admission/prices.hpp"

#include <spdlog/fmt/fmt.h>

#include <numeric>

#include "server/refused.hpp"

namespace cairn::server {
namespace {

constexpr Work per_request = 5;
constexpr int bytes_per_work = 32, cells_per_work = 4;

/// A spot is a cell's worth of area, whose stacks are found again. Terrain is deep, and has water to look through.
struct Rates {
  Work per_column, per_4_spots;
};
constexpr Rates in_open_space{40, 1}, in_terrain{150, 6};

/// What the layers of a box take if there was nothing near it before.
std::size_t bytes_of(const sim::Box& box) {
  constexpr std::int64_t per_chunk = sizeof(sim::Chunk), per_layer = 3 * sim::layer_cells;
  return box.chunk_count() * (per_chunk + per_layer * std::min(box.size().y, sim::chunk_edge));
}

class Aftermath {
 public:
  explicit Aftermath(const sim::World& world) : materials_(world.materials()), cells_(world) {}

  Work operator()(const sim::Fill& edit) {
    if (sim::is_solid(edit.material)) {
      // Where it stands on nothing, it may fall.
      return per_loose_cell * edit.box.size().y * count_in_layer(edit.box, edit.box.low.y - 1, false);
    }
    return of_loose(edit.material) * edit.box.volume() +
           of_undermining(count_in_layer(edit.box, edit.box.high.y + 1, true), width_of_hole(edit.box));
  }
  Work operator()(const sim::Place& edit) {
    Work total = 0;
    std::int64_t undermined = 0;
    int width = 0;
    for (const sim::Placement& cell : edit.cells) {
      if (sim::is_solid(cell.material)) {
        total += is_block(cell.pos - sim::up) ? 0 : per_loose_cell;
      } else {
        total += of_loose(cell.material);
        if (is_block(cell.pos + sim::up) && undermined++ % cells_per_probe == 0)
          width = std::max(width, width_of_hole({cell.pos, cell.pos}));
      }
    }
    return total + of_undermining(undermined, std::max(width, static_cast<int>(std::sqrt(undermined))));
  }
  Work operator()(const sim::SpawnOoze& edit) const { return per_loose_cell * edit.particles; }
  Work operator()(const sim::Loosen& edit) {
    return per_loose_cell * edit.size() +
           of_undermining(count_in_layer(edit.box, edit.box.high.y + 1, true), width_of_hole(edit.box));
  }
  Work operator()(const sim::Launch& edit) const { return per_body + per_loose_cell * edit.size(); }
  Work operator()(const sim::Push&) const { return per_body; }
  Work operator()(const sim::MoveBody&) const { return per_body; }
  Work operator()(const sim::SpawnAvatar&) const { return per_body; }
  /// A blast throws powder, and a fire burns on.
  template <class Other>
  Work operator()(const Other& edit) const {
    return size_of(edit);
  }

 private:
  static constexpr Work per_loose_cell = 15, per_gas_cell = 3, per_undermined_spot = 200, per_body = 500;
  static constexpr int widest_hole = 128, cells_per_probe = 64;

  /// A roof holds over a narrow hole, and over a wide one it comes down bit by bit.
  static Work of_undermining(std::int64_t spots, int width) {
    return spots * per_undermined_spot * std::min(width, widest_hole) / widest_hole;
  }
  /// The narrower way across, with what is open beside it already, as far as that is sure to be in memory.
  int width_of_hole(const sim::Box& dug) {
    std::array widths{dug.size().x, dug.size().z};
    for (std::size_t side = 0; side < sim::sides.size(); ++side) {
      sim::CellPos pos =
          dug.side(sim::sides[side])
              .clamp({std::midpoint(dug.low.x, dug.high.x), dug.high.y, std::midpoint(dug.low.z, dug.high.z)});
      for (int step = 0; step < sim::chunk_edge && !is_block(pos = pos + sim::sides[side]); ++step) ++widths[side % 2];
    }
    return std::min(widths[0], widths[1]);
  }

  [[nodiscard]] Work of_loose(sim::MaterialId id) const {
    return id == sim::air ? 0 : materials_.is_gas(id) ? per_gas_cell : per_loose_cell;
  }
  /// The world's floor counts as one.
  bool is_block(sim::CellPos pos) {
    return pos.y <= cells_.world().bounds().high.y && !materials_.is_fluid(cells_.material(pos));
  }
  std::int64_t count_in_layer(sim::Box box, int y, bool blocks) {
    std::int64_t count = 0;
    box.low.y = box.high.y = y;
    box.for_each_cell([&](sim::CellPos pos) { count += is_block(pos) == blocks ? 1 : 0; });
    return count;
  }

  const sim::Materials& materials_;
  sim::WorldReader cells_;
};

}  // namespace

Work aftermath_of(const sim::Edit& edit, const sim::World& world) { return std::visit(Aftermath(world), edit); }

Work price_of_reading(const Request& request) {
  return per_request + static_cast<Work>(request.bytes) / bytes_per_work;
}

Price price_of(const sim::Edit& edit, const sim::World& world) {
  Price price{.columns = columns_of(edit, world.bounds())};
  const bool places = places_any(edit, [](sim::MaterialId id) { return id != sim::air; });
  std::optional<sim::ChunkPos> last_chunk;
  for (const sim::Box& box : reach_of(edit)) {
    price.area += std::int64_t{box.size().x} * box.size().z;
    if (places && std::exchange(last_chunk, chunk_of(box.low)) != chunk_of(box.low)) price.built_bytes += bytes_of(box);
  }
  const Rates rates = world.generator() != nullptr ? in_terrain : in_open_space;
  price.work = size_of(edit) / cells_per_work + rates.per_column * std::ssize(price.columns) +
               rates.per_4_spots * price.area / 4;
  return price;
}

void require_area(const Price& price, const Limits& limits, const sim::Scene& scene) {
  if (!scene.terrain) return;
  require_at_most(price.area, std::max(limits.cells_per_edit / 2, limits::cells_per_set),
                  "cells of terrain, seen from above");
}

void require_room(const Price& price, std::size_t waiting_bytes, const sim::World& world, const Limits& limits) {
  if (price.built_bytes == 0 || world.generator() != nullptr) return;
  const std::size_t built = world.built_bytes(), cap = static_cast<std::size_t>(limits.world_mib) << 20;
  if (built >= cap) {
    throw Refused(v1::Refusal::REASON_WORLD_FULL,
                  fmt::format("the world takes {} MiB, and max-world-mib is {}", built >> 20, cap >> 20));
  }
  if (built + waiting_bytes >= cap) throw Refused(v1::Refusal::REASON_BUSY, "the world is nearly full; try again");
}

int columns_per_edit(v1::Role role, const Limits& limits, const sim::Scene& scene) {
  const int cells = role == v1::ROLE_OPERATOR ? static_cast<int>(limits::cells_per_edit)
                                              : std::max(limits.cells_per_edit, Limits{}.cells_per_edit);
  const int columns = std::min(limits::columns_per_edit, cells / limits::cells_per_column);
  return scene.terrain && scene.terrain->on_demand ? columns / limits::terrain_factor : columns;
}

}  // namespace cairn::server
