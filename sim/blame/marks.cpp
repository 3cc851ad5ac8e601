#include "sim/blame/marks.hpp"

namespace cairn::sim {

void Marks::set_time(std::uint64_t tick) {
  // By the clock alone, so that a world that was loaded has room for just what this one has.
  constexpr int bits_between_sweeps = 7;
  if (now_ != 0 && tick >> bits_between_sweeps != now_ >> bits_between_sweeps) {
    const std::uint64_t swept_at = tick >> bits_between_sweeps << bits_between_sweeps;
    std::erase_if(marks_, [&](const auto& entry) { return entry.second.until <= swept_at; });
  }
  now_ = tick;
}

void Marks::put(CellPos brick, Mark mark) {
  if (marks_.size() >= most && !marks_.contains(brick)) return;
  Mark& kept = marks_[brick];
  if (mark.until >= kept.until) kept = mark;
  last_fades_ = std::max(last_fades_, mark.until);
}

void Marks::erase(Author author) {
  std::erase_if(marks_, [&](const auto& entry) { return entry.second.author == author; });
}

Marks::Mark Marks::at(CellPos brick) const {
  const auto found = marks_.find(brick);
  return found != marks_.end() && found->second.until > now_ ? found->second : Mark{};
}

Marks::Mark Marks::within(const Box& cells) const {
  const Box bricks{brick_of(cells.low), brick_of(cells.high)};
  Mark latest;
  if (empty()) return latest;
  if (std::cmp_less(bricks.volume(), marks_.size())) {
    bricks.for_each_cell([&](CellPos brick) { latest = latest.or_later(at(brick)); });
    return latest;
  }
  for (const auto& [brick, mark] : marks_) {
    if (mark.until > now_ && bricks.contains(brick)) latest = latest.or_later(mark);
  }
  return latest;
}

void Marks::save(StateWriter& writer) const {
  std::vector<std::pair<CellPos, Mark>> all(marks_.begin(), marks_.end());
  std::ranges::sort(all, {}, &std::pair<CellPos, Mark>::first);
  writer(now_, all);
}

void Marks::restore(StateReader& reader) {
  std::map<CellPos, Mark> all;
  reader(now_, all);
  for (const auto& [brick, mark] : all) put(brick, mark);
}

}  // namespace cairn::sim
