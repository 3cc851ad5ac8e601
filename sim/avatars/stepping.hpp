#pragma once

#include "sim/avatars/harm.hpp"
#include "sim/bodies/shape/body.hpp"

namespace cairn::sim {

/// Takes the avatars of one tick through their steps, one after another.
class Stepping {
 public:
  Stepping(const Tick& tick, const Gait& gait, double weight, Blame& blame);

  /// Whether something near it moves that no change of cells tells of.
  [[nodiscard]] bool disturbs(const Avatar& avatar) const;
  /// Returns the cells on which its rest depends, if the step changed nothing.
  std::optional<Box> step(ObjectId id, Avatar& avatar);

 private:
  struct NearBody {
    Box place, blocks;  ///< With where it may go in a tick, and without.
    ObjectId id;
    ObjectRow<rigid::Body>* row;
  };

  struct Other {
    std::int64_t first_x;  ///< Before any step.
    Point position;
    const Avatar* avatar;
  };

  /// In order of id.
  [[nodiscard]] std::vector<NearBody> bodies_near(const Box& cells) const;
  [[nodiscard]] Point carry_of(const Avatar& avatar) const;
  Point current_at(const Walker& walker);
  void find_neighbours(const Avatar& avatar, const Cuboid& range);
  /// Its support, if that is a block. None if the block has so much under it that the weight is lost in that.
  Support block_under(const Walker& walker);
  void find_support(Avatar& avatar, bool has_walked);

  const Tick& tick_;
  const Gait& gait_;
  double weight_;
  Blame& blame_;
  WorldFootings ground_;
  ColumnMap<std::vector<NearBody>> bodies_;
  std::vector<Other> by_x_;
  // Of the avatar in hand.
  std::vector<Cuboid> blocks_, neighbours_;
  std::vector<ObjectId> owners_;  ///< Of those blocks.
};

}  // namespace cairn::sim
