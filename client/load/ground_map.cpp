#include "client/load/ground_map.hpp"

#include "proto/chunk_codec.hpp"
#include "proto/geometry.hpp"

namespace cairn::client {
namespace {

constexpr std::chrono::seconds shelf_life{3};
constexpr std::size_t most_pages = 1 << 16;

}  // namespace

void GroundMap::hear(const v1::ServerMessage& message, const Mirror* mirror) {
  if (!message.has_snapshot() && !(message.has_delta() && mirror != nullptr)) return;
  const v1::ChunkData& update = message.has_snapshot() ? message.snapshot() : message.delta();
  if (update.channel() != v1::CHANNEL_CELLS) return;
  const sim::ChunkPos pos = proto::read_chunk(update.chunk());
  if (!claim(pos)) return;

  sim::Chunk decoded;
  if (mirror == nullptr) proto::apply_delta(update.data(), decoded);
  const sim::Chunk& cells = mirror != nullptr ? mirror->chunk(pos) : decoded;
  Solids solids{};
  for (int y = 0; y < sim::chunk_edge; ++y) {
    const std::uint8_t* layer = cells.layer(sim::material_plane, y);
    for (int spot = 0; spot < sim::layer_cells; ++spot) solids[spot] |= sim::is_solid(layer[spot]) ? sim::bit(y) : 0;
  }
  const std::scoped_lock lock(mutex_);
  pages_[pos].solids = solids;
}

bool GroundMap::claim(sim::ChunkPos pos) {
  const Clock::time_point now = Clock::now();
  const std::scoped_lock lock(mutex_);
  if (pages_.size() >= most_pages) pages_.clear();
  Page& page = pages_[pos];
  if (now < page.stale_at) return false;
  page.stale_at = now + shelf_life;
  return true;
}

sim::CellPos GroundMap::ground_under(sim::CellPos pos, int floor) const {
  const std::scoped_lock lock(mutex_);
  for (; pos.y > floor; pos.y -= sim::within_chunk(pos.y) + 1) {
    const auto page = pages_.find(sim::chunk_of(pos));
    if (page == pages_.end()) continue;
    const sim::LayerMask below = page->second.solids[sim::spot_of(pos.x, pos.z)]
                                 << (sim::chunk_last - sim::within_chunk(pos.y));
    if (below != 0) return {pos.x, pos.y - std::countl_zero(below), pos.z};
  }
  return {pos.x, floor, pos.z};
}

}  // namespace cairn::client
