#pragma once

#include <functional>
#include <unordered_map>

#include "server/net/peer.hpp"

namespace cairn::server {

/// What one tick tells its clients, held until that tick's edits are safe on disk. Each client gets its part in one go,
/// since a write costs far more than its bytes.
class Outbox {
 public:
  /// For news that need not wait for the disk.
  void hurry(const std::shared_ptr<Peer>& to, Frame frame) { letter_to(to).urgent = std::move(frame); }
  void reply(const std::shared_ptr<Peer>& to, Frame frame) {
    Letter& letter = letter_to(to);
    hold(letter, letter.replies.emplace_back(std::move(frame)));
  }
  void stream(const std::shared_ptr<Peer>& to, std::vector<Frame> frames) {
    Letter& letter = letter_to(to);
    hold(letter, frames);
    if (letter.stream.empty()) return letter.stream.swap(frames);
    std::ranges::move(frames, std::back_inserter(letter.stream));
  }
  /// After its letter.
  void dismiss(const std::shared_ptr<Peer>& peer, const v1::Goodbye& goodbye) { goodbyes_.emplace_back(peer, goodbye); }
  // What gateways are told: with the urgent news, and after all the letters. Each is for one call.
  void hurry(std::function<void()> action) { urgent_action_ = std::move(action); }
  void finish_with(std::function<void()> action) { last_action_ = std::move(action); }

  /// For when the rest must wait.
  void send_urgent() {
    if (urgent_action_) std::exchange(urgent_action_, nullptr)();
    for (Letter& letter : letters_) {
      if (letter.urgent) letter.to->reply(std::exchange(letter.urgent, nullptr));
    }
  }
  /// Once, on any thread.
  void send() {
    if (urgent_action_) urgent_action_();
    for (Letter& letter : letters_) {
      if (letter.urgent) letter.replies.insert(letter.replies.begin(), std::move(letter.urgent));
      if (!letter.replies.empty() || !letter.stream.empty())
        letter.to->send(std::move(letter.replies), std::move(letter.stream));
      letter.to->held_bytes_ -= letter.cost;
    }
    for (const auto& [peer, goodbye] : goodbyes_) peer->dismiss(goodbye.reason(), goodbye.detail());
    if (last_action_) last_action_();
  }

 private:
  struct Letter {
    std::shared_ptr<Peer> to;
    Frame urgent{};
    std::vector<Frame> replies{}, stream{};
    std::size_t cost = 0;
  };

  Letter& letter_to(const std::shared_ptr<Peer>& to) {
    const auto [entry, is_new] = places_.try_emplace(to.get(), letters_.size());
    return is_new ? letters_.emplace_back(Letter{to}) : letters_[entry->second];
  }
  static void hold(Letter& letter, const auto& frames) {
    const std::size_t cost = cost_of(frames);
    letter.cost += cost;
    letter.to->held_bytes_ += cost;
  }

  std::function<void()> urgent_action_, last_action_;
  std::vector<Letter> letters_;
  std::vector<std::pair<std::shared_ptr<Peer>, v1::Goodbye>> goodbyes_;
  std::unordered_map<const Peer*, std::size_t> places_;
};

}  // namespace cairn::server
