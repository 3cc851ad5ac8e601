// Dijkstra's search from the head, through fluid and the ooze's own cells. A path's cost joins its length along the
// ground and its climb as the sides of a right angle, so the cheapest cells make a low dome. Ties go by distance and
// then by position, so the order is fixed.
#include "sim/oozes/flood.hpp"

#include <utility>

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

/// The cells that wait, by cost. Costs only rise, and but for a detour by little, so they need no heap.
class Frontier {
 public:
  /// Sorts by distance from the head and then by offset. Its low bits are the cell's number.
  __extension__ using Key = unsigned __int128;

  void clear() {
    for_each_bit(std::exchange(filled_, 0), [&](int level) { levels_[level].clear(); });
    far_.clear();
    cost_ = 0;
    least_far_ = INT32_MAX;
    heaped_ = 0;
  }

  void add(const Reached& cell, std::size_t number) {
    const auto [x, y, z] = cell.offset;
    const auto biased = [](int step) { return static_cast<std::uint64_t>(step) + (1 << 20); };
    const Key key = Key{static_cast<std::uint32_t>(x * x + y * y + z * z)} << 96 |
                    Key{biased(x) << 42 | biased(y) << 21 | biased(z)} << 32 | number;
    if (cell.cost - cost_ < chunk_edge) return add_near(cell.cost, key);
    far_.emplace_back(cell.cost, key);
    least_far_ = std::min(least_far_, cell.cost);
  }

  /// Takes those of the lowest cost, in no order. None, if none wait.
  void take_cheapest(std::vector<Key>& keys) {
    keys.clear();
    if (filled_ == 0 && far_.empty()) return;
    cost_ = std::min(least_far_, filled_ == 0 ? INT32_MAX : cost_ + std::countr_zero(std::rotr(filled_, cost_)));
    while (least_far_ == cost_) {
      while (heaped_ < std::ssize(far_)) std::push_heap(far_.begin(), far_.begin() + ++heaped_, std::greater{});
      std::ranges::pop_heap(far_, std::greater{});
      add_near(cost_, far_.back().second);
      far_.resize(--heaped_);
      least_far_ = far_.empty() ? INT32_MAX : far_.front().first;
    }
    filled_ &= ~bit(within_chunk(cost_));
    keys.swap(levels_[within_chunk(cost_)]);
  }

 private:
  void add_near(int cost, Key key) {
    levels_[within_chunk(cost)].push_back(key);
    filled_ |= bit(within_chunk(cost));
  }

  std::array<std::vector<Key>, chunk_edge> levels_;  ///< A ring.
  std::uint32_t filled_ = 0;
  std::vector<std::pair<int, Key>> far_;  ///< Mostly never needed, so it is made a heap only when it is.
  std::ptrdiff_t heaped_ = 0;
  int cost_ = 0, least_far_ = INT32_MAX;
};

int cost_of(int along, int upward) {
  // As the sides of a right angle, which rounds the top. IEEE 754 fixes a square root's result.
  return upward == 0 ? along : static_cast<int>(std::sqrt(1.0 * along * along + 1.0 * upward * upward));
}

}  // namespace

Passages::Passages(const World& world, CellPos head, int particles) : cells_(world) {
  int reach = 4;
  while (reach * reach * reach < 8 * particles) ++reach;
  near_ = {head - CellPos{reach, reach / 3 + 2, reach}, head + CellPos{reach, reach * 2 / 3, reach}};
  size_ = near_.size();
  thread_local std::vector<Note> memory;
  memory.clear();
  memory.resize(near_.volume());
  near_notes_ = memory;
}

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

[[gnu::flatten]] std::vector<Reached> Passages::flood_from(CellPos head, std::size_t room, std::size_t to_find) {
  thread_local std::vector<Reached> offered_memory;
  thread_local Frontier frontier_memory;
  std::vector<Reached>& offered = offered_memory = {{head}};
  Frontier& frontier = frontier_memory;
  std::vector<Reached> reached;
  reached.reserve(2 * room);
  // `note_by(step)` gives the note of a cell that is beside this one, or under one that is.
  const auto offer_around = [&](const Reached& here, auto place_by, auto note_by, auto is_open_by) {
#pragma GCC unroll 10
    for (const auto& [by, length] : strides) {
      Note& note = note_by(by);
      if (note.kind == Kind::wall || note.cheapest() <= here.cost + 1) continue;
      int along = here.along, upward = here.upward;
      (by.y > 0 ? upward : along) += length + (note_by(by - up).kind == Kind::wall ? 0 : aloft_cost);
      if (reached.size() >= room && note.kind != Kind::own) along += detour_cost;
      const int cost = std::max(cost_of(along, upward), here.cost + 1);
      if (note.cheapest() <= cost || !is_open_by(by)) continue;
      note.offer(cost);
      offered.push_back({place_by(by), here.offset + by, cost, along, upward});
      frontier.add(offered.back(), offered.size() - 1);
    }
  };
  const Box& bounds = cells_.world().bounds();
  const Box inner =
      Box{near_.low + up, near_.high}
          .clipped({{bounds.low.x, INT32_MIN / 2, bounds.low.z}, {bounds.high.x, INT32_MAX / 2, bounds.high.z}})
          .grown(-1);
  const auto reach = [&](Reached here) {
    reached.push_back(here);
    if (is_own(here.pos)) --to_find;
    if (!inner.contains(here.pos)) {
      const auto place_by = [&](CellPos by) { return cells_.world().borders().fold(here.pos + by); };
      return offer_around(
          here, place_by, [&](CellPos by) -> Note& { return note_of(place_by(by)); },
          [&](CellPos by) { return has_way_round(here.pos, by); });
    }
    Note* own = &near_notes_[index_of(here.pos - near_.low)];
    const auto note_by = [&](CellPos by) -> Note& { return filled_in(own[index_of(by)], here.pos + by); };
    const auto has_way = [&](CellPos by) {
      return by.x == 0 || by.z == 0 || note_by({by.x, 0, 0}).kind != Kind::wall ||
             note_by({0, 0, by.z}).kind != Kind::wall;
    };
    offer_around(
        here, [&](CellPos by) { return here.pos + by; }, note_by, has_way);
  };
  const auto goes_on = [&] {
    return (reached.size() < room || to_find > 0) && reached.size() < searched_per_particle * room + least_searched;
  };
  const auto cell_of = [&](Frontier::Key key) -> const Reached& { return offered[static_cast<std::uint32_t>(key)]; };

  frontier.clear();
  frontier.add(offered.front(), 0);
  note_of(head).offer(0);
  std::vector<Frontier::Key> keys;
  for (frontier.take_cheapest(keys); !keys.empty() && goes_on(); frontier.take_cheapest(keys)) {
    std::erase_if(keys, [&](Frontier::Key key) { return cell_of(key).cost != note_at(cell_of(key).pos).cheapest(); });
    std::ranges::sort(keys);
    for (auto key = keys.begin(); key != keys.end() && goes_on(); ++key) reach(cell_of(*key));
  }
  return reached;
}

}  // namespace cairn::sim
