#pragma once

#include "server/audience/view.hpp"

namespace cairn::server {

struct Subscription {
  std::uint64_t number = 0;
  sim::Box region = nowhere;  ///< Of whole chunks.
  std::array<bool, channels> wants{};
  std::array<std::vector<sim::ChunkHash>, channels> known{};
  bool avatars = false;

  /// Throws Refused for a channel that is none.
  static Subscription read(std::uint64_t number, const v1::Subscribe& given, const sim::Box& bounds);
  void write(v1::Subscribe* to) const;

  /// What an earlier Subscribe of the same tick said that the client has still holds.
  void replace_with(Subscription later);
  [[nodiscard]] bool watches_the_same_as(const Subscription& other) const {
    return region == other.region && wants == other.wants && avatars == other.avatars;
  }
};

/// Throws Refused.
void require_channel(v1::Channel channel);

}  // namespace cairn::server
