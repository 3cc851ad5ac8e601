#pragma once

#include <map>
#include <mutex>

#include "proto/avatars.hpp"
#include "server/audience/view.hpp"

namespace cairn::server {

/// All of a world's avatars after one tick. A client's view keeps the one that it was last told of, so it needs no
/// copy of its own, and can miss any number.
struct Crowd {
  struct Entry {
    sim::ObjectId id;
    sim::CellPos cell;
    std::size_t label;  ///< A hash of its name and team.
    proto::AvatarPose pose;
  };

  Crowd(std::uint64_t tick, std::span<const sim::ObjectReport> objects);

  std::uint64_t tick = 0;
  // In order of id.
  std::vector<Entry> entries;
  std::vector<sim::AvatarReport> reports;
};

/// How a crowd differs from an earlier one. Each move is encoded once, for all who were last told of that.
struct CrowdChange {
  /// What a client that sees both places is to be sent.
  struct Step {
    sim::ObjectId id;
    std::uint32_t report;   ///< In the later crowd, if it is there.
    sim::CellPos from, to;  ///< `absent`, if it was or is not there.
    std::uint32_t move;     ///< Where that starts in `moves`.
    std::uint8_t move_bytes;
    bool is_renamed;
  };
  static constexpr sim::CellPos absent{INT32_MIN, INT32_MIN, INT32_MIN};
  /// `moves` has so many bytes to spare, so that each can be copied without regard to its length.
  static constexpr std::size_t longest_move = 40;

  CrowdChange(const Crowd& before, const Crowd& now);

  std::vector<Step> steps;  ///< In order of id.
  std::string moves;
};

/// A crowd, and how it differs from each that a client has. Views may use it in parallel.
class CrowdNews {
 public:
  explicit CrowdNews(std::shared_ptr<const Crowd> crowd) : crowd(std::move(crowd)) {}

  /// Null is a crowd of none.
  const CrowdChange& since(const std::shared_ptr<const Crowd>& before);

  const std::shared_ptr<const Crowd> crowd;

 private:
  std::mutex mutex_;
  std::map<std::shared_ptr<const Crowd>, CrowdChange> changes_;
};

/// What one client has been told of avatars.
class AvatarView {
 public:
  /// What has changed, which must then be sent. Null if nothing has, or the last is still waiting to be written.
  Frame follow(CrowdNews& news, const sim::Box& region, const Peer& client);

 private:
  void tell_of_own(const Crowd& crowd, const Peer::Standing& standing, v1::Avatars& update);
  void tell_of_others(CrowdNews& news, const sim::Box& region, sim::ObjectId own, v1::Avatars& update) const;

  std::shared_ptr<const Crowd> seen_;
  sim::Box region_ = nowhere;
  sim::AvatarReport own_;
  std::uint64_t input_ = 0;
  std::weak_ptr<const std::string> last_frame_;
};

}  // namespace cairn::server
