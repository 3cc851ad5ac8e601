#include "server/service/slow_answers.hpp"

#include "server/limits.hpp"
#include "server/refused.hpp"

namespace cairn::server {

SlowAnswers::~SlowAnswers() {
  for (Waiting& each : waiting_) each.stop.request_stop();
}

void SlowAnswers::add(const Request& request, std::unique_ptr<SlowAnswer> answer, std::size_t world_memory) {
  const auto own = std::ranges::count(waiting_, request.from, [](const Waiting& each) { return each.request.from; });
  std::size_t held = 0;
  for (const Waiting& each : waiting_) held += each.bytes;
  if (own >= limits::slow_answers_per_client || std::ssize(waiting_) >= limits::slow_answers || held > world_memory / 8)
    throw Refused(v1::Refusal::REASON_BUSY, "other questions about large structures are being worked out; try again");
  Waiting& added = waiting_.emplace_back(Waiting{request, answer->detach(), {}});
  added.reply = thread_.start([answer = std::move(answer), stop = added.stop.get_token()]() mutable {
    std::optional<v1::ServerMessage> reply;
    while (!reply && !stop.stop_requested()) reply = answer->work();
    answer.reset();
    return reply;
  });
}

void SlowAnswers::deliver(const std::function<void(const Request&, v1::ServerMessage)>& reply) {
  std::erase_if(waiting_, [&](Waiting& each) {
    if (each.request.from->closed()) each.stop.request_stop();
    if (!is_done(each.reply)) return false;
    if (std::optional<v1::ServerMessage> message = each.reply.get()) reply(each.request, std::move(*message));
    return true;
  });
}

}  // namespace cairn::server
