#include "sim/oozes/flood.hpp"

#include <queue>
#include <tuple>

namespace cairn::sim {
namespace {

struct Stride {
  CellPos by;
  int cost;
};

// Going up and leaving the ground are dear, so the body is low, and hangs over edges.
constexpr std::array<Stride, 10> strides{{{{0, -1, 0}, 4},
                                          {{1, 0, 0}, 10},
                                          {{0, 0, 1}, 10},
                                          {{-1, 0, 0}, 10},
                                          {{0, 0, -1}, 10},
                                          {{1, 0, 1}, 14},
                                          {{-1, 0, 1}, 14},
                                          {{-1, 0, -1}, 14},
                                          {{1, 0, -1}, 14},
                                          {{0, 1, 0}, 12}}};
constexpr int aloft_cost = 3;
/// Once the body has its room, the search follows the body's own cells before any others.
constexpr int detour_cost = 1 << 12;
constexpr std::size_t searched_per_particle = 8, least_searched = 2048;

}  // namespace

bool Passages::is_open(CellPos pos) {
  const MaterialId id = cells_.material(pos);
  const Materials& materials = cells_.world().materials();
  return materials.is_fluid(id) || (materials[id].absorbs != air && is_own(pos));
}

std::optional<CellPos> Passages::step(CellPos from, CellPos by) {
  const Borders& borders = cells_.world().borders();
  const auto open_at = [&](CellPos offset) -> std::optional<CellPos> {
    const CellPos to = borders.fold(from + offset);
    return to != from && is_open(to) ? std::optional(to) : std::nullopt;
  };
  if (by.x != 0 && by.z != 0 && !open_at({by.x, 0, 0}) && !open_at({0, 0, by.z})) return std::nullopt;
  return open_at(by);
}

std::vector<Reached> flood_from(CellPos head, Passages& passages, std::size_t room, std::size_t to_find) {
  const auto rank = [](const Reached& cell) {
    const auto [x, y, z] = cell.offset;
    return std::tuple(cell.cost, x * x + y * y + z * z, cell.offset);
  };
  const auto is_dearer = [&](const Reached& a, const Reached& b) { return rank(a) > rank(b); };
  std::priority_queue<Reached, std::vector<Reached>, decltype(is_dearer)> frontier(is_dearer);
  frontier.push({head});
  std::unordered_map<CellPos, int, PosHash> cheapest{{head, 0}};
  cheapest.reserve(4 * room);
  std::vector<Reached> reached;
  while (!frontier.empty() && (reached.size() < room || to_find > 0) &&
         reached.size() < searched_per_particle * room + least_searched) {
    const Reached here = frontier.top();
    frontier.pop();
    if (here.cost != cheapest.at(here.pos)) continue;
    reached.push_back(here);
    if (passages.is_own(here.pos)) --to_find;
    for (const auto& [by, length] : strides) {
      const std::optional<CellPos> next = passages.step(here.pos, by);
      if (!next) continue;
      Reached there{*next, here.offset + by, 0, here.along, here.upward};
      (by.y > 0 ? there.upward : there.along) += length + (passages.is_grounded(*next) ? 0 : aloft_cost);
      if (reached.size() >= room && !passages.is_own(*next)) there.along += detour_cost;
      // As the sides of a right angle, which rounds the top. IEEE 754 fixes a square root's result.
      there.cost = static_cast<int>(std::sqrt(1.0 * there.along * there.along + 1.0 * there.upward * there.upward));
      const int cost = there.cost = std::max(there.cost, here.cost + 1);
      const auto [known, is_new] = cheapest.try_emplace(*next, cost);
      if (!is_new && known->second <= cost) continue;
      known->second = cost;
      frontier.push(there);
    }
  }
  return reached;
}

}  // namespace cairn::sim
