#pragma once

#include <condition_variable>

#include "server/gateway/knocker.hpp"
#include "server/gateway/world_link.hpp"

namespace cairn::server {

/// Serves a world that is elsewhere to the clients of a lobby. It has no socket, and whoever owns it says when to work.
/// Only `hear` is for any thread.
class Gateway {
 public:
  /// How often `work` should be called, if nothing comes.
  static constexpr std::chrono::milliseconds period{5};

  struct Setup {
    LinkOptions link;
    std::string name;  ///< By which the world's operators know it.
    int threads = 1;
    std::size_t memory_cap;
  };
  /// Throws formats::InputError.
  Gateway(const Setup& setup, Bus& bus, Lobby& lobby, LinkMetrics& metrics);

  /// Keeps a message for `work`, unless too many are waiting.
  void hear(std::string_view subject, std::string_view bytes);
  /// Returns when the world has sent something that is to be passed on, or else after a period.
  void wait();
  void work(Clock::time_point now);
  /// Says goodbye to the clients and to the world.
  void close(Clock::time_point now);

  /// It hears its world.
  [[nodiscard]] bool is_linked() const { return is_linked_; }
  [[nodiscard]] bool is_world_ready() const { return link_ && link_->line().status().is_ready(); }

 private:
  using Messages = std::vector<std::pair<std::string, std::string>>;

  Messages take_messages();
  void take(std::string_view subject, std::string_view bytes, Clock::time_point now);
  void lose_link(const std::string& why, Clock::time_point now);
  /// Without a link, a client is kept waiting for as long as one with a link would be.
  void turn_away_waiting(Clock::time_point now);
  void report(Clock::time_point now);

  Subjects subjects_;
  std::chrono::duration<double> patience_;
  sim::Workers workers_;
  WorldLink::Means means_;
  Knocker knocker_;
  std::optional<WorldLink> link_;
  bool is_linked_ = false;
  std::string reported_;
  std::optional<Clock::time_point> unlinked_since_;

  std::mutex mutex_;
  std::condition_variable has_come_;
  Messages messages_;
  std::size_t message_bytes_ = 0;
  bool has_packet_ = false;
};

}  // namespace cairn::server
