#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "sim/structure/graph/impacts.hpp"
#include "sim/world/saved_state.hpp"
#include "sim/world/world.hpp"

namespace cairn::sim {

/// Small structures have a queue of their own, so that they never wait for a large one.
enum class Lane : std::uint8_t { small, large };

/// Blocks whose structures wait for a solve, in the order in which they came.
class SeedQueue {
 public:
  /// To the small lane, since their sizes are not known yet. One that is waiting keeps its place.
  void add(std::span<const CellPos> blocks);
  [[nodiscard]] bool empty() const { return order_.empty(); }
  [[nodiscard]] bool has_any(Lane lane) const {
    std::optional<Place> front;
    return next(lane, front).has_value();
  }
  [[nodiscard]] bool contains(CellPos block) const;
  /// The next of a lane, from its front or from a place that an earlier call left in `passed`.
  using Place = std::tuple<Lane, std::uint64_t, CellPos>;
  [[nodiscard]] std::optional<CellPos> next(Lane lane, std::optional<Place>& passed) const;

  // These take the cells from `bottom` up to `top`.
  void erase(CellPos bottom, CellPos top);
  void move_to_large_lane(CellPos bottom, CellPos top);

  void list(std::vector<CellPos>& blocks) const;
  /// In order, and each once.
  void list_chunks(std::vector<ChunkPos>& chunks) const;
  void save(StateWriter& writer) const;
  void restore(StateReader& reader, const Box& bounds);

 private:
  struct Ticket {
    Lane lane = Lane::small;
    std::uint64_t turn = 0;

    static void fields(auto& self, auto& archive) { archive(self.lane, self.turn); }
  };
  struct Seed {
    int y;
    Ticket ticket;
  };
  using Saved = std::map<CellPos, Ticket, UprightOrder>;

  static CellPos foot_of(CellPos block) { return {block.x, 0, block.z}; }
  /// Unless it is waiting.
  void enter(CellPos block, Ticket ticket);

  // A crowd adds the same blocks again and again while they wait.
  std::unordered_map<CellPos, std::vector<Seed>, PosHash> piles_;  ///< By the cell of their spot at y = 0.
  std::map<ChunkPos, std::size_t> counts_;
  std::set<Place> order_;
  std::uint64_t last_turn_ = 0;
};

}  // namespace cairn::sim
