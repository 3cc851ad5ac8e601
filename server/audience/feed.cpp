#include "server/audience/feed.hpp"

#include "proto/chunk_codec.hpp"
#include "proto/geometry.hpp"

namespace cairn::server {

Frame chunk_frame(v1::Channel channel, sim::ChunkPos pos, bool is_whole, std::string data, std::uint64_t checksum) {
  v1::ServerMessage message;
  v1::ChunkData* to = is_whole ? message.mutable_snapshot() : message.mutable_delta();
  proto::write(pos, to->mutable_chunk());
  to->set_channel(channel);
  to->set_data(std::move(data));
  to->set_checksum(checksum);
  return make_frame(message);
}

Feed::Snapshot snapshot_of(v1::Channel channel, sim::ChunkPos pos, const sim::Chunk& cells) {
  const std::uint64_t checksum = cells.checksum();
  return {chunk_frame(channel, pos, true, proto::encode_snapshot(cells), checksum), checksum};
}

}  // namespace cairn::server
