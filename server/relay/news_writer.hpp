#pragma once

#include <map>

#include "server/audience/audience.hpp"
#include "server/nats/steering.hpp"
#include "server/nats/subjects.hpp"

namespace cairn::server {

void write_shape(const BodyFeed::Entry& body, wire::Shape* to);

/// Writes the bulletins of objects and events, each as what has changed since the last.
class NewsWriter {
 public:
  /// Nothing, if there is nothing to tell.
  std::optional<wire::News> write_news(const TickNews& news);
  std::optional<wire::Crowd> write_crowd(const Crowd& crowd, const std::map<sim::ObjectId, Steering>& pilots);

  /// Of the last of each that was written.
  [[nodiscard]] std::uint64_t news_number() const { return news_number_; }
  [[nodiscard]] std::uint64_t crowd_number() const { return crowd_number_; }

  /// A gateway has missed one, so the next must be whole.
  bool wants_whole_news = false, wants_whole_crowd = false;

 private:
  std::uint64_t news_number_ = 0, crowd_number_ = 0, bodies_version_ = 0;
  std::vector<sim::ObjectId> bodies_;
  std::vector<sim::OozeReport> oozes_;
  std::vector<SteeredAvatar> avatars_;  ///< In order of id.
};

}  // namespace cairn::server
