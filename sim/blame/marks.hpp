#pragma once

#include <unordered_map>

#include "core/objects.hpp"
#include "sim/world/saved_state.hpp"

namespace cairn::sim {

/// Who last did something of one kind, for each brick of 4 x 4 x 4 cells. A mark fades after a time.
class Marks {
 public:
  static constexpr std::size_t most = 1 << 18;

  struct Mark {
    Author author = 0;
    std::uint64_t until = 0;  ///< The tick at which it fades. Of two marks, the one that lasts longer counts.

    static void fields(auto& self, auto& archive) { archive(self.author, self.until); }
    /// Nobody, if both have faded.
    [[nodiscard]] Mark or_later(Mark other) const {
      return std::pair(other.until, other.author) > std::pair(until, author) ? other : *this;
    }
  };

  static constexpr CellPos brick_of(CellPos pos) { return {pos.x >> 2, pos.y >> 2, pos.z >> 2}; }

  /// Call before each tick.
  void set_time(std::uint64_t tick);
  void put(CellPos brick, Mark mark);
  void erase(Author author);
  [[nodiscard]] Mark at(CellPos brick) const;
  /// The latest in the bricks that hold these cells.
  [[nodiscard]] Mark within(const Box& cells) const;
  [[nodiscard]] bool empty() const { return last_fades_ <= now_; }

  void save(StateWriter& writer) const;
  void restore(StateReader& reader);

 private:
  std::unordered_map<CellPos, Mark, PosHash> marks_;
  std::uint64_t now_ = 0, last_fades_ = 0;
};

}  // namespace cairn::sim
