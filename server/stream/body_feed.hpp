#pragma once

#include "proto/bodies.hpp"
#include "server/stream/view.hpp"

namespace cairn::server {

/// The world's bodies, each encoded once for all who watch it.
class BodyFeed {
 public:
  struct Entry {
    sim::BodyReport report;
    std::string pose{};  ///< A v1::Tick that has nothing else. Joined to another, it adds the body to that.
    /// Values of `version` when it last moved, and when it got its shape.
    std::uint64_t moved_in = 0, shaped_in = 0;
    std::vector<Frame> parts{};  ///< Empty until someone needs them.
  };

  void advance(const std::vector<sim::ObjectReport>& objects);
  /// Encodes the shapes that reach into these regions, as far as a tick's budget goes.
  void encode(std::span<const sim::Box> regions, sim::Workers& workers);

  /// In order of id.
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// Of each of those. They are apart, since every client goes through them all.
  [[nodiscard]] const std::vector<sim::Box>& places() const { return places_; }
  /// Rises whenever any body has changed.
  [[nodiscard]] std::uint64_t version() const { return version_; }

 private:
  std::vector<Entry> entries_;
  std::vector<sim::Box> places_;
  std::uint64_t version_ = 0;
};

/// What one client has of them. Views may be brought up to date in parallel.
class BodyView {
 public:
  /// Adds the parts of shapes that fit to the parcel, what has gone or is pending to the tick, and to `poses` what
  /// is to be joined to that, which must then be sent.
  void follow(const BodyFeed& feed, const sim::Box& region, Parcel& parcel, v1::Tick& tick, std::string& poses);

 private:
  struct Known {
    sim::ObjectId id = 0;
    std::uint64_t moved_in = 0, shaped_in = 0;
    std::size_t parts = 0;  ///< That it has been sent.
  };

  std::vector<Known> known_;  ///< In order of id.
  /// The client has all that the feed had at this version, for this region.
  std::optional<std::pair<std::uint64_t, sim::Box>> complete_;
};

}  // namespace cairn::server
