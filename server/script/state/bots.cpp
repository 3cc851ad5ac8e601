#include "server/script/state/bots.hpp"

#include "server/limits.hpp"
#include "server/refused.hpp"
#include "server/script/state/game_time.hpp"

namespace cairn::script {
namespace {

v1::ServerMessage refusal_of(std::uint64_t number, v1::Refusal::Reason reason, const char* detail) {
  v1::ServerMessage reply = server::Refused(reason, detail).message();
  reply.set_number(number);
  return reply;
}

}  // namespace

Bot::Bot(const server::Claims& claims) {
  static_cast<server::Claims&>(*this) = claims;
  address = host = "script";
  is_bot = true;
}

void Bot::send(std::vector<server::Frame> replies, std::vector<server::Frame>) {
  const std::scoped_lock lock(mutex_);
  if (!is_closed_) std::ranges::move(replies, std::back_inserter(frames_));
}

std::vector<v1::ServerMessage> Bot::take_replies() {
  proto::FrameReader reader;
  {
    const std::scoped_lock lock(mutex_);
    for (const server::Frame& frame : std::exchange(frames_, {})) reader.append(*frame);
  }
  std::vector<v1::ServerMessage> replies;
  for (v1::ServerMessage message; reader.next(message);) {
    if (message.has_hud()) hud = message.hud();
    if (message.has_said() || message.has_game()) heard.push_back(message);
    if (heard.size() > server::limits::heard_by_bot) heard.pop_front();
    if (unanswered.erase(message.number()) > 0) replies.push_back(message);
  }
  if (!is_closed_) return replies;
  for (const std::uint64_t number : std::exchange(unanswered, {}))
    replies.push_back(refusal_of(number, v1::Refusal::REASON_FAILED, "the bot has left"));
  return replies;
}

std::shared_ptr<Bot> Bots::find(std::uint32_t player) const {
  const auto found = std::ranges::find(bots_, player, [](const auto& bot) { return bot->standing.player; });
  return found != bots_.end() && !(*found)->closed() ? *found : nullptr;
}

void Bots::ask(const std::shared_ptr<Bot>& bot, v1::ClientMessage request) {
  if (request.number() != 0) bot->unanswered.insert(request.number());
  requests_.push_back({bot, std::move(request)});
}

void Bots::send_requests(server::Inbox& inbox, std::uint64_t tick) {
  for (server::Request& request : std::exchange(requests_, {})) {
    // So that their rates are the same however fast the ticks run.
    request.arrived = server::Clock::time_point(std::chrono::milliseconds(tick * 1000 / ticks_per_second));
    const std::shared_ptr<server::Peer> bot = request.from;
    const std::uint64_t number = request.message.number();
    if (!inbox.push(std::move(request)))
      bot->reply(server::make_frame(refusal_of(number, v1::Refusal::REASON_BUSY, "too many requests are unanswered")));
  }
}

void Bots::take_replies(const std::function<void(const v1::ServerMessage&)>& take) {
  std::erase_if(bots_, [&](const std::shared_ptr<Bot>& bot) {
    for (const v1::ServerMessage& reply : bot->take_replies()) take(reply);
    return bot->closed();
  });
}

void Bots::dismiss_all() {
  for (const std::shared_ptr<Bot>& bot : bots_) bot->kick(v1::Goodbye::REASON_SHUTDOWN, "");
}

}  // namespace cairn::script
