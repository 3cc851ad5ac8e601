#pragma once

#include "sim/avatars/avatar.hpp"
#include "sim/blame/blame.hpp"
#include "sim/bodies/system/bodies.hpp"

namespace cairn::sim {

/// Moves a world's avatars, in order of id, and says what they weigh on.
class Avatars final : public ObjectSystem<Avatar> {
 public:
  /// Of the players who have left, so many are remembered.
  static constexpr std::size_t most_absent = 65536;

  Avatars(ObjectTable& objects, const Scene& scene, Blame& blame);

  [[nodiscard]] const Burdens& burdens() const { return burdens_; }
  [[nodiscard]] const rigid::Riders& riders() const { return riders_; }

  /// Before an edit, moves the avatars that it would bury.
  void make_way_for(const Tick& tick, const Edit& edit, Author author);
  /// Does what an edit means for avatars. Returns the one that it spawned, or 0.
  ObjectId apply(const Tick& tick, const Edit& edit, Author author);
  /// Takes in an avatar of the world before a reset.
  void readmit(const Tick& tick, ObjectId id, Avatar avatar);

  void start(const Tick&) override { weigh(); }
  void step(const Tick& tick) override;
  void save(StateWriter& writer) const override;
  void restore(StateReader& reader, const World& world) override;
  [[nodiscard]] std::uint64_t hash(std::uint64_t so_far, Workers&) const override;

 private:
  struct Absent {
    Walker walker;
    std::uint64_t since = 0;

    static void fields(auto& self, auto& archive) { archive(self.walker, self.since); }
  };

  ObjectId spawn(const Tick& tick, const SpawnAvatar& edit);
  void remove(const Tick& tick, const RemoveAvatar& edit);
  [[nodiscard]] Point spawn_point(const Tick& tick, ObjectId id) const;
  void weigh();

  AvatarRules rules_;
  Gait gait_;
  Blame& blame_;
  std::map<Author, Absent> absent_;
  Burdens burdens_;
  rigid::Riders riders_;
  bool is_weighed_ = true;
};

}  // namespace cairn::sim
