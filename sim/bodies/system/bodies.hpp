#pragma once

#include "sim/bodies/cells/setting.hpp"
#include "sim/bodies/contact/smashing.hpp"
#include "sim/scene.hpp"
#include "sim/structure/graph/impacts.hpp"
#include "sim/tick/object_system.hpp"

namespace cairn::sim::rigid {

/// A weight that stands on a body, at a point of the world.
struct Rider {
  Vec point;
  double weight = 0;
};
using Riders = std::multimap<ObjectId, Rider>;

/// Moves a world's bodies, and returns those that come to rest to the cells.
class Bodies final : public ObjectSystem<Body> {
 public:
  Bodies(ObjectTable& objects, const Scene& scene, const PowerFields& power, Setting& setting, const Riders& riders)
      : ObjectSystem(objects),
        protection_{!scene.collapse, power, scene.players.protected_regions},
        setting_(setting),
        riders_(riders) {}

  /// Of the latest blows.
  [[nodiscard]] const Impacts& impacts() const { return impacts_; }

  void step(const Tick& tick) override;
  [[nodiscard]] bool at_rest() const override { return impacts_.empty() && ObjectSystem::at_rest(); }
  void save(StateWriter& writer) const override;
  void restore(StateReader& reader, const World& world) override;
  [[nodiscard]] std::uint64_t hash(std::uint64_t so_far, Workers&) const override;

 private:
  /// Takes in what the other systems did. Returns whether any body is to be moved.
  bool read_cells(const Tick& tick);

  Protection protection_;
  Setting& setting_;
  const Riders& riders_;
  Impacts impacts_;
};

/// Takes away the bodies that have gone out through an open side.
class Leaving final : public DrivenSystem {
 public:
  void step(const Tick& tick) override;
};

}  // namespace cairn::sim::rigid
