#pragma once

#include <map>
#include <set>

#include "server/audience/audience.hpp"
#include "server/gateway/mirror_feed.hpp"
#include "server/nats/steering.hpp"

namespace cairn::server {

/// A gateway's copy of the world's oozes, bodies and avatars. Its methods throw proto::Malformed.
///
/// Each bulletin adds to the one before. After a gap those are of no use, until the world has sent a whole one.
class NewsReader {
 public:
  NewsReader(Asking& asking, LinkMetrics& metrics) : asking_(asking), metrics_(metrics) {}

  /// The events of a pass that was skipped are dropped.
  void hear(const wire::News& news, bool is_current);
  /// Returns false if it was of no use.
  bool hear(const wire::Crowd& crowd);
  /// Call once the bulletins up to this pass have been heard. It asks for what is missing.
  void hear(const wire::Pass& pass, const Audience& audience);

  /// With the events since the last call. While bodies may be wrong, no client is told that it is up to date.
  TickNews take_news(const v1::Tick& common);
  [[nodiscard]] bool knows_avatars() const { return crowd_.is_sound; }
  [[nodiscard]] const std::map<sim::ObjectId, SteeredAvatar>& avatars() const { return avatars_; }
  [[nodiscard]] std::shared_ptr<const Crowd> make_crowd(std::uint64_t tick) const;

 private:
  struct Series {
    bool is_sound = false;
    std::uint64_t number = 0, asked_in = 0;
  };

  /// Whether a bulletin can be used.
  bool continues(Series& series, std::uint64_t number, bool is_whole);
  /// Whether a whole one must be asked for.
  bool needs_whole(Series& series, std::uint64_t last_number, const wire::Pass& pass);
  void take(const wire::Shape& shape);
  void ask_for_shapes(const Audience& audience);

  Asking& asking_;
  LinkMetrics& metrics_;
  Series news_, crowd_;
  std::vector<sim::Event> events_;
  std::vector<sim::OozeReport> oozes_;
  BodyFeed bodies_;
  std::set<std::pair<sim::ObjectId, std::uint64_t>> asked_shapes_;  ///< With `shaped_in`.
  std::map<sim::ObjectId, SteeredAvatar> avatars_;
};

}  // namespace cairn::server
