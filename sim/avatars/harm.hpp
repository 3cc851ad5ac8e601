#pragma once

#include "sim/avatars/avatar.hpp"
#include "sim/avatars/footings.hpp"
#include "sim/blame/blame.hpp"

namespace cairn::sim {

/// Reports what harms one avatar, and knocks it about. Health is the game's business.
class Perils {
 public:
  Perils(const Tick& tick, const Blame& blame, WorldFootings& ground, ObjectId id, Avatar& avatar)
      : tick_(tick), blame_(blame), ground_(ground), id_(id), avatar_(avatar) {}

  /// Before its step. `velocity` is the body's there, in points a tick, and `weight` the avatar's.
  void meet(const BodyReport& body, Point velocity, double weight);
  /// After its step. `sinking` is the speed downward of what it now stands on, in points a tick.
  void suffer(const Stride& stride, Stance before, std::int64_t sinking);
  void withstand(const Explode& blast, Author author);

 private:
  void report(Event::Kind kind, Event event) const;
  void knock(Point change, Author author);
  void land(const Stride& stride, std::int64_t sinking);
  /// Returns whether any lasts.
  bool feel_cells();

  const Tick& tick_;
  const Blame& blame_;
  WorldFootings& ground_;
  ObjectId id_;
  Avatar& avatar_;
};

}  // namespace cairn::sim
