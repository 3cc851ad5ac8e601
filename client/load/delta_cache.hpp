#pragma once

#include <map>

#include "proto/compact_delta.hpp"

namespace cairn::client {

/// Players who watch one chunk are sent the same deltas. To decode each only once leaves the cores to the server.
class DeltaCache {
 public:
  /// A Mirror's decoder.
  void apply(std::string_view data, std::uint64_t checksum, sim::Chunk& chunk);

 private:
  struct Entry {
    std::string data;
    std::vector<proto::CellChange> changes;
  };

  std::map<std::uint64_t, Entry> by_checksum_;  ///< Of the chunk that each was decoded against.
  std::size_t cells_ = 0;
};

}  // namespace cairn::client
