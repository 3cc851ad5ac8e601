#pragma once

#include "formats/world/history.hpp"

namespace cairn::server {

/// Goes through a history that is still growing, a few milliseconds' worth in each tick.
class HistoryReader {
 public:
  /// Calls `visit(entry)` in order, for the entries of blocks of which `is_wanted(block)`, and for the latest. Returns
  /// whether it has caught up. Throws proto::Malformed.
  bool advance(const formats::History& history, const auto& is_wanted, const auto& visit) {
    constexpr std::uint64_t blocks_per_tick = 16;
    // It must outrun whoever is adding to the history.
    std::uint64_t blocks_left =
        blocks_per_tick + history.end() - std::exchange(last_end_, history.end()).value_or(history.end());
    if (block_ < history.first()) block_ = history.first(), read_ = 0;
    const auto read = [&](std::span<const formats::History::Entry> entries) {
      for (; read_ < entries.size(); ++read_) visit(entries[read_]);
    };
    for (; block_ < history.end(); ++block_, read_ = 0) {
      if (!is_wanted(history.block(block_))) continue;
      if (blocks_left-- == 0) return false;
      read(formats::History::open(history.block(block_)));
    }
    read(history.latest());
    return true;
  }

 private:
  std::uint64_t block_ = 0;
  std::size_t read_ = 0;  ///< Of that block's entries.
  std::optional<std::uint64_t> last_end_{};
};

}  // namespace cairn::server
