#pragma once

#include <vector>

#include "core/masks.hpp"

namespace cairn::server {

/// A list of boxes, of which every client asks which reach its region. They lie so that the test is vectorised.
class Places {
 public:
  static constexpr int per_word = 32;

  void add(const sim::Box& box);
  [[nodiscard]] std::size_t words() const { return blocks_.size(); }
  /// A bit for each box from `word * per_word` on.
  [[nodiscard]] std::uint32_t overlapping(const sim::Box& region, std::size_t word) const;

  /// Calls `visit(index)`, in order.
  template <class Visit>
  void for_each_overlapping(const sim::Box& region, Visit visit) const {
    for (std::size_t word = 0; word < words(); ++word)
      sim::for_each_bit(overlapping(region, word), [&](int bit) { visit(word * per_word + bit); });
  }

 private:
  struct Block {
    using Column = std::array<std::int32_t, per_word>;

    Column low_x, low_y, low_z, high_x, high_y, high_z;
    std::uint32_t used;  ///< By a box that is not empty.
  };

  std::vector<Block> blocks_;
  std::size_t size_ = 0;
};

}  // namespace cairn::server
