#pragma once

#include "cairn/v1/cairn.pb.h"

namespace cairn::client {

/// Decides what one client of a load test sends, and when. It never waits for a reply.
class Actor {
 public:
  virtual ~Actor() = default;

  /// When the next request is due, in seconds from the welcome.
  [[nodiscard]] virtual double due() const = 0;
  virtual v1::ClientMessage next() = 0;
  virtual void hear_reply(const v1::ServerMessage&) {}
  virtual void hear_avatar(const v1::OwnAvatar&) {}
};

}  // namespace cairn::client
