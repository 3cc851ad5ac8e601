#pragma once

#include <boost/asio/steady_timer.hpp>
#include <unordered_set>

#include "proto/transport/link.hpp"
#include "server/net/lobby.hpp"

namespace cairn::server {

proto::Address remote_address(proto::Link& link);

/// One game client, over any link. Apart from what Peer offers, it is for its port's thread only.
class Connection final : public Peer, public std::enable_shared_from_this<Connection> {
 public:
  using Set = std::unordered_set<std::shared_ptr<Connection>>;

  /// It is in `open` from `start` until its socket closes.
  Connection(std::unique_ptr<proto::Link> link, Lobby& lobby, Set& open);
  void start();

  void send(std::vector<Frame> replies, std::vector<Frame> stream) override;
  [[nodiscard]] std::size_t unsent_bytes() const override { return unsent_; }
  [[nodiscard]] bool closed() const override { return closed_; }
  void dismiss(v1::Goodbye::Reason reason, std::string detail) override;

 private:
  void read();
  void take_in(std::string_view bytes);
  void greet(v1::Hello& hello);
  void pass_on(v1::ClientMessage& message);
  void write();
  /// Ends a connection that has been silent, or has not read, for too long.
  void watch();
  void after(Clock::duration delay, std::function<void()> action);
  void say_goodbye(const v1::Goodbye& goodbye);
  void drop();

  std::unique_ptr<proto::Link> link_;
  boost::asio::any_io_executor executor_;
  boost::asio::steady_timer timer_;
  Lobby& lobby_;
  Set& open_;
  proto::Address remote_;
  Lobby::Seat seat_;
  bool opened_ = false, welcomed_ = false;
  Clock::time_point last_heard_, writing_since_;
  proto::FrameReader reader_;
  std::array<char, 8192> incoming_{};
  std::deque<Frame> replies_, stream_;
  std::string writing_;
  std::atomic<std::size_t> unsent_ = 0;
  std::atomic<bool> closed_ = false;
};

}  // namespace cairn::server
