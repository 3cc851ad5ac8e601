#pragma once

#include "server/net/peer.hpp"

namespace cairn::server {

/// Divides the server's work: a budget for each tick, a share for each client, and one for everyone's large edits.
///
/// No price can foresee all that an edit sets moving. So the shares come back more slowly as ticks take longer, which
/// holds up those who ask for much, and hardly those who ask for little.
class Shares {
 public:
  static constexpr Work per_tick = 25 * work_per_ms, least_per_tick = 8 * work_per_ms, reserve = 5 * work_per_ms;
  /// An edit that costs more than the first is large. As the load rises, so is one that costs more than the second.
  static constexpr Work small_edit = 16 * work_per_ms, tiny_edit = work_per_ms;
  static constexpr Work large_per_second = 400 * work_per_ms, large_at_once = 200 * work_per_ms;

  /// No one request leaves a client waiting for longer, in a server that is not busy.
  static constexpr int most_seconds_owed = 3;

  /// A client may spend a second's worth at once.
  Shares(double work_ms_per_second, int ticks_per_second);

  /// `load` is how long ticks have lately taken, as a share of the time that they have.
  void begin_tick(double load);

  /// Tiny requests have a reserve, so that they do not wait in line behind everyone's larger ones.
  [[nodiscard]] bool tick_has_room(Work price) const {
    return tick_left_ > 0 || (price <= tiny_edit && reserve_left_ > 0);
  }
  [[nodiscard]] bool is_large(Work edit) const { return edit > small_edit_; }
  [[nodiscard]] bool has_room_for_large() const { return large_left_ > 0; }
  [[nodiscard]] bool has_share(const Peer& peer) const;
  [[nodiscard]] bool is_in_debt(const Peer& peer) const {
    return peer.standing.quota->paid_until > static_cast<Work>(repaid_);
  }

  /// Each may leave a debt.
  void charge_tick(Work work) { (tick_left_ > 0 ? tick_left_ : reserve_left_) -= work; }
  void charge_large(Work work);
  void charge(Peer& peer, Work work) const;

 private:
  Work per_client_;
  int ticks_per_second_;
  Work tick_left_ = 0, reserve_left_ = 0, large_left_ = large_at_once, small_edit_ = small_edit;
  double repaid_ = 0;  ///< To each client, since the start. One owes what its `paid_until` is beyond this.
};

}  // namespace cairn::server
