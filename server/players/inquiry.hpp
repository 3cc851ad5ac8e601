#pragma once

#include "server/players/history_reader.hpp"
#include "server/players/roster.hpp"

namespace cairn::server {

/// Finds out who changed the cells in a box, from a tick on.
class Inquiry {
 public:
  Inquiry(const sim::Box& box, std::uint64_t since) : box_(box), since_(since) {}

  /// Call in each tick, until it has the answer. Throws proto::Malformed.
  std::optional<v1::History> work(const formats::History& history, const Roster& roster, const Peer& asker);

 private:
  struct Finding {
    sim::Box place;
    std::uint64_t first_tick = 0, last_tick = 0, cells = 0;
  };

  sim::Box box_;
  std::uint64_t since_;
  HistoryReader reader_;
  std::map<std::pair<sim::Author, sim::Deed::Kind>, Finding> findings_;
};

}  // namespace cairn::server
