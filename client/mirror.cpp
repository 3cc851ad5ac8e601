#include "client/mirror.hpp"

#include "proto/chunk_codec.hpp"
#include "proto/geometry.hpp"

namespace cairn::client {

void Mirror::apply(const v1::ServerMessage& message, const Decoder& decoder) {
  if (message.has_unload() && message.unload().channel() == channel_) {
    for (const v1::Position& pos : message.unload().chunks()) {
      chunks_.erase(proto::read_chunk(pos));
      checksums_.erase(proto::read_chunk(pos));
      wrong_.erase(proto::read_chunk(pos));
    }
  }
  if (!message.has_snapshot() && !message.has_delta()) return;
  const v1::ChunkData& update = message.has_snapshot() ? message.snapshot() : message.delta();
  if (update.channel() != channel_) return;
  const sim::ChunkPos pos = proto::read_chunk(update.chunk());
  std::uint64_t& checksum = checksums_[pos];
  if (message.has_snapshot()) {
    chunks_.erase(pos);
    checksum = 0;
  }
  sim::Chunk& chunk = chunks_[pos];
  if (decoder) {
    decoder(update.data(), checksum, chunk);
  } else {
    proto::apply_delta(update.data(), chunk);
  }
  checksum = chunk.checksum();
  if (checksum == update.checksum()) {
    wrong_.erase(pos);
  } else {
    wrong_.insert(pos);
    ++mismatches_;
  }
}

void Mirror::list_known(v1::Subscribe* to) const {
  for (const auto& [pos, checksum] : checksums_) {
    v1::KnownChunk* known = to->add_known();
    proto::write(pos, known->mutable_chunk());
    known->set_channel(channel_);
    known->set_checksum(checksum);
  }
}

const sim::Chunk& Mirror::chunk(sim::ChunkPos pos) const {
  const auto found = chunks_.find(pos);
  return found != chunks_.end() ? found->second : sim::Chunk::blank();
}

sim::Cell Mirror::at(sim::CellPos pos) const {
  sim::Cell cell = chunk(sim::chunk_of(pos)).at(sim::spot_of(pos.x, pos.z), sim::within_chunk(pos.y));
  cell.level = cell.level_or_state();
  return cell;
}

}  // namespace cairn::client
