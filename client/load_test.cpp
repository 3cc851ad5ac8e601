#include "client/load_test.hpp"

#include <list>

#include "client/bot.hpp"

namespace cairn::client {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto turn_length = 250ms;
constexpr int turns_per_move = 4;
constexpr auto patience = 5s;

/// Paces one bot and times its edits.
class Player {
 public:
  Player(Loop& loop, const LoadPlan& plan, int index, LoadResult& result)
      : result_(result),
        seed_(plan.seed << 32 | index),
        stagger_(turn_length * index / plan.clients),
        client_(loop, plan.server, [this](const v1::ServerMessage& message) { hear(message); }) {}

  void play(Clock::time_point now) {
    if (!bot_ || client_.closed() || now < next_turn_) return;
    next_turn_ = std::max(next_turn_ + turn_length, now);
    if (turns_++ % turns_per_move == 0) client_.send(bot_->move());
    sent_at_.emplace(client_.send(bot_->edit()), Clock::now());
  }

  [[nodiscard]] const Client& client() const { return client_; }
  [[nodiscard]] std::size_t unanswered() const { return sent_at_.size(); }

 private:
  void hear(const v1::ServerMessage& message) {
    if (message.has_welcome()) {
      bot_.emplace(client_, seed_);
      next_turn_ = Clock::now() + stagger_;
    }
    if (message.has_refusal()) ++result_.refused;
    const auto sent = sent_at_.extract(message.number());
    if (sent && message.has_ack()) {
      result_.ack_ms.push_back(std::chrono::duration<double, std::milli>(Clock::now() - sent.mapped()).count());
    }
  }

  LoadResult& result_;
  std::uint64_t seed_;
  Clock::duration stagger_;
  Client client_;
  std::optional<Bot> bot_;
  Clock::time_point next_turn_;
  int turns_ = 0;
  std::unordered_map<std::uint64_t, Clock::time_point> sent_at_;
};

}  // namespace

LoadResult run_load_test(const LoadPlan& plan) {
  LoadResult result;
  Loop loop;
  std::list<Player> players;
  for (int i = 0; i < plan.clients; ++i) players.emplace_back(loop, plan, i, result);

  const auto gone = [](const Player& player) { return player.client().closed().has_value(); };
  const auto end = Clock::now() + std::chrono::duration<double>(plan.seconds);
  while (Clock::now() < end && !std::ranges::all_of(players, gone)) {
    loop.run_for(5ms);
    for (Player& player : players) player.play(Clock::now());
  }
  const auto settled = [&](const Player& player) { return gone(player) || player.unanswered() == 0; };
  loop.run_until([&] { return std::ranges::all_of(players, settled); }, patience);

  for (const Player& player : players) {
    const Client& client = player.client();
    result.welcomed += client.welcome() ? 1 : 0;
    result.unanswered += player.unanswered();
    result.mismatches += client.cells().mismatches();
    result.bytes_received += client.bytes_received();
    if (client.closed()) {
      ++result.disconnects;
      result.last_disconnect = *client.closed();
    }
  }
  return result;
}

}  // namespace cairn::client
