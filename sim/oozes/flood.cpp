// Dijkstra's search from the head, through fluid and the ooze's own cells. A path's cost joins its length along the
// ground and its climb as the sides of a right angle, so the cheapest cells make a low dome. Ties go by distance and
// then by position, so the order is fixed.
#include "sim/oozes/flood.hpp"

#include <queue>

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

struct Waiting {
  std::uint64_t rank;  ///< Its cost, and then its distance from the head.
  std::uint32_t index;
};

std::uint64_t rank_of(const Reached& cell) {
  const auto [x, y, z] = cell.offset;
  return static_cast<std::uint64_t>(cell.cost) << 32 | static_cast<std::uint32_t>(x * x + y * y + z * z);
}

}  // namespace

bool Passages::has_way_round(CellPos from, CellPos by) {
  const auto leads_on = [&](CellPos offset) {
    const CellPos to = cells_.world().borders().fold(from + offset);
    return to != from && is_open(to);
  };
  return by.x == 0 || by.z == 0 || leads_on({by.x, 0, 0}) || leads_on({0, 0, by.z});
}

std::optional<CellPos> Passages::step(CellPos from, CellPos by) {
  const CellPos to = cells_.world().borders().fold(from + by);
  return to != from && is_open(to) && has_way_round(from, by) ? std::optional(to) : std::nullopt;
}

std::vector<Reached> Passages::flood_from(CellPos head, std::size_t room, std::size_t to_find) {
  std::vector<Reached> offered{{head}}, reached;
  offered.reserve(4 * room);
  reached.reserve(room);
  const auto is_dearer = [&](Waiting a, Waiting b) {
    return a.rank != b.rank ? a.rank > b.rank : offered[a.index].offset > offered[b.index].offset;
  };
  std::priority_queue<Waiting, std::vector<Waiting>, decltype(is_dearer)> frontier(is_dearer);
  frontier.push({0, 0});
  note_of(head).cheapest = 0;
  while (!frontier.empty() && (reached.size() < room || to_find > 0) &&
         reached.size() < searched_per_particle * room + least_searched) {
    const Reached here = offered[frontier.top().index];
    frontier.pop();
    const Note own = notes_[here.pos];
    if (here.cost != own.cheapest) continue;
    reached.push_back(here);
    if (own.kind == Kind::own) --to_find;
    for (const auto& [by, length] : strides) {
      const CellPos next = cells_.world().borders().fold(here.pos + by);
      Note& note = note_of(next);
      if (note.kind == Kind::wall || note.cheapest <= here.cost + 1) continue;
      Reached there{next, here.offset + by, 0, here.along, here.upward};
      (by.y > 0 ? there.upward : there.along) += length + (is_grounded(next) ? 0 : aloft_cost);
      if (reached.size() >= room && note.kind != Kind::own) there.along += detour_cost;
      // As the sides of a right angle, which rounds the top. IEEE 754 fixes a square root's result.
      there.cost = static_cast<int>(std::sqrt(1.0 * there.along * there.along + 1.0 * there.upward * there.upward));
      there.cost = std::max(there.cost, here.cost + 1);
      if (note.cheapest <= there.cost || !has_way_round(here.pos, by)) continue;
      note.cheapest = there.cost;
      offered.push_back(there);
      frontier.push({rank_of(there), static_cast<std::uint32_t>(offered.size() - 1)});
    }
  }
  return reached;
}

}  // namespace cairn::sim
