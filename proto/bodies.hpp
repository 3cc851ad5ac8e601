#pragma once

#include <map>

#include "cairn/v1/cairn.pb.h"
#include "core/bodies.hpp"

/// Bodies in a stream or a bake: a shape once, and then poses.
namespace cairn::proto {

/// In order. Each is a message of its own.
std::vector<v1::Shape> encode_shape(const sim::BodyReport& body);
void write(const sim::BodyReport& from, v1::Body* to);

/// The bodies that a stream has told of. Its methods throw Malformed.
class BodyMirror {
 public:
  using Bodies = std::map<sim::ObjectId, sim::BodyReport>;

  /// The blocks are checked against the part's checksum.
  void add_part(const v1::Shape& part);
  /// Of a v1::Tick, or a tick of a bake.
  void apply(const auto& tick) {
    for (const sim::ObjectId id : tick.bodies_gone()) {
      bodies_.erase(id);
      arriving_.erase(id);
    }
    for (const v1::Body& pose : tick.bodies()) move(pose);
  }

  [[nodiscard]] const Bodies& bodies() const { return bodies_; }

 private:
  struct Arriving {
    sim::BodyShape shape;
    std::uint32_t parts = 0, received = 0;
  };

  void move(const v1::Body& pose);

  Bodies bodies_;
  std::map<sim::ObjectId, Arriving> arriving_;
};

}  // namespace cairn::proto
