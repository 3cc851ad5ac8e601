#pragma once

#include "server/gateway/forwarder.hpp"
#include "server/gateway/news_reader.hpp"
#include "server/nats/bulletins.hpp"

namespace cairn::server {

/// A gateway's end of one link with its world, with the mirror and the clients that depend on it.
class WorldLink {
 public:
  /// What outlasts a link.
  struct Means {
    Bus& bus;
    const Subjects& subjects;
    Lobby& lobby;
    LinkMetrics& metrics;
    sim::Workers& workers;
    std::size_t memory_cap;
  };
  WorldLink(const Means& means, const wire::Answer& answer, Clock::time_point now);
  ~WorldLink();
  WorldLink(const WorldLink&) = delete;
  WorldLink& operator=(const WorldLink&) = delete;

  /// Throws proto::Malformed.
  void hear(std::string_view subject, std::string_view bytes, Clock::time_point now);
  /// Sends the clients what has been heard, and the world what they have asked.
  void work(Clock::time_point now);
  /// Says goodbye to the clients and to the world.
  void close(v1::Goodbye::Reason reason, const std::string& detail, Clock::time_point now);

  [[nodiscard]] const Line& line() const { return line_; }

  const std::uint64_t id;

 private:
  /// The bulletins of one pass, until its turn comes.
  struct Stash {
    std::vector<wire::Changes> columns;
    std::optional<wire::News> news;
    std::size_t bytes = 0;
  };

  void hear_bulletin(std::string_view subject, const std::string& bytes);
  Stash& stash_for(std::uint64_t pass, std::size_t bytes);
  void take_pass(const wire::Pass& pass, Clock::time_point now);
  /// Hears the news of this pass and any that were skipped, and returns its changes.
  std::array<MirrorFeed::Arrived, channels> take_stash(std::uint64_t pass);
  void take_subscriptions(const wire::Pass& pass);
  void follow_avatars(std::uint64_t pass, std::uint64_t tick, bool paused);
  void sweep();
  /// Sends away those that watch the most, so that the others' columns have room.
  void make_room(v1::Channel channel);
  void send_interest();
  void update_gauges();
  void flush(bool is_closing, Clock::time_point now);

  Means means_;
  std::string downlink_;
  Line line_;
  BulletinReader bulletins_;
  std::map<std::uint64_t, Stash> stashes_;
  std::size_t stashed_bytes_ = 0;
  Asking asking_;
  std::array<MirrorFeed, channels> feeds_;
  NewsReader news_;
  Audience audience_;
  Forwarder forwarder_;
  Outbox outbox_;
  std::optional<sim::Box> bounds_;
  std::vector<std::uint64_t> pilots_;
  std::uint64_t avatars_pass_ = 0, tick_ = 0;
  bool is_urgent_ = false;
  Clock::time_point round_at_{}, flushed_at_{}, swept_at_{};
};

}  // namespace cairn::server
