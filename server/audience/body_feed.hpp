#pragma once

#include "proto/bodies.hpp"
#include "server/audience/view.hpp"
#include "sim/parallel/workers.hpp"

namespace cairn::server {

/// The world's bodies, each encoded once for all who watch it. A gateway's are sent to it encoded.
class BodyFeed {
 public:
  struct Entry {
    sim::BodyReport report;  ///< At a gateway, only its id.
    sim::Box place{};
    std::string pose{};  ///< A v1::Tick that has nothing else. Joined to another, it adds the body to that.
    /// Values of `version` when it last moved, and when it got its shape.
    std::uint64_t moved_in = 0, renewed_in = 0;
    std::uint64_t shaped_in = 0;  ///< The world's own `renewed_in`, by which a gateway asks for the shape.
    std::vector<Frame> parts{};   ///< Empty until someone needs them.
  };

  using Wanted = std::function<bool(sim::ObjectId, const sim::Box& place)>;

  void advance(const std::vector<sim::ObjectReport>& objects);
  /// Encodes the shapes that are wanted, as far as a tick's budget goes.
  void encode(const Wanted& wanted, sim::Workers& workers);
  /// The bodies whose shapes were encoded since `advance`.
  [[nodiscard]] const std::vector<const Entry*>& just_encoded() const { return just_encoded_; }
  [[nodiscard]] bool lacks_shapes() const;

  // In place of those, at a gateway.
  void put(sim::ObjectId id, const sim::Box& place, std::string pose, std::uint64_t shaped_in);
  /// Does nothing if the body has gone, or has another shape.
  void put_shape(sim::ObjectId id, std::uint64_t shaped_in, std::vector<Frame> parts);
  void remove_if(const std::function<bool(sim::ObjectId)>& is_gone);

  /// Null if there is none.
  [[nodiscard]] const Entry* find(sim::ObjectId id) const;
  /// In order of id.
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// Rises whenever any body has changed.
  [[nodiscard]] std::uint64_t version() const { return version_; }

 private:
  /// Where it is, or would be.
  [[nodiscard]] std::size_t index_of(sim::ObjectId id) const;

  std::vector<Entry> entries_;
  std::vector<const Entry*> just_encoded_;
  std::uint64_t version_ = 0;
};

}  // namespace cairn::server
