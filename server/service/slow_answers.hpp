#pragma once

#include <list>

#include "server/net/inbox.hpp"
#include "server/paging/background.hpp"
#include "server/requests/slow_answer.hpp"

namespace cairn::server {

/// Finishes answers on a thread of their own, one after another, so that they hold up neither ticks nor terrain.
class SlowAnswers {
 public:
  SlowAnswers() = default;
  SlowAnswers(const SlowAnswers&) = delete;
  SlowAnswers& operator=(const SlowAnswers&) = delete;
  ~SlowAnswers();

  /// Throws Refused if that client, or all together, have as many under way as they may, or if those hold an
  /// eighth of the world's memory.
  void add(const Request& request, std::unique_ptr<SlowAnswer> answer, std::size_t world_memory);
  /// Calls `reply` for each that is ready.
  void deliver(const std::function<void(const Request&, v1::ServerMessage)>& reply);
  [[nodiscard]] bool empty() const { return waiting_.empty(); }

 private:
  struct Waiting {
    Request request;
    std::size_t bytes;
    std::stop_source stop;
    std::future<std::optional<v1::ServerMessage>> reply{};
  };

  std::list<Waiting> waiting_;
  Background thread_{1};
};

}  // namespace cairn::server
