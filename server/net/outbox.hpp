#pragma once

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
  /// Once for each client.
  void stream(const std::shared_ptr<Peer>& to, std::vector<Frame> frames) {
    Letter& letter = letter_to(to);
    hold(letter, letter.stream = std::move(frames));
  }

  /// For when the rest must wait.
  void send_urgent() {
    for (Letter& letter : letters_) {
      if (letter.urgent) letter.to->reply(std::exchange(letter.urgent, nullptr));
    }
  }
  /// Once, on any thread.
  void send() {
    for (Letter& letter : letters_) {
      if (letter.urgent) letter.replies.insert(letter.replies.begin(), std::move(letter.urgent));
      if (!letter.replies.empty() || !letter.stream.empty())
        letter.to->send(std::move(letter.replies), std::move(letter.stream));
      letter.to->held_bytes_ -= letter.cost;
    }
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

  std::vector<Letter> letters_;
  std::unordered_map<const Peer*, std::size_t> places_;
};

}  // namespace cairn::server
