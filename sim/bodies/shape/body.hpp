#pragma once

#include "sim/bodies/shape/shape.hpp"
#include "sim/objects/object_table.hpp"

namespace cairn::sim::rigid {

/// A cell that a body has taken, or would have.
struct StandIn {
  /// In place of a block. The second is for a cell that something else holds.
  static constexpr std::int32_t filler = -1, wanted = -2;

  CellPos cell;
  std::int32_t block = filler;

  static void fields(auto& self, auto& archive) { archive(self.cell, self.block); }
};

/// What a body in liquid has in the cells. See cells/stand_ins.cpp.
struct Imprint {
  bool is_put = false;  ///< It may be so and have no cells, since grains have no stand-ins.
  std::vector<StandIn> cells{};
  Frame frame{};  ///< The body's, when they were chosen.
  /// How much further than usual it may move before they follow.
  double slack = 0;
  std::uint8_t ways = 0;  ///< A bit for each of y, x and z: whether they last went up that axis.

  static void fields(auto& self, auto& archive) { archive(self.is_put, self.cells, self.frame, self.slack, self.ways); }
};

/// Where a body is and how it moves, in cells and seconds.
struct Motion {
  Vec position{0};  ///< Of its centre of mass.
  Quat rotation{1, 0, 0, 0};
  Vec velocity{0}, spin{0};

  [[nodiscard]] Vec velocity_at(const Vec& point) const { return velocity + glm::cross(spin, point - position); }
  static void fields(auto& self, auto& archive) {
    for (auto* part : {&self.position, &self.velocity, &self.spin}) archive(part->x, part->y, part->z);
    archive(self.rotation.x, self.rotation.y, self.rotation.z, self.rotation.w);
  }
};

/// What moves a body besides its contacts, over one tick. Drags are the share of a speed that is lost in a second.
struct Forces {
  Vec acceleration{0}, turning{0};
  Vec current{0}, drag{0};
  double spin_drag = 0;
  double heaviness = 1;  ///< Its mass with all that moves along, over its own.
};

/// A block that has broken off a body, as it was and where it was.
struct Debris {
  Vec point;
  Cell block;
};

/// How near a body is to rest.
struct Calm {
  Frame since{};  ///< It has hardly moved from here for `ticks`.
  int ticks = 0;
  int age = 0;  ///< The ticks since it was last set moving from outside.
  /// It is not moved for as long as the cells around it have this hash. Unlike an object's sleep, that is state.
  bool is_resting = false;
  std::int64_t surroundings = 0;

  static void fields(auto& self, auto& archive) {
    archive(self.since, self.ticks, self.age, self.is_resting, self.surroundings);
  }
};

struct Body : Motion {
  static constexpr std::string_view name = "body";
  static constexpr std::size_t most = 2048;

  std::shared_ptr<Shape> shape{};
  Imprint imprint{};
  Calm calm{};
  double highest = 0;  ///< That its centre has been.
  bool has_landed = false;
  bool was_thrown = false;  ///< Or cut loose: by an edit, and not by a collapse.

  Body() = default;
  /// Of blocks that `from` takes to the world, moving as part of `whole`.
  Body(Piece blocks, const Frame& from, const Motion& whole, const Materials& materials);
  /// Of some of its own blocks, in the frame of its shape.
  [[nodiscard]] Body piece(Piece blocks, const Materials& materials) const;

  /// From its shape to the world.
  [[nodiscard]] Frame frame() const;
  /// The same, but moved to lie along the world's cells if that takes no corner further than `tolerance` round.
  [[nodiscard]] Frame squared_frame(double tolerance) const;
  [[nodiscard]] Box box(double margin = 0) const { return frame().box_of(shape->box(), margin); }
  [[nodiscard]] std::size_t size() const { return shape->blocks.size(); }
  /// In the world's axes.
  [[nodiscard]] Mat inverse_inertia() const;
  /// That of its fastest point, at most.
  [[nodiscard]] double top_speed() const { return glm::length(velocity) + glm::length(spin) * shape->radius; }
  void limit_speed();
  void push(const Vec& impulse, const Vec& moment);
  /// By block: whether a cell stands in for it.
  [[nodiscard]] std::vector<bool> stood_in_for() const;

  // For the object table.

  static void fields(const Body& self, StateWriter& writer);
  static void fields(Body& self, StateReader& reader);
  /// Throws std::invalid_argument if the blocks that were loaded make no shape.
  void rebuild(const World& world);
  [[nodiscard]] bool fits(const World& world) const;
  [[nodiscard]] std::uint64_t hash(std::uint64_t so_far) const;
  [[nodiscard]] BodyReport report(ObjectId id) const;
  void count_matter(Holdings& held) const;

 private:
  static void other_fields(auto& self, auto& archive) {
    Motion::fields(self, archive);
    archive(self.imprint, self.calm, self.highest, self.has_landed, self.was_thrown);
  }

  /// So many blocks that follow one another along x and are alike.
  struct SavedRow {
    std::int64_t first = 0;
    std::uint8_t more = 0;

    static void fields(auto& self, auto& archive) { archive(self.first, self.more); }
  };
  std::vector<SavedRow> loaded_;
};

using Rows = ObjectRows<Body>;

}  // namespace cairn::sim::rigid
