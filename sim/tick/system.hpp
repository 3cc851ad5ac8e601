#pragma once

#include "sim/tick/tick.hpp"

namespace cairn::sim {

/// How far from its pending work a system reads or writes in one step. Work is woken by whole layers of a chunk, so
/// this counts columns of 32 x 32 cells. Assertions hold a system to it.
struct Reach {
  std::optional<int> columns;

  /// For a system that works on whole connected things, however far they run.
  static Reach connected() { return {}; }
};

/// One phase of a tick. It hears of every change, and keeps its own list of where it may have work. That list is only
/// a saving: waking more must never alter what the system does.
class System {
 public:
  System() = default;
  System(const System&) = delete;
  System& operator=(const System&) = delete;
  virtual ~System() = default;

  [[nodiscard]] virtual Reach reach() const = 0;
  /// Systems may hear at the same time, on different threads.
  virtual void notice(const World& world, const Changes& changes) = 0;
  /// Once, when it has heard of all that a world was built or loaded with.
  virtual void start(const Tick&) {}
  virtual void step(const Tick& tick) = 0;
  [[nodiscard]] virtual bool at_rest() const = 0;
  /// Adds the columns that have work waiting. A system that is restored, and hears that just these changed, must go on
  /// as this one would. They may be in any order, repeat, and overhang the world.
  virtual void list_pending(std::vector<ColumnPos>& columns) const = 0;
  /// For people: adds the chunks that keep it from rest. Nothing that is simulated depends on this.
  virtual void list_awake(const World& world, std::vector<ChunkPos>& chunks) const = 0;

  // State of its own. Most have none, since theirs is all in the cells or the object table.

  virtual void save(StateWriter&) const {}
  /// Called only if something was saved. Throws std::invalid_argument if that does not fit the world.
  virtual void restore(StateReader&, const World&) {}
  /// Mixes that state into the world's hash.
  [[nodiscard]] virtual std::uint64_t hash(std::uint64_t so_far, Workers&) const { return so_far; }

  // Caches of the cells. A system does not hear of a column that was generated or loaded at rest until it matters.

  /// It is about to hear of a change in or near these columns, of which it may know nothing.
  virtual void meet(const World&, std::span<const ColumnPos>) {}
  /// A column has left memory, so what is cached of it should too. It is `met_again` before it matters, unless
  /// something near it is changing.
  virtual void forget(const World&, ColumnPos, bool /*met_again*/) {}
  /// The memory of its caches: all of it, or that of one column.
  [[nodiscard]] virtual std::size_t bytes(std::optional<ColumnPos>) const { return 0; }
};

/// A system that only does what it is handed, wherever that is, and so never keeps a world awake.
class DrivenSystem : public System {
 public:
  [[nodiscard]] Reach reach() const override { return Reach::connected(); }
  void notice(const World&, const Changes&) override {}
  [[nodiscard]] bool at_rest() const override { return true; }
  void list_pending(std::vector<ColumnPos>&) const override {}
  void list_awake(const World&, std::vector<ChunkPos>&) const override {}
};

}  // namespace cairn::sim
