#include "server/gateway/gateway.hpp"

namespace cairn::server {
namespace {

constexpr std::size_t most_waiting_message_bytes = std::size_t{32} << 20;
/// After this it asks whether the world still knows it, since a world that has restarted says nothing.
constexpr auto suspicious_silence = 4 * Line::heartbeat;

}  // namespace

Gateway::Gateway(const Setup& setup, Bus& bus, Lobby& lobby, LinkMetrics& metrics)
    : subjects_(setup.link.world),
      patience_(setup.link.patience()),
      workers_(setup.threads),
      means_{bus, subjects_, lobby, metrics, workers_, setup.memory_cap},
      knocker_(setup.link, setup.name, bus, lobby) {}

void Gateway::hear(std::string_view subject, std::string_view bytes) {
  const std::scoped_lock lock(mutex_);
  if (message_bytes_ > most_waiting_message_bytes) return means_.metrics.dropped.Increment();
  message_bytes_ += sizeof(Messages::value_type) + subject.size() + bytes.size();
  messages_.emplace_back(subject, bytes);
  // A tick's bulletins are of no use until the packet that follows them.
  if (subject.starts_with(subjects_.downlinks()) && !std::exchange(has_packet_, true)) has_come_.notify_one();
}

void Gateway::wait() {
  std::unique_lock lock(mutex_);
  has_come_.wait_for(lock, period, [&] { return has_packet_; });
}

Gateway::Messages Gateway::take_messages() {
  const std::scoped_lock lock(mutex_);
  message_bytes_ = 0;
  has_packet_ = false;
  return std::exchange(messages_, {});
}

void Gateway::lose_link(const std::string& why, Clock::time_point now) {
  if (!link_) return;
  spdlog::warn("lost the link, and its clients: {}", why);
  means_.metrics.links_lost.Increment();
  link_->close(v1::Goodbye::REASON_UNAVAILABLE, why, now);
  link_.reset();
}

void Gateway::take(std::string_view subject, std::string_view bytes, Clock::time_point now) try {
  if (knocker_.listens_to(subject)) {
    const std::optional<wire::Answer> answer = knocker_.hear(subject, bytes);
    if (!answer || answer->link_key().empty()) return;
    lose_link("the world has restarted, or had given the gateway up", now);
    link_.emplace(means_, *answer, now);
    return;
  }
  if (!link_) return;
  link_->hear(subject, bytes, now);
  if (!link_->line().status().is_closing()) return;
  spdlog::info("the world has stopped");
  link_->close(v1::Goodbye::REASON_SHUTDOWN, "the server is shutting down", now);
  link_.reset();
} catch (const proto::Malformed& fault) {
  lose_link(std::string("the gateway cannot understand the world: ") + fault.what(), now);
}

void Gateway::turn_away_waiting(Clock::time_point now) {
  Inbox& inbox = means_.lobby.inbox;
  inbox.take_inputs();
  inbox.begin_round();
  while (std::optional<Request> request = inbox.pop()) {
    if (!request->message.has_hello() || request->from->closed()) continue;
    if (now - request->arrived > patience_) {
      request->from->dismiss(v1::Goodbye::REASON_UNAVAILABLE, knocker_.trouble(now));
    } else {
      inbox.put_back(std::move(*request), false);
    }
  }
}

void Gateway::report(Clock::time_point now) {
  is_linked_ = link_ && link_->line().has_heard() && link_->line().silence(now) < 2 * suspicious_silence;
  means_.metrics.linked.Set(is_linked_ ? 1 : 0);
  means_.lobby.metrics.waiting_requests.Set(static_cast<double>(means_.lobby.inbox.size()));
  if (is_linked_) {
    unlinked_since_.reset();
    if (std::exchange(reported_, "linked") != "linked") spdlog::info("linked to the world");
    return;
  }
  if (!unlinked_since_) unlinked_since_ = now;
  if (now - *unlinked_since_ < suspicious_silence) return;
  if (const std::string trouble = knocker_.trouble(now); std::exchange(reported_, trouble) != trouble)
    spdlog::warn("{}", trouble);
}

void Gateway::work(Clock::time_point now) {
  if (link_ && link_->line().silence(now) > patience_) lose_link(knocker_.trouble(now), now);
  for (const auto& [subject, bytes] : take_messages()) take(subject, bytes, now);
  if (!link_ || link_->line().silence(now) > suspicious_silence || link_->line().status().wants_knock())
    knocker_.knock(link_ ? link_->id : 0, now);
  link_ ? link_->work(now) : turn_away_waiting(now);
  report(now);
}

void Gateway::close(Clock::time_point now) {
  if (link_) link_->close(v1::Goodbye::REASON_SHUTDOWN, "the gateway is shutting down", now);
  link_.reset();
}

}  // namespace cairn::server
