// Go-back-N. Every packet says where in the stream its bytes belong, a heartbeat too, so the receiver sees any gap at
// the next packet that gets through. It then asks for a new round, in which the sender goes back to the first byte that
// was not received. Each packet repeats that request, and a round is only begun once, so nothing here needs a timeout,
// and nothing is sent twice to an end that is merely slow or frozen.
#include "server/nats/line.hpp"

namespace cairn::server {

Line::Line(Bus& bus, LinkMetrics& metrics, const Ends& ends, Clock::time_point now)
    : bus_(bus),
      metrics_(metrics),
      outward_(ends.outward),
      inward_(ends.inward),
      outward_seal_(ends.key, outward_),
      inward_seal_(ends.key, inward_),
      heard_at_(now) {}

void Line::send(std::size_t bytes, const wire::Status& status, Clock::time_point now) {
  wire::Packet packet;
  packet.set_number(++number_);
  packet.set_offset(sent_);
  packet.set_bytes(unacknowledged_.data() + (sent_ - acknowledged_), bytes);
  packet.set_received(told_received_ = received_);
  packet.set_round(round_);
  packet.set_wanted_round(told_round_ = wanted_round_);
  *packet.mutable_status() = status;
  bus_.publish(outward_, outward_seal_.close(outward_, packet));
  sent_ += bytes;
  sent_at_ = now;
}

void Line::flush(const wire::Status& status, Clock::time_point now) {
  const std::uint64_t end = acknowledged_ + std::min(unacknowledged_.size(), window_bytes);
  if (sent_ < end && (milestones_.empty() || milestones_.back().first < end)) milestones_.emplace_back(end, now);
  while (sent_ < end) send(std::min<std::size_t>(end - sent_, Bus::payload_bytes), status, now);
  if (now - sent_at_ >= heartbeat || received_ - told_received_ >= window_bytes / 8 || told_round_ != wanted_round_ ||
      status.is_closing()) {
    send(0, status, now);
  }
}

void Line::take_acknowledgement(const wire::Packet& packet) {
  if (packet.received() > acknowledged_ && packet.received() - acknowledged_ <= unacknowledged_.size()) {
    unacknowledged_.erase(0, packet.received() - acknowledged_);
    if (unacknowledged_.empty() && unacknowledged_.capacity() > window_bytes) unacknowledged_.shrink_to_fit();
    acknowledged_ = packet.received();
    sent_ = std::max(sent_, acknowledged_);
    while (!milestones_.empty() && milestones_.front().first <= acknowledged_) milestones_.pop_front();
  }
  if (packet.wanted_round() <= round_) return;
  round_ = packet.wanted_round();
  sent_ = acknowledged_;
  metrics_.resends.Increment();
}

bool Line::hear(std::string_view sealed, Clock::time_point now) {
  wire::Packet packet;
  if (!inward_seal_.open(inward_, sealed, packet) || packet.number() <= heard_number_) return false;
  heard_number_ = packet.number();
  heard_at_ = now;
  their_status_ = packet.status();
  take_acknowledgement(packet);
  if (packet.offset() > received_) {
    wanted_round_ = std::max(wanted_round_, packet.round() + 1);
  } else if (const std::uint64_t known = received_ - packet.offset(); known < packet.bytes().size()) {
    reader_.append(std::string_view(packet.bytes()).substr(known));
    received_ = packet.offset() + packet.bytes().size();
  }
  return true;
}

bool Line::read(google::protobuf::MessageLite& note) {
  constexpr std::size_t longest_note = std::size_t{256} << 20;
  return reader_.next(note, longest_note);
}

}  // namespace cairn::server
