#pragma once

#include <unordered_map>

#include "server/nats/line.hpp"
#include "server/net/lobby.hpp"

namespace cairn::server {

class GatewayLink;

/// A client behind a gateway. To the service it is like any other, except that its stream is the gateway's business.
class RelayedPeer final : public Peer {
 public:
  RelayedPeer(std::shared_ptr<GatewayLink> to, std::uint64_t number) : link(std::move(to)), number_at_gateway(number) {}

  void send(std::vector<Frame> replies, std::vector<Frame> stream) override;
  [[nodiscard]] std::size_t unsent_bytes() const override { return unsent_; }
  [[nodiscard]] bool closed() const override { return closed_; }
  void dismiss(v1::Goodbye::Reason reason, std::string detail) override;

  const std::shared_ptr<GatewayLink> link;
  const std::uint64_t number_at_gateway;
  std::atomic<bool> has_joined = false;

 private:
  friend class GatewayLink;

  std::atomic<std::size_t> unsent_ = 0;
  std::atomic<bool> closed_ = false;
};

/// The world's end of its link with one gateway: requests go to the inbox, and replies come back. For any thread.
class GatewayLink : public std::enable_shared_from_this<GatewayLink> {
 public:
  struct Setup {
    std::uint64_t id, gateway_id;
    Peer::Gateway gateway;
    Line::Ends ends;
  };
  GatewayLink(Setup setup, Bus& bus, Lobby& lobby, LinkMetrics& metrics, Clock::time_point now);

  void hear(std::string_view sealed, Clock::time_point now);
  /// Acts on what has been heard. For one thread, which holds no lock while it parses a request.
  void take_notes(Clock::time_point now);
  void flush(const wire::Status& status, Clock::time_point now);
  /// Closes its clients, and forgets what they were to be told.
  void end();

  /// A note, behind its length.
  void post(Frame note);
  std::vector<wire::Interest> take_interests();
  /// The ids of the clients that have closed since the last call.
  std::vector<std::uint64_t> take_closed();

  struct State {
    bool is_proven;  ///< A packet has come, which a knock that was only replayed cannot bring about.
    bool is_closing, has_ended;
    bool is_behind;  ///< It should be sent no stream until it has caught up.
    Clock::duration silence;
    std::size_t backlog_bytes;
    std::uint64_t bytes_streamed;
  };
  [[nodiscard]] State state(Clock::time_point now) const;

  const std::uint64_t id, gateway_id;
  const std::shared_ptr<const Peer::Gateway> gateway;

 private:
  friend class RelayedPeer;

  /// Without a client, its one frame is a whole note.
  struct Letter {
    std::shared_ptr<RelayedPeer> to;
    std::vector<Frame> frames;
    bool has_joined = false;
  };
  struct Seated {
    std::shared_ptr<RelayedPeer> peer;
    bool has_seat = false;
  };

  /// Acts on notes until one is a request of a client that is still here, and returns that client.
  std::shared_ptr<RelayedPeer> read_request(wire::ToWorld& note);
  void pass_on(const std::shared_ptr<RelayedPeer>& from, const wire::ToWorld& note, Clock::time_point now);
  // These need the mutex.
  void enter(std::uint64_t number, const wire::Identity& identity);
  void queue_replies(RelayedPeer& to, std::vector<Frame> replies);
  void dismiss(RelayedPeer& peer, const v1::Goodbye& goodbye);
  void leave(std::uint64_t number);
  void write_next_letter();

  Lobby& lobby_;
  std::optional<Clock::duration> clock_offset_;
  Clock::time_point offset_taken_at_;

  mutable std::mutex mutex_;
  Line line_;
  std::unordered_map<std::uint64_t, Seated> peers_;
  std::deque<Letter> letters_;
  std::size_t letters_bytes_ = 0;
  std::vector<wire::Interest> interests_;
  std::vector<std::uint64_t> closed_;
  bool is_broken_ = false, has_ended_ = false;
};

}  // namespace cairn::server
