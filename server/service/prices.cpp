// The rates were measured on one core, and are on the dear side, since loose cells go on costing until they rest.
#include "server/service/prices.hpp"

#include "server/service/requests.hpp"

namespace cairn::server {
namespace {

constexpr Work per_request = 5;
constexpr int bytes_per_work = 32, cells_per_work = 2, chunks_per_work = 8;

/// A spot is a cell's worth of area, whose stacks are found again. Terrain is deep, and has water to look through.
struct Rates {
  Work per_column, per_4_spots;
};
constexpr Rates in_open_space{40, 1}, in_terrain{250, 4};

/// What the layers of a box take if there was nothing near it before.
std::size_t bytes_of(const sim::Box& box) {
  constexpr std::int64_t per_chunk = sizeof(sim::Chunk), per_layer = 3 * sim::layer_cells;
  return box.chunk_count() * (per_chunk + per_layer * std::min(box.size().y, sim::chunk_edge));
}

}  // namespace

Work price_of_reading(const Request& request) {
  return per_request + static_cast<Work>(request.bytes) / bytes_per_work;
}

Price price_of(const sim::Edit& edit, const sim::World& world) {
  Price price{.columns = columns_of(edit, world.bounds())};
  const bool places = places_any(edit, [](sim::MaterialId id) { return id != sim::air; });
  std::int64_t spots = 0;
  std::optional<sim::ChunkPos> last_chunk;
  for (const sim::Box& box : reach_of(edit)) {
    spots += std::int64_t{box.size().x} * box.size().z;
    if (places && std::exchange(last_chunk, chunk_of(box.low)) != chunk_of(box.low)) price.built_bytes += bytes_of(box);
  }
  const Rates rates = world.generator() != nullptr ? in_terrain : in_open_space;
  price.work =
      size_of(edit) / cells_per_work + rates.per_column * std::ssize(price.columns) + rates.per_4_spots * spots / 4;
  return price;
}

Price price_of_query(const v1::ClientMessage& message, const sim::World& world, const Limits& limits) {
  if (message.has_what_if()) return price_of(read_what_if(message.what_if(), world), world);
  if (message.has_inspect()) return {.columns = {column_of(read_inspect(message.inspect(), world))}};
  if (message.has_ask_flow()) {
    const sim::Box box = read_flow_box(message.ask_flow(), world);
    return {.work = box.volume() / cells_per_work,
            .columns = columns_of(sim::Ignite{box.grown(1)}, world.bounds()),
            .needs_analysis = false};
  }
  if (message.has_resend()) return {.work = message.resend().chunks_size()};
  if (!message.has_subscribe()) return {};
  const Subscription wanted = read_subscription(message, world, limits);
  return {.work = wanted.region.chunk_count() * (1 + std::ranges::count(wanted.wants, true)) / chunks_per_work};
}

int columns_per_edit(v1::Role role, const Limits& limits, const sim::Scene& scene) {
  const int cells = role == v1::ROLE_OPERATOR ? static_cast<int>(limits::cells_per_edit)
                                              : std::max(limits.cells_per_edit, Limits{}.cells_per_edit);
  const int columns = std::min(limits::columns_per_edit, cells / limits::cells_per_column);
  return scene.terrain && scene.terrain->on_demand ? columns / limits::terrain_factor : columns;
}

}  // namespace cairn::server
