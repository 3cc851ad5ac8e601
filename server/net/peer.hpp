#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "cairn/v1/cairn.pb.h"
#include "proto/framing.hpp"
#include "server/access/allowance.hpp"
#include "server/access/claims.hpp"
#include "server/limits.hpp"
#include "server/work.hpp"

namespace cairn::server {

/// A message ready for the wire, shared by all who are sent it.
using Frame = std::shared_ptr<const std::string>;

inline Frame make_frame(const v1::ServerMessage& message) {
  return std::make_shared<const std::string>(proto::frame(message));
}

/// Throws proto::Malformed.
inline v1::ServerMessage read_frame(std::string_view frame) {
  proto::FrameReader reader;
  reader.append(frame);
  v1::ServerMessage message;
  if (!reader.next(message)) throw proto::Malformed("a message is cut short");
  return message;
}

/// What a frame counts for in a queue: tiny ones cost more to keep than their length.
inline std::size_t cost_of(const Frame& frame) {
  constexpr std::size_t bookkeeping = 64;
  return frame->size() + bookkeeping;
}

inline std::size_t cost_of(const std::vector<Frame>& frames) {
  std::size_t total = 0;
  for (const Frame& frame : frames) total += cost_of(frame);
  return total;
}

/// What a player has spent. All the connections of one subject share it.
struct Quota {
  Allowance edit_rate, input_rate, query_time;
  Work paid_until = 0;  ///< See Shares.
};

/// A client's connection, as the tick thread sees it. Nothing here blocks, and any thread may call it.
class Peer : public Claims {
 public:
  virtual ~Peer() = default;

  /// Replies go ahead of whatever of the stream is unsent.
  virtual void send(std::vector<Frame> replies, std::vector<Frame> stream) = 0;
  void reply(Frame frame) { send({std::move(frame)}, {}); }
  [[nodiscard]] virtual std::size_t unsent_bytes() const = 0;
  [[nodiscard]] virtual bool closed() const = 0;
  /// Says goodbye and closes.
  virtual void dismiss(v1::Goodbye::Reason reason, std::string detail) = 0;

  /// Also drops the requests that it has waiting. For the tick thread only.
  void kick(v1::Goodbye::Reason reason, std::string detail) {
    standing.kicked = true;
    dismiss(reason, std::move(detail));
  }

  /// From 1, and never used again.
  [[nodiscard]] std::uint64_t id() const { return id_; }
  /// What is unsent, with what an Outbox holds for it.
  [[nodiscard]] std::size_t backlog_bytes() const { return held_bytes_ + unsent_bytes(); }
  [[nodiscard]] bool is_relayed() const { return gateway != nullptr; }
  /// Those that hold for this client, given the world's.
  [[nodiscard]] const Limits& limits_in(const Limits& world) const { return gateway ? gateway->limits : world; }

  struct Gateway {
    std::string name;
    Limits limits;
  };

  // Set, as its claims are, before its first request is passed on.
  bool reads_compact_deltas = false;
  bool is_unscripted = false, is_bot = false;
  std::string address;
  std::string host;                        ///< The address without its port, which is the same after reconnecting.
  std::shared_ptr<const Gateway> gateway;  ///< Through which it came, if it did.

  /// For the tick thread only.
  struct Standing {
    std::uint64_t joined_tick = 0, edits = 0;
    std::uint32_t player = 0, avatar = 0;
    std::uint64_t input = 0;  ///< With `early`, as in OwnAvatar.
    int early = 0;
    std::shared_ptr<Quota> quota = std::make_shared<Quota>();
    bool kicked = false;
    bool has_new_team = false;  ///< Its avatar may not show that yet.
  } standing;

 private:
  friend class Outbox;

  static inline std::atomic<std::uint64_t> last_id_ = 0;
  std::uint64_t id_ = ++last_id_;
  std::atomic<std::size_t> held_bytes_ = 0;
};

}  // namespace cairn::server
