#include "server/requests/recording_orders.hpp"

#include "server/recording/recording_control.hpp"
#include "server/refused.hpp"

namespace cairn::server {

void RecordingOrders::add(const Request& order) {
  if (recording_ == nullptr || source_.simulation() == nullptr)
    throw Refused(v1::Refusal::REASON_FAILED, "this server cannot record");
  if (waiting_.size() >= limits::waiting_requests)
    throw Refused(v1::Refusal::REASON_BUSY, "too many orders are waiting");
  waiting_.push_back(order);
  advance();
}

void RecordingOrders::start(const std::string& name) {
  recording_->start_named(name, *source_.simulation());
  // So that those who are here already watch the same regions when the recording is used as load.
  streamer_.for_each_client([&](const std::shared_ptr<Peer>& peer, const Subscription& seen) {
    if (seen.region.empty()) return;
    v1::ClientMessage request;
    seen.write(request.mutable_subscribe());
    request.mutable_subscribe()->clear_known();
    recording_->recorder()->hear(peer->id(), request, false);
  });
}

bool RecordingOrders::carry_out(const v1::Admin& order) {
  if (recording_->is_starting()) return false;
  if (order.action() == v1::Admin::ACTION_STOP_RECORDING) {
    if (recording_->recorder() == nullptr) throw std::runtime_error("it is not recording");
    if (!recording_->stop()) throw std::runtime_error("the recording had stopped early; the log says why");
    return true;
  }
  if (std::exchange(has_started_, false)) {
    recording_->await_start();
    return true;
  }
  if (source_.world().has_snapshot() && !recording_->is_recording()) return false;
  start(order.name());
  has_started_ = true;
  return false;
}

void RecordingOrders::advance() {
  for (; !waiting_.empty(); waiting_.pop_front()) {
    v1::ServerMessage reply;
    try {
      if (!carry_out(waiting_.front().message.admin())) return;
      reply.mutable_ack()->set_tick(source_.tick());
    } catch (const std::runtime_error& error) {
      reply = Refused(v1::Refusal::REASON_FAILED, error.what()).message();
    }
    done_.emplace_back(std::move(waiting_.front()), std::move(reply));
  }
}

void RecordingOrders::answer(const WorldOrders::Reply& reply) {
  if (recording_ != nullptr && recording_->is_starting()) recording_->recorder()->tend();
  advance();
  for (auto& [order, message] : std::exchange(done_, {})) reply(order, std::move(message));
}

}  // namespace cairn::server
