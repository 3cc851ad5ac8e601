#pragma once

#include "proto/avatars.hpp"
#include "server/audience/view.hpp"

namespace cairn::server {

/// All of a world's avatars after one tick. A client's view keeps the one that it was last told of, so it needs no
/// copy of its own, and can miss any number.
struct Crowd {
  /// Small, since every client goes through them all.
  struct Entry {
    sim::ObjectId id;
    sim::CellPos cell;
    std::size_t label;  ///< A hash of its name and team.
    proto::AvatarPose pose;
  };

  Crowd() = default;
  Crowd(std::uint64_t tick, std::span<const sim::ObjectReport> objects);

  std::uint64_t tick = 0;
  // In order of id.
  std::vector<Entry> entries;
  std::vector<sim::AvatarReport> reports;
};

/// What one client has been told of avatars.
class AvatarView {
 public:
  /// What has changed, which must then be sent. Null if nothing has, or the last is still waiting to be written.
  Frame follow(const std::shared_ptr<const Crowd>& crowd, const sim::Box& region, const Peer& client);

 private:
  void tell_of_own(const Crowd& crowd, const Peer::Standing& standing, v1::Avatars& update);
  void tell_of_others(const Crowd& crowd, const sim::Box& region, sim::ObjectId own, v1::Avatars& update) const;

  std::shared_ptr<const Crowd> seen_ = std::make_shared<Crowd>();
  sim::Box region_ = nowhere;
  sim::AvatarReport own_;
  std::uint64_t input_ = 0;
  std::weak_ptr<const std::string> last_frame_;
};

}  // namespace cairn::server
