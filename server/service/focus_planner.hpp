#pragma once

#include "server/stream/streamer.hpp"

namespace cairn::server {

/// Says where rules should run. That is everywhere within the simulation distance, unless more is moving than memory
/// holds. Then squares of the world take turns, those around players first, so that the rest can be evicted.
class FocusPlanner {
 public:
  /// In columns.
  static constexpr int square_side = 4;
  static constexpr std::uint64_t ticks_per_turn = 200;

  FocusPlanner(Source& source, const Streamer& streamer, Loader& loader, int simulation_distance);

  /// For a source that has a simulation.
  sim::Focus::Regions plan();
  [[nodiscard]] bool is_rationing() const { return is_rationing_; }

 private:
  struct Turn {
    bool is_running = false;
    std::uint64_t since = 0;  ///< When it began or ended; 0 if it has had none.
  };
  /// The columns that have work, by their square.
  using Squares = std::map<sim::ColumnPos, std::vector<sim::ColumnPos>>;

  [[nodiscard]] std::vector<sim::CellPos> players_middles() const;
  [[nodiscard]] sim::Focus::Regions within_distance() const;
  [[nodiscard]] std::vector<sim::ColumnPos> by_claim(const Squares& squares) const;
  /// Adds the columns with their neighbours to `held`, and returns the memory that this adds.
  std::size_t hold(std::span<const sim::ColumnPos> columns, std::set<sim::ColumnPos>& held) const;
  sim::Focus::Regions ration(const Squares& squares, const sim::Focus::Regions& otherwise);

  Source& source_;
  const Streamer& streamer_;
  Loader& loader_;
  int distance_;
  bool is_rationing_;
  std::map<sim::ColumnPos, Turn> turns_;
};

}  // namespace cairn::server
