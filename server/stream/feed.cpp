#include "server/stream/feed.hpp"

#include <set>

#include "proto/chunk_codec.hpp"
#include "proto/geometry.hpp"
#include "sim/structure/figures.hpp"

namespace cairn::server {

const sim::Chunk& Feed::source_of(sim::ChunkPos pos, std::optional<sim::Chunk>& scratch) const {
  if (channel_ == v1::CHANNEL_CELLS) return source_.world().chunk(pos);
  sim::Chunk& made = scratch.emplace();
  if (channel_ == v1::CHANNEL_STRESS) {
    if (source_.simulation() != nullptr) sim::map_utilisation(source_.simulation()->structure(), pos, made);
    return made;
  }
  const sim::Chunk& cells = source_.world().chunk(pos);
  const sim::PlanePair pair = channel_ == v1::CHANNEL_HEAT ? sim::heat_planes : sim::quantity_planes;
  for (int y = 0; y < sim::chunk_edge; ++y) {
    for (std::size_t i = 0; i < pair.size(); ++i) made.copy_layer(sim::planes[i], y, cells, pair[i]);
  }
  return made;
}

std::string Feed::refresh(sim::ChunkPos pos, sim::LayerMask layers, Entry& entry, std::uint64_t& checksum) const {
  std::optional<sim::Chunk> scratch;
  const sim::Chunk& source = source_of(pos, scratch);
  std::string delta = proto::encode_delta(entry.shadow, source, layers);
  if (delta.empty()) return delta;
  for (const sim::Plane plane : sim::planes) {
    sim::for_each_bit(layers, [&](int y) { entry.shadow.copy_layer(plane, y, source, plane); });
  }
  // Of the source, so that clients would notice a shadow that had drifted.
  checksum = source.checksum();
  return delta;
}

void Feed::describe(sim::ChunkPos pos, std::string data, std::uint64_t checksum, v1::ChunkData* to) const {
  proto::write(pos, to->mutable_chunk());
  to->set_channel(channel_);
  to->set_data(std::move(data));
  to->set_checksum(checksum);
}

void Feed::prepare(std::span<const sim::ChunkPos> chunks) {
  if (source_.world().cache() == nullptr && channel_ != v1::CHANNEL_STRESS) return;
  std::set<sim::ColumnPos> distinct;
  for (const sim::ChunkPos chunk : chunks) distinct.insert(chunk.column());
  const std::vector<sim::ColumnPos> columns(distinct.begin(), distinct.end());
  source_.world().preload(columns, source_.workers());
  if (channel_ == v1::CHANNEL_STRESS && source_.simulation() != nullptr && !columns.empty())
    source_.simulation()->examine(columns);
}

std::vector<Feed::Change> Feed::advance(const std::vector<sim::ChunkLayers>& changed) {
  if (channel_ == v1::CHANNEL_STRESS) {
    std::vector<sim::ChunkPos> watched;
    for (const sim::ChunkLayers& change : changed) {
      if (entries_.contains(change.chunk)) watched.push_back(change.chunk);
    }
    prepare(watched);
  }
  constexpr std::size_t chunks_per_task = 8;
  return source_.workers().gather<Change>(
      changed, chunks_per_task, [&](const sim::ChunkLayers& change, std::vector<Change>& changes) {
        const auto found = entries_.find(change.chunk);
        if (found == entries_.end()) return changes.push_back({change.chunk});
        std::uint64_t checksum = 0;
        std::string delta = refresh(change.chunk, change.layers, found->second, checksum);
        if (delta.empty()) return;
        found->second.snapshot.reset();
        v1::ServerMessage message;
        describe(change.chunk, std::move(delta), checksum, message.mutable_delta());
        changes.push_back({change.chunk, make_frame(message)});
      });
}

void Feed::unwatch(sim::ChunkPos pos) {
  if (--entries_.at(pos).watchers == 0) entries_.erase(pos);
}

bool Feed::has_snapshot(sim::ChunkPos pos) const {
  const auto found = entries_.find(pos);
  return found != entries_.end() && found->second.snapshot != nullptr;
}

void Feed::encode_snapshots(const std::vector<sim::ChunkPos>& chunks) {
  prepare(chunks);
  source_.workers().for_each(chunks.size(), [&](std::size_t i) {
    Entry& entry = entries_.at(chunks[i]);
    v1::ServerMessage message;
    if (entry.shadow.is_blank()) {
      std::uint64_t checksum = 0;
      std::string data = refresh(chunks[i], sim::all_layers, entry, checksum);
      describe(chunks[i], std::move(data), checksum, message.mutable_snapshot());
    } else {
      describe(chunks[i], proto::encode_snapshot(entry.shadow), entry.shadow.checksum(), message.mutable_snapshot());
    }
    entry.snapshot = make_frame(message);
    entry.checksum = message.snapshot().checksum();
  });
}

}  // namespace cairn::server
