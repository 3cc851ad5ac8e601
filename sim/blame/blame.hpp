#pragma once

#include "sim/blame/marks.hpp"
#include "sim/tick/system.hpp"

namespace cairn::sim {

/// How what a phase changes is traced to a player.
enum class Trail : std::uint8_t { none, structure, bodies, heat };

/// Follows each player's edits through what they set off. It gives events their authors and lists deeds. The physics
/// never reads it, and it costs nothing while no player has done anything lately.
class Blame final : public DrivenSystem {
 public:
  /// It comes first, to set its clock.
  void step(const Tick& tick) override;

  /// These enclose a phase, or one edit.
  void begin(const Tick& tick, Trail trail);
  void end(const Tick& tick, Trail trail);
  void begin(const Tick& tick, Author author);
  void end(const Tick& tick, Author author, const Edit& edit);

  /// An avatar has put its weight on a block.
  void tread(CellPos block, Author author);
  /// Forgets a player. Returns the bodies that came of what it did from a tick on.
  std::vector<ObjectId> pardon(Author author, std::uint64_t since);
  /// The world's tick, as clients know it.
  void set_date(std::uint64_t date) { date_ = date; }

  [[nodiscard]] Author of_fire(const Box& cells) const;
  /// Who has just changed the blocks here.
  [[nodiscard]] Author of_blocks(const Box& cells) const;
  [[nodiscard]] Author of_body(ObjectId id) const;

  void save(StateWriter& writer) const override;
  void restore(StateReader& reader, const World& world) override;

 private:
  struct Missile {
    Author maker = 0;  ///< Who set it loose, and so has its blocks where they land.
    Author mover = 0;  ///< Who last pushed it, and so has what it breaks.
    std::uint64_t made_at = 0;
    Box place{};  ///< Where it last was.

    static void fields(auto& self, auto& archive) {
      archive(self.maker, self.mover, self.made_at, self.place.low, self.place.high);
    }
  };
  /// Hot liquid runs on, and leaves no marks as it goes.
  struct Spill {
    CellPos place;
    Marks::Mark mark;

    static void fields(auto& self, auto& archive) { archive(self.place, self.mark); }
  };

  [[nodiscard]] bool is_idle() const { return shaken_.empty() && kindled_.empty() && missiles_.empty(); }
  void note(const Tick& tick, const Rewrite& rewrite, Author author, Deed::Kind kind);
  void trace_heat(const Tick& tick, std::span<const Rewrite> rewrites);
  void trace_structure(const Tick& tick, std::span<const Rewrite> rewrites);
  void trace_bodies(const Tick& tick, std::span<const Rewrite> rewrites);
  /// The latest mark on the structure that touches these cells.
  [[nodiscard]] Marks::Mark search(const World& world, std::vector<CellPos> cells) const;
  /// Calls `missile_of(place)` for each body that has been made since `begin`.
  void adopt_bodies(const Tick& tick, const std::function<Missile(const Box&)>& missile_of);

  Marks shaken_, kindled_;
  std::map<ObjectId, Missile> missiles_;
  std::vector<Spill> spills_;
  std::uint64_t now_ = 0, date_ = 0;
  // As of `begin`.
  std::size_t first_event_ = 0;
  ObjectId last_id_ = 0;
  bool is_tracing_ = false;
};

}  // namespace cairn::sim
