#include "client/load/delta_cache.hpp"

#include "proto/chunk_codec.hpp"

namespace cairn::client {

void DeltaCache::apply(std::string_view data, std::uint64_t checksum, sim::Chunk& chunk) {
  constexpr std::size_t most_cells = 1 << 19;
  if (!proto::is_compact(data)) {
    proto::apply_delta(data, chunk);
    return;
  }
  if (cells_ > most_cells) *this = {};
  Entry& entry = by_checksum_[checksum];
  if (entry.data != data) {
    entry = {std::string(data), proto::decode_compact_delta(data, chunk)};
    cells_ += entry.changes.size() + sizeof entry;
  }
  proto::apply_changes(entry.changes, chunk);
}

}  // namespace cairn::client
