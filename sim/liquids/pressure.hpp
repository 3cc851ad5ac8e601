#pragma once

#include <unordered_map>
#include <unordered_set>

#include "sim/liquids/levelling.hpp"
#include "sim/tick/system.hpp"

namespace cairn::sim {

/// Levels connected vessels. Pools that touch form a body, and each step moves a limited amount from a body's highest
/// surfaces to its lowest. Every unit moved ends lower than it began, so it comes to rest.
///
/// Pools are kept, and found again only in columns that changed: the still part of a lake costs a visit to each column.
class Pressure final : public System {
 public:
  /// A step costs about as much as a tick of flow, so it is taken less often, and goes further.
  static constexpr int ticks_per_step = 4;

  explicit Pressure(const Materials& materials);

  [[nodiscard]] Reach reach() const override { return Reach::connected(); }
  void notice(const World& world, const Changes& changes) override;
  void step(const Tick& tick) override;
  [[nodiscard]] bool at_rest() const override { return changed_.empty(); }
  void list_awake(const World& world, std::vector<ChunkPos>& chunks) const override;
  void list_pending(std::vector<ColumnPos>& columns) const override;
  [[nodiscard]] std::size_t bytes(std::optional<ColumnPos> column) const override;
  void meet(const World& world, std::span<const ColumnPos> columns) override;
  void forget(const World& world, ColumnPos column, bool met_again) override;

  /// Those of the last step.
  [[nodiscard]] const std::vector<Transfer>& transfers() const { return transfers_; }
  [[nodiscard]] std::uint64_t steps_taken() const { return steps_taken_; }

 private:
  struct Site;
  struct PoolRef {
    Site* site;
    std::uint32_t index;

    bool operator==(const PoolRef&) const = default;
    [[nodiscard]] const Pool& pool() const { return site->found.pools[index]; }
  };
  struct PoolState {
    std::vector<PoolRef> links;
    std::uint64_t visited_in = 0;
  };
  struct Site {
    ColumnPos pos;
    ColumnPools found;
    std::vector<PoolState> states;
    std::size_t bytes = 0;
    bool is_surrounded = false;  ///< Each column that its pools may run on into has been searched.
  };

  Site* find_site(ColumnPos pos);
  void refresh_sites(const Tick& tick, const std::vector<ColumnPos>& columns);
  /// The changed columns, and those that their pools ran on into: a change may have cut a body in two.
  std::vector<ColumnPos> seeds(const World& world);
  void erase_site(const Borders& borders, ColumnPos column);
  /// Searches these columns, and on through those beside them for as far as pools run. Returns whether it found any.
  bool find_missing_sites(const Tick& tick, std::vector<ColumnPos> front);
  void link(const Borders& borders, Site& site);
  std::vector<LiquidBody> disturbed_bodies(const Tick& tick);
  /// A body ends where the focus does.
  LiquidBody gather_body(PoolRef first, Focus& focus, std::vector<ColumnPos>& unsurrounded) const;

  SoughtMaterials liquids_;
  std::unordered_map<ColumnPos, Site, PosHash> sites_;
  std::unordered_set<ColumnPos, PosHash>
      unsearched_;  ///< Those near changes that may hold pools, and yet have no site.
  std::vector<ColumnPos> changed_;
  std::vector<Transfer> transfers_;
  std::uint64_t focus_version_ = 0, steps_taken_ = 0, gatherings_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace cairn::sim
