#pragma once

#include "server/net/peer.hpp"

namespace cairn::server {

/// What one tick tells its clients, held until that tick's edits are safe on disk.
class Outbox {
 public:
  void reply(std::shared_ptr<Peer> to, Frame frame) { hold({std::move(to), {std::move(frame)}, true}); }
  void stream(std::shared_ptr<Peer> to, std::vector<Frame> frames) { hold({std::move(to), std::move(frames), false}); }

  /// Once, on any thread.
  void send() {
    for (Letter& letter : letters_) {
      letter.is_reply ? letter.to->reply(std::move(letter.frames.front()))
                      : letter.to->stream(std::move(letter.frames));
      letter.to->held_bytes_ -= letter.cost;
    }
  }

 private:
  struct Letter {
    std::shared_ptr<Peer> to;
    std::vector<Frame> frames;
    bool is_reply;
    std::size_t cost = 0;
  };

  void hold(Letter letter) {
    for (const Frame& frame : letter.frames) letter.cost += cost_of(frame);
    letter.to->held_bytes_ += letter.cost;
    letters_.push_back(std::move(letter));
  }

  std::vector<Letter> letters_;
};

}  // namespace cairn::server
