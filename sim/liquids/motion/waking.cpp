#include "sim/liquids/motion/waking.hpp"

namespace cairn::sim::hydro {
namespace {

/// A timer that is run down to this stays there for as long as something pushes. Such a run counts as calm.
constexpr float kept_awake = 2;
/// One that has more runs probably has most of those that are sealed.
constexpr int large_conduit = 1024;

class Waker {
 public:
  Waker(const Tick& tick, Sheet& sheet)
      : tick_(tick), sheet_(sheet), liquid_(sheet.liquid()), unsealed_(sheet.next_mark()), sealed_(sheet.next_mark()) {}

  /// Does what needs no other tile written to, and leaves the rest in the lists. Tiles may do this in parallel.
  void take_own(Pushes& pushes, std::vector<RunRef>& seeds) {
    std::erase_if(pushes.pushed, [&](RunRef run) {
      if (run.tile == pushes.tile && set_timer(run)) add_sealable_beside(run, seeds);
      return run.tile == pushes.tile;
    });
    std::erase_if(pushes.full, [&](RunRef run) {
      const bool is_seed = run.tile == pushes.tile && mark_if_sealed(run);
      if (is_seed) seeds.push_back(run);
      return is_seed;
    });
  }
  void start_from(std::vector<RunRef> seeds) { seeds_ = std::move(seeds); }

  void wake(RunRef run) {
    if (set_timer(run)) woken_.push_back(run);
  }

  /// One that air touches is as any other run, but may be the port of a conduit.
  void look_at_full(RunRef run) {
    if (is_sealed_now(run)) return seeds_.push_back(run);
    run.tile->for_each_link(run.index, [&](const LinkRef& link) {
      if (is_sealed_now(link.other)) {
        seeds_.push_back(link.other);
      } else if (!link.is_hatch  ? is_pushed(liquid_, run, link.other)
                 : link.sign < 0 ? is_hatch_pushed(liquid_, run, link.other)
                                 : is_hatch_pushed(liquid_, link.other, run)) {
        wake(run);
        wake(link.other);
      }
    });
  }

  std::vector<Conduit> find_conduits() {
    for (const RunRef run : woken_) {
      sheet_.surround(tick_, run.tile);
      add_sealable_beside(run, seeds_);
    }
    std::vector<Conduit> awake;
    for (const RunRef seed : seeds_) {
      if (Sheet::mark_of(seed) > sealed_ || !is_sealed_now(seed)) continue;
      Conduit conduit = gather(seed);
      // Nothing can enter or leave it, so there is nothing to wait for.
      if (conduit.ports.empty()) {
        for (const RunRef run : conduit.members) run[Node::timer] = std::min(run[Node::timer], 0.F);
      }
      const std::optional<float> timer = timer_for(conduit);
      if (!timer) continue;
      // Sums follow the order of the search, so that must not depend on where a change was noticed.
      if (const RunRef first = *std::ranges::min_element(conduit.members, comes_before); first != seed)
        conduit = gather(first);
      for (const RunRef run : conduit.members) run.tile->wake(run.index, *timer);
      conduit.seal();
      awake.push_back(std::move(conduit));
    }
    std::ranges::sort(awake, comes_before, [](const Conduit& conduit) { return conduit.members.front(); });
    for (std::size_t number = 0; number < awake.size(); ++number) {
      for (const RunRef run : awake[number].members) Sheet::mark_of(run) = number;
    }
    return awake;
  }

 private:
  /// Returns whether it was asleep and had not changed.
  static bool set_timer(RunRef run) {
    if (is_beyond(run.index)) return false;
    const float before = run[Node::timer];
    run.tile->wake(run.index, before > 0 ? kept_awake : Hydraulics::patience);
    return before == 0;
  }

  void add_sealable_beside(RunRef run, std::vector<RunRef>& seeds) const {
    run.tile->for_each_link(run.index, [&](const LinkRef& link) {
      if (may_seal(liquid_, link.other) && link.other.is_full()) seeds.push_back(link.other);
    });
  }

  /// For a full run, in a tile that is surrounded.
  bool mark_if_sealed(RunRef run) const {
    std::uint64_t& mark = Sheet::mark_of(run);
    if (mark < unsealed_) mark = is_sealed(liquid_, run) ? sealed_ : unsealed_;
    return mark >= sealed_;
  }

  [[gnu::noinline]] bool is_sealed_now(RunRef run) {
    if (!run.is_full()) return false;
    if (Sheet::mark_of(run) < unsealed_) sheet_.surround(tick_, run.tile);
    return mark_if_sealed(run);
  }

  [[gnu::flatten]] Conduit gather(RunRef first) {
    Conduit conduit{{first}, {}, {}};
    const std::uint64_t base = Sheet::mark_of(first) = sheet_.next_mark();
    for (int member = 0; member < std::ssize(conduit.members); ++member) {
      const RunRef run = conduit.members[member];
      if (member == large_conduit) {
        conduit.members.reserve(seeds_.size());
        conduit.joints.reserve(2 * seeds_.size());
      }
      run.tile->for_each_link(run.index, [&](const LinkRef& link) {
        // Only another liquid can leave an opening so low that nothing flows through it.
        const bool may_be_shut = !link.is_hatch && (run.tile->extents.has_layers ||
                                                    link.other.tile->extents.has_layers || is_beyond(link.other.index));
        if (may_be_shut && top_of(run, link.other) - sill_of(run, link.other) <= liquid_.cling) return;
        std::uint64_t& mark = Sheet::mark_of(link.other);
        if (mark < sealed_ && !is_sealed_now(link.other)) return conduit.ports.push_back({link, member});
        if (mark < base) {
          mark = sheet_.next_mark();
          conduit.members.push_back(link.other);
        } else if (mark < base + member) {
          conduit.joints.push_back({link, member, static_cast<int>(mark - base)});
        }
      });
    }
    return conduit;
  }

  /// The least that its members' timers must be. None if it sleeps.
  [[nodiscard]] std::optional<float> timer_for(const Conduit& conduit) const {
    float longest = 0;
    for (const RunRef run : conduit.members) longest = std::max(longest, run[Node::timer]);
    if (conduit.is_pushed(liquid_)) return longest > 0 ? kept_awake : Hydraulics::patience;
    const auto is_awake = [](const Conduit::Joint& port) { return port.link.other[Node::timer] > 0; };
    if (longest > 1 || std::ranges::any_of(conduit.ports, is_awake)) return kept_awake;
    return longest > 0 ? std::optional(longest) : std::nullopt;
  }

  const Tick& tick_;
  Sheet& sheet_;
  const Hydraulics& liquid_;
  std::uint64_t unsealed_, sealed_;  ///< The marks of full runs. Those of a conduit are higher.
  std::vector<RunRef> seeds_, woken_;
};

}  // namespace

std::vector<Conduit> wake_pushed(const Tick& tick, Sheet& sheet, std::span<Pushes> pushes) {
  Waker waker(tick, sheet);
  constexpr std::size_t tiles_per_task = 8;
  const auto take_own = [&](std::span<Pushes> batch, std::vector<RunRef>& seeds) {
    for (Pushes& found : batch) waker.take_own(found, seeds);
  };
  waker.start_from(tick.workers.gather_batches<RunRef>(pushes, tick.workers.batch_of(tiles_per_task), take_own));
  for (const Pushes& found : pushes) {
    for (const RunRef run : found.pushed) waker.wake(run);
    for (const RunRef run : found.full) waker.look_at_full(run);
  }
  return waker.find_conduits();
}

}  // namespace cairn::sim::hydro
