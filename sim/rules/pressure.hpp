#pragma once

#include <map>
#include <set>

#include "sim/rules/pools.hpp"

namespace cairn::sim {

/// Levels connected vessels. Pools that touch form a body, and each step moves a limited amount from a body's highest
/// surfaces to its lowest. Every unit moved ends lower than it began, so it comes to rest.
///
/// Pools are kept, and found again only in columns that changed: the still part of a lake costs a visit to each column.
class Pressure {
 public:
  /// A step costs about as much as a tick of flow, so it is taken less often, and goes further.
  static constexpr int ticks_per_step = 4;

  explicit Pressure(const Materials& materials);

  void notice(const World& world, const Changes& changes);
  void step(const Tick& tick);
  [[nodiscard]] bool at_rest() const { return changed_.empty(); }

 private:
  struct Site;
  struct PoolRef {
    Site* site;
    std::uint32_t index;

    bool operator==(const PoolRef&) const = default;
    [[nodiscard]] const Pool& pool() const { return site->found.pools[index]; }
  };
  /// What a pool's surfaces do in this step: go to a mark, and some of them one unit beyond.
  struct Order {
    std::int32_t mark = INT32_MIN / 2;
    Footprint beyond{};  ///< Two surfaces over one spot are too far apart to meet at a mark.
  };
  struct PoolState {
    std::vector<PoolRef> links;
    std::uint64_t visited_in = 0;
    std::array<Order, 2> orders;
  };
  struct Site {
    ColumnPos pos;
    ColumnPools found;
    std::vector<PoolState> states;
  };
  using Body = std::vector<PoolRef>;

  Site* find_site(ColumnPos pos);
  void refresh_sites(const Tick& tick);
  void link(Site& site);
  static Body gather_body(PoolRef first, std::uint64_t tick);
  /// Returns false if the body is level.
  static bool give_orders(Body& body);
  static void share_out(Body& body, Move move, std::int32_t mark, std::int64_t left);
  static void carry_out(Site& site, Column& column, int floor);

  std::bitset<256> unplaced_;
  std::vector<MaterialId> liquids_;
  std::map<ColumnPos, Site> sites_;
  std::set<ColumnPos> changed_;
  std::set<ColumnPos> unlevel_;  ///< Their body may be cut off from the columns in which it moved.
};

}  // namespace cairn::sim
