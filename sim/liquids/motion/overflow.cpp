// A cut leaves the giver with more, which may pass the trouble on. Moves only shrink, so that ends; but it could go
// round a loop many times, a unit at a time. So what has been in trouble too often takes in no more than is safe
// whatever else is cut, and is never in trouble again.
#include "sim/liquids/motion/overflow.hpp"

#include "sim/liquids/motion/pushes.hpp"

namespace cairn::sim::hydro {
namespace {

constexpr int most_turns = 12;
constexpr std::size_t look_ahead = 4;

/// What a refusal reads has long left the cache, and no other thread can work meanwhile.
void prefetch_around(RunRef run) {
  Tile& tile = *run.tile;
  for (const int offset : {-chunk_edge, 0, chunk_edge}) {
    if (run.index >= layer_cells || run.index + offset < 0) continue;
    const int index = run.index + offset;
    const auto fetch = [](const auto* values, int at) { sim::prefetch(values, at, at + 1); };
    for (const Node::Field field : {Node::gain, Node::bed, Node::held, Node::roof, Node::falling, Node::sealed})
      fetch(tile.nodes[field], index);
    for (LinkPlanes& links : tile.rows) fetch(links[Link::move], index);
    fetch(tile.layout.runs.data(), std::min(index, layer_cells));
  }
}

class Returns {
 public:
  Returns(Sheet& sheet, std::span<const Conduit> conduits)
      : liquid_(sheet.liquid()),
        conduits_(conduits),
        first_mark_(sheet.next_mark(most_turns)),
        turns_(conduits.size()),
        is_waiting_(conduits.size(), true) {}

  void hold_back(const Pocket& pocket) {
    links_.clear();
    for (const RunRef run : pocket.runs) {
      run.tile->for_each_link(run.index, [&](const LinkRef& link) {
        if (!link.links->empty() && std::ranges::count(pocket.runs, link.other) == 0) links_.emplace_back(run, link);
      });
    }
    cut(-1, total(-1) - total(1) / 2);
    for (const RunRef run : pocket.runs) add(run);
  }

  void run(std::span<const RunRef> overfilled) {
    runs_.insert(runs_.end(), overfilled.begin(), overfilled.end());
    // A conduit has many ports, so it waits until the runs have done all that they can.
    do {
      while (!runs_.empty()) {
        const std::vector<RunRef> due = std::exchange(runs_, {});
        for (std::size_t next = look_ahead; const RunRef run : due) {
          if (next < due.size()) prefetch_around(due[next++]);
          if (run[Node::gain] > run.room()) refuse(run);
        }
      }
      for (std::size_t number = 0; number < conduits_.size(); ++number) {
        if (is_waiting_[number]) balance(number);
      }
    } while (!runs_.empty());
  }

 private:
  void add(RunRef run) {
    if (run[Node::sealed] != 0) {
      is_waiting_[Sheet::mark_of(run)] = true;
    } else if (run[Node::gain] > run.room()) {
      runs_.push_back(run);
    }
  }

  [[nodiscard]] std::int64_t total(float way) const {
    std::int64_t units = 0;
    for (const auto& entry : links_) units += static_cast<std::int64_t>(std::max(0.F, way * entry.second.inflow()));
    return units;
  }

  void refuse(RunRef run) {
    links_.clear();
    run.tile->for_each_link(run.index, [&](const LinkRef& link) {
      if (!link.links->empty() && link.inflow() > 0) links_.emplace_back(run, link);
    });
    std::uint64_t& mark = Sheet::mark_of(run);
    mark = std::max(mark + 1, first_mark_);
    const auto room = static_cast<std::int64_t>(run.room());
    cut(1, mark + 1 >= first_mark_ + most_turns ? total(1) - room : static_cast<std::int64_t>(run[Node::gain]) - room);
    if (!may_seal(liquid_, run)) return;
    run.tile->set_seal(run.index, Seal::pressed);
    run[Node::pressure] = run[Node::load];
    run.tile->wake(run.index, 2);
  }

  void balance(std::size_t number) {
    const Conduit& conduit = conduits_[number];
    is_waiting_[number] = false;
    links_.clear();
    for (const Conduit::Joint& port : conduit.ports) links_.emplace_back(conduit.members[port.member], port.link);
    const std::int64_t in = total(1), out = total(-1);
    if (in == out) return;
    if (++turns_[number] >= most_turns) {
      cut(1, in);
      return cut(-1, out);
    }
    // A run that has refused something is to end full, so that it can seal. So other ports go first.
    const auto has_refused = [&](const auto& entry) { return Sheet::mark_of(entry.second.other) >= first_mark_; };
    const auto refusing = std::stable_partition(links_.begin(), links_.end(), std::not_fn(has_refused));
    std::vector<std::pair<RunRef, LinkRef>> last(refusing, links_.end());
    links_.erase(refusing, links_.end());
    const float way = in > out ? 1 : -1;
    const std::int64_t excess = std::abs(in - out), first = std::min(excess, total(way));
    cut(way, first);
    links_ = std::move(last);
    cut(way, excess - first);
  }

  /// Takes so many units off the moves that come in, or with -1 go out, in proportion.
  void cut(float way, std::int64_t units) {
    std::int64_t left = total(way);
    for (const auto& [run, link] : links_) {
      const auto size = static_cast<std::int64_t>(way * link.inflow());
      if (size <= 0 || units <= 0) continue;
      const std::int64_t share = (2 * size * units + left) / (2 * left);
      units -= share;
      left -= size;
      const float less = way * static_cast<float>(share);
      link[Link::move] -= link.sign * less;
      run[Node::gain] -= less;
      if (is_beyond(link.other.index)) continue;
      link.other[Node::gain] += less;
      if (less > 0) add(link.other);
    }
  }

  const Hydraulics& liquid_;
  std::span<const Conduit> conduits_;
  std::uint64_t first_mark_;  ///< A run's mark counts its turns from this.
  std::vector<int> turns_;
  std::vector<bool> is_waiting_;
  std::vector<RunRef> runs_;
  std::vector<std::pair<RunRef, LinkRef>> links_;
};

}  // namespace

void hand_back(Sheet& sheet, std::span<const Conduit> conduits, std::span<const Pocket> pockets,
               std::span<const RunRef> overfilled) {
  Returns returns(sheet, conduits);
  for (const Pocket& pocket : pockets) returns.hold_back(pocket);
  returns.run(overfilled);
}

}  // namespace cairn::sim::hydro
