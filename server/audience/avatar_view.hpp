#pragma once

#include <map>
#include <mutex>

#include "proto/avatars.hpp"
#include "server/audience/places.hpp"
#include "server/audience/snippets.hpp"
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
  struct Step {
    sim::ObjectId id;
    std::uint32_t report;  ///< In the later crowd, if it is there.
  };

  CrowdChange(const Crowd& before, const Crowd& now);

  /// The bit of an avatar's step, if that is in this word of the places.
  [[nodiscard]] std::uint32_t bit_of(sim::ObjectId id, std::size_t word) const;

  // For each avatar of either crowd, in order of id.
  std::vector<Step> steps;
  Places from, to;  ///< Empty, if it was or is not there.
  Snippets moves;
  std::vector<std::uint32_t> renamed;  ///< A bit for each.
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
