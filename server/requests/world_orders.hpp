#pragma once

#include "server/net/inbox.hpp"
#include "server/players/inquiry.hpp"
#include "server/players/undo.hpp"
#include "server/source.hpp"

namespace cairn::server {

/// Carries out the orders that take ticks, one after another: who, undo, reset and amend.
class WorldOrders {
 public:
  using Reply = std::function<void(const Request&, v1::ServerMessage)>;

  WorldOrders(const Source& source, const Roster& roster) : source_(source), roster_(roster) {}

  /// Throws Refused.
  void add(const Request& order);
  /// Whether the next is a reset or an amendment, which must wait until nothing else is reading the world.
  [[nodiscard]] bool wants_to_remake() const;
  /// Call before each tick. If it returns an edit, that tick must run.
  std::optional<v1::ClientMessage> work(bool may_remake);
  /// Call after each tick.
  void answer(const Reply& reply);

 private:
  struct Order {
    Request request;
    std::variant<std::monostate, Inquiry, Undo> task{};
    std::optional<v1::ServerMessage> reply{};
  };

  /// Throws Refused, proto::Malformed or formats::InputError.
  std::optional<v1::ClientMessage> work_on(Order& order, bool may_remake) const;

  const Source& source_;
  const Roster& roster_;
  std::deque<Order> orders_;
};

}  // namespace cairn::server
