#pragma once

#include "server/admission/body_prices.hpp"
#include "server/admission/shares.hpp"
#include "server/paging/loader.hpp"

namespace cairn::server {

/// Decides when a request's turn has come: once it has been priced, what it needs is in memory, and there is a share
/// and a budget to pay for it. Until then it waits in the inbox, and holds up only its own client.
class Admission {
 public:
  /// How long a request waits for a share, a budget or memory before it is refused.
  static constexpr int patience_seconds = 3;

  /// What is known of the request at the head of a client's queue.
  struct Ticket {
    std::optional<sim::Edit> edit{};
    Price price{};
  };
  struct Decision {
    std::optional<Ticket> ticket{};  ///< None if it must wait.
    bool was_served = false;         ///< Some of its loading was done.
  };
  /// Checks a request and prices it, once. It throws Refused.
  using Appraise = std::function<Ticket(const Request&)>;

  Admission(Source& source, Background& background, const Limits& limits, int ticks_per_second);

  void begin_tick(std::uint64_t round, double load);
  /// Throws Refused. A request that must wait has to be the next of its client to be shown again.
  Decision consider(const Request& request, const Appraise& appraise);
  /// For a request that will not be shown again after all.
  void forget(const Peer& peer);
  /// For what a query turned out to cost beyond its price.
  void surcharge(Peer& peer, Work work) const { shares_.charge(peer, work); }
  Loader& loader() { return loader_; }

 private:
  struct Waiter {
    Ticket ticket;
    sim::Survey survey;
    std::size_t held_bytes = 0;  ///< Set aside for it, once its loading has begun.
    std::uint64_t served_at;
    std::optional<Work> aftermath{};
  };

  Decision decide(const Request& request, const Appraise& appraise);
  void require_fits(const Request& request, const Price& price) const;
  /// Returns whether all is loaded.
  bool load(Peer& peer, Waiter& waiter);
  [[nodiscard]] bool has_waited_long(std::uint64_t since) const { return round_ > since + patience_; }

  Source& source_;
  Limits limits_;
  std::uint64_t patience_, round_ = 0;
  Shares shares_;
  Loader loader_;
  std::optional<BodyPrices> bodies_;         ///< Made for the first edit of a tick.
  std::map<std::uint64_t, Waiter> waiters_;  ///< By client.
  std::size_t held_bytes_ = 0;
};

}  // namespace cairn::server
