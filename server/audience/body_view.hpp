#pragma once

#include "server/audience/body_feed.hpp"
#include "server/audience/places.hpp"
#include "server/audience/snippets.hpp"

namespace cairn::server {

/// What every client needs of a feed's entries, laid out to stay in the cache.
struct BodyIndex {
  struct Row {
    sim::ObjectId id;
    std::uint64_t moved_in, renewed_in;
  };

  BodyIndex() = default;
  explicit BodyIndex(const BodyFeed& feed);

  std::uint64_t version = 0;  ///< Of the feed.
  std::vector<Row> rows;
  Places places;
  Snippets poses;
};

/// What one client has of the bodies. Views may be brought up to date in parallel.
class BodyView {
 public:
  /// Adds the parts of shapes that fit to the parcel, and what has gone or is pending to the tick. Returns the poses to
  /// join to that, which must then be sent. They last until the thread's next call. Unless it `has_turn`, those
  /// are only of the bodies that are new to it.
  std::string_view follow(const BodyFeed& feed, const BodyIndex& index, const sim::Box& region, Parcel& parcel,
                          v1::Tick& tick, bool has_turn);

 private:
  struct Known {
    static constexpr std::uint32_t whole = UINT32_MAX;

    sim::ObjectId id = 0;
    std::uint32_t parts = 0;  ///< That it has been sent, or `whole` once it has had a pose too.
  };

  /// Returns how many parts are pending.
  static std::size_t send_shape(const BodyFeed::Entry& entry, Known& known, Parcel& parcel);

  std::vector<Known> known_;    ///< In order of id.
  std::uint64_t version_ = 0;   ///< Of the feed, when those were listed.
  std::uint64_t posed_in_ = 0;  ///< And when it last had a turn.
  std::optional<sim::Box> complete_in_;
};

}  // namespace cairn::server
