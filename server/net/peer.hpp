#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "cairn/v1/cairn.pb.h"
#include "proto/framing.hpp"
#include "server/access/allowance.hpp"
#include "server/work.hpp"

namespace cairn::server {

/// A message ready for the wire, shared by all who are sent it.
using Frame = std::shared_ptr<const std::string>;

inline Frame make_frame(const v1::ServerMessage& message) {
  return std::make_shared<const std::string>(proto::frame(message));
}

/// What a frame counts for in a queue: tiny ones cost more to keep than their length.
inline std::size_t cost_of(const Frame& frame) {
  constexpr std::size_t bookkeeping = 64;
  return frame->size() + bookkeeping;
}

/// A client's connection, as the tick thread sees it. Nothing here blocks, and any thread may call it.
class Peer {
 public:
  virtual ~Peer() = default;

  /// Goes ahead of whatever of the stream is unsent.
  virtual void reply(Frame frame) = 0;
  virtual void stream(std::vector<Frame> frames) = 0;
  [[nodiscard]] virtual std::size_t unsent_bytes() const = 0;
  [[nodiscard]] virtual bool closed() const = 0;
  /// Says goodbye and closes.
  virtual void dismiss(v1::Goodbye::Reason reason, std::string detail) = 0;

  /// From 1, and never used again.
  [[nodiscard]] std::uint64_t id() const { return id_; }
  /// What is unsent, with what an Outbox holds for it.
  [[nodiscard]] std::size_t backlog_bytes() const { return held_bytes_ + unsent_bytes(); }

  // Set before its first request is passed on.
  v1::Role role = v1::ROLE_UNSPECIFIED;
  bool reads_compact_deltas = false;
  std::string address;
  std::string host;  ///< The address without its port, which is the same after reconnecting.

  /// For the tick thread only.
  struct Standing {
    std::uint64_t joined_tick = 0, edits = 0;
    Allowance edit_rate, query_time;
    Work paid_until = 0;  ///< See Shares.
    bool kicked = false;
  } standing;

 private:
  friend class Outbox;

  static inline std::atomic<std::uint64_t> last_id_ = 0;
  std::uint64_t id_ = ++last_id_;
  std::atomic<std::size_t> held_bytes_ = 0;
};

}  // namespace cairn::server
