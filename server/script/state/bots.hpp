#pragma once

#include <map>
#include <set>

#include "server/net/inbox.hpp"

namespace cairn::script {

/// A client that lives in the server, and that a script drives. It has a player's role, rates and share.
class Bot final : public server::Peer {
 public:
  explicit Bot(const server::Claims& claims = {});

  void send(std::vector<server::Frame> replies, std::vector<server::Frame> stream) override;
  [[nodiscard]] std::size_t unsent_bytes() const override { return 0; }
  [[nodiscard]] bool closed() const override { return is_closed_; }
  void dismiss(v1::Goodbye::Reason, std::string) override { is_closed_ = true; }

  /// The replies since the last call. Once it is closed, these include a refusal of all that is unanswered.
  std::vector<v1::ServerMessage> take_replies();

  // For the tick thread only.
  std::set<std::uint64_t> unanswered;
  std::deque<v1::ServerMessage> heard;  ///< The latest lines and messages from the script.
  v1::Hud hud;

 private:
  std::mutex mutex_;
  std::vector<server::Frame> frames_;
  std::atomic<bool> is_closed_ = false;
};

class Bots {
 public:
  void add(const std::shared_ptr<Bot>& bot) { bots_.push_back(bot); }
  /// Null if that player is none of them, or has left.
  [[nodiscard]] std::shared_ptr<Bot> find(std::uint32_t player) const;
  [[nodiscard]] std::size_t size() const { return bots_.size(); }

  /// With the number 0, no reply is awaited.
  void ask(const std::shared_ptr<Bot>& bot, v1::ClientMessage request);
  void send_requests(server::Inbox& inbox, std::uint64_t tick);
  void take_replies(const std::function<void(const v1::ServerMessage&)>& take);
  void dismiss_all();

 private:
  std::vector<std::shared_ptr<Bot>> bots_;
  std::vector<server::Request> requests_;
};

}  // namespace cairn::script
