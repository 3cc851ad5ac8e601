#pragma once

#include "client/load/actor.hpp"
#include "client/load/session.hpp"

namespace cairn::client {

/// Plays one of a session's players, over and over, in a world that need not be the same. The first to play each
/// does so where and when the player did. Further copies are moved to seeded places, and start a little later.
class ReplayBot final : public Actor {
 public:
  ReplayBot(const Session& session, std::size_t index, const v1::Welcome& welcome, std::uint64_t seed, double speed);

  [[nodiscard]] double due() const override { return delay_ + (lap_start_ + script_[step_].seconds) / speed_; }
  v1::ClientMessage next() override;
  void hear_reply(const v1::ServerMessage& reply) override;

 private:
  /// Moves a recorded request to its place in this world, and gives it the materials and objects that are there. It
  /// goes by the types and names of fields, so a new kind of request needs nothing here.
  void adapt(google::protobuf::Message& message);
  std::uint32_t own_object(std::uint32_t recorded);
  /// How far to move what happens at this place. Past one side of the world, it comes in at the other.
  [[nodiscard]] sim::CellPos shift_at(sim::CellPos place) const;
  void move(v1::Position* position, sim::CellPos shift) const;
  void move(v1::Position* position) const;
  void move(v1::Box* box) const;
  void move(v1::SetCells* cells) const;
  [[nodiscard]] std::uint32_t translate(std::uint32_t material) const;

  const Session& session_;
  const Session::Script& script_;
  const v1::Welcome& welcome_;
  sim::Box world_;
  sim::CellPos offset_;
  double speed_, delay_ = 0, lap_start_ = 0;
  std::size_t step_ = 0;
  /// A recorded id stands for the object that had last been spawned when it was first used.
  std::map<std::uint32_t, std::uint32_t> objects_;
  std::uint32_t unclaimed_object_ = 0;
};

}  // namespace cairn::client
