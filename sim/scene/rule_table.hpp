#pragma once

#include <bitset>
#include <optional>
#include <vector>

#include "sim/materials/materials.hpp"

namespace cairn::sim {

/// Saved worlds hold the numbers of these two, so add only at the end.
enum class Neighbourhood : std::uint8_t { von_neumann, moore, extended };
enum class Axes : std::uint8_t { xyz, xz, xy, yz };

/// How far a neighbourhood goes along each axis.
CellPos reach_of(Neighbourhood neighbourhood, Axes axes);
int size_of(Neighbourhood neighbourhood, Axes axes);

struct CountTest {
  static constexpr int most_neighbours = 124;

  std::vector<MaterialId> materials;  ///< Counted together. In order, and each once.
  std::bitset<most_neighbours + 1> allowed{};
};

/// How long a rule's tests must hold before it applies. It is worked out when they begin to.
struct Wait {
  static constexpr int most_ticks = 65535;

  int shortest = 1, longest = 1;
  /// In place of those two: by the count of the rule's first test. The last entry stands for all higher counts.
  std::vector<int> by_count{};
  int wind = 0;  ///< The hundredths of the wait that a gale takes off.
};

/// A graded quantity is stored as a share of this.
inline constexpr int whole_quantity = 1 << 14;

/// One line of a rule table. docs/rules.md explains each part.
struct CellRule {
  static constexpr std::size_t most_tests = 8;

  MaterialId from = air, to = air;
  Neighbourhood neighbourhood = Neighbourhood::moore;
  Axes axes = Axes::xyz;
  std::vector<CountTest> tests{};
  double chance = 1;
  std::optional<Wait> wait{};
  int least_quantity = 0, most_quantity = whole_quantity;

  /// Whether it could change a cell where there are only these materials, and none of the quantity.
  [[nodiscard]] bool can_start_among(const std::bitset<256>& materials) const;
};

/// A value from 0 to 1 in each cell of the materials that carry it, which spreads as heat does.
struct Quantity {
  struct Carrier {
    MaterialId material = air;
    double weight = 1;
    std::optional<double> held_at{};  ///< For a source or a sink.
  };
  static constexpr double fastest_decay = 0.125;

  std::vector<Carrier> carriers{};  ///< None, if the scene has no quantity.
  double chance = 1, decay = 0;
};

struct RuleTable {
  static constexpr std::size_t most_rules = 255;
  static constexpr double fastest = 1000;
  /// A rule that needs nothing but air runs in all of a world, so that may be no larger than this.
  static constexpr std::int64_t most_chunks_to_fill = 1 << 15;

  std::vector<CellRule> rules{};
  Quantity quantity{};
  double speed = 1;  ///< Scales every chance.

  /// Throws std::invalid_argument.
  void validate(const Materials& materials) const;
};

}  // namespace cairn::sim
