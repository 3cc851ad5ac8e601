#pragma once

#include <optional>

#include "proto/framing.hpp"

namespace cairn::server {

/// An answer that may take more work than a tick can spare.
class SlowAnswer {
 public:
  SlowAnswer() = default;
  SlowAnswer(const SlowAnswer&) = delete;
  SlowAnswer& operator=(const SlowAnswer&) = delete;
  virtual ~SlowAnswer() = default;

  /// Does a few milliseconds of it, and returns the reply if that was all.
  virtual std::optional<v1::ServerMessage> work() = 0;
  /// Copies what it needs of the world. The rest of the work may then be done on any thread.
  /// Returns the bytes that it then holds.
  virtual std::size_t detach() = 0;
};

}  // namespace cairn::server
