#pragma once

#include "core/objects.hpp"

namespace cairn::server {

/// The client behind a gateway that steers an avatar, if one does, with its last input that took effect.
struct Steering {
  std::uint64_t link = 0, client = 0, input = 0;
  int early = 0;

  bool operator==(const Steering&) const = default;
};

/// What a world tells its gateways of an avatar.
struct SteeredAvatar {
  sim::AvatarReport report;
  Steering pilot;
};

}  // namespace cairn::server
