#pragma once

#include <deque>

#include "proto/framing.hpp"
#include "server/access/allowance.hpp"
#include "server/nats/bus.hpp"
#include "server/nats/seal.hpp"
#include "server/nats/subjects.hpp"
#include "server/observe/link_metrics.hpp"

namespace cairn::server {

/// One end of a link between a world and a gateway. What is written at one end is read at the other once and in order,
/// whatever the bus loses. For one thread at a time.
class Line {
 public:
  static constexpr std::chrono::milliseconds heartbeat{250};
  /// Sent, and not yet acknowledged. A writer should hold back while its backlog is larger.
  static constexpr std::size_t window_bytes = std::size_t{2} << 20;

  struct Ends {
    std::string outward, inward;  ///< Subjects.
    std::string key;
  };
  Line(Bus& bus, LinkMetrics& metrics, const Ends& ends, Clock::time_point now);

  void write(const google::protobuf::MessageLite& note) { write_frame(proto::frame(note)); }
  void write_frame(std::string_view frame) { unacknowledged_ += frame; }
  /// Sends what is due, if anything. `status` goes with each packet.
  void flush(const wire::Status& status, Clock::time_point now);

  /// Returns false for a packet that is forged or old.
  bool hear(std::string_view sealed, Clock::time_point now);
  /// Returns false if there is no whole note. Throws proto::Malformed.
  bool read(google::protobuf::MessageLite& note);

  /// The other end's.
  [[nodiscard]] const wire::Status& status() const { return their_status_; }
  [[nodiscard]] bool has_heard() const { return heard_number_ != 0; }
  [[nodiscard]] Clock::duration silence(Clock::time_point now) const { return now - heard_at_; }
  [[nodiscard]] std::size_t backlog_bytes() const { return unacknowledged_.size(); }
  /// For how long the oldest byte that was sent has gone unacknowledged.
  [[nodiscard]] Clock::duration lag(Clock::time_point now) const {
    return milestones_.empty() ? Clock::duration() : now - milestones_.front().second;
  }

 private:
  void send(std::size_t bytes, const wire::Status& status, Clock::time_point now);
  void take_acknowledgement(const wire::Packet& packet);

  Bus& bus_;
  LinkMetrics& metrics_;
  std::string outward_, inward_;
  Seal outward_seal_, inward_seal_;

  std::string unacknowledged_;  ///< From `acknowledged_` on.
  std::uint64_t number_ = 0, acknowledged_ = 0, sent_ = 0, round_ = 0;
  std::deque<std::pair<std::uint64_t, Clock::time_point>> milestones_;  ///< When `sent_` first reached each value.
  Clock::time_point sent_at_{};

  proto::FrameReader reader_;
  std::uint64_t heard_number_ = 0, received_ = 0, told_received_ = 0, wanted_round_ = 0, told_round_ = 0;
  wire::Status their_status_;
  Clock::time_point heard_at_;
};

}  // namespace cairn::server
