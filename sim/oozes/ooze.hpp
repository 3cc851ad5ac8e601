#pragma once

#include "core/edits.hpp"
#include "sim/tick/tick.hpp"

namespace cairn::sim {

/// A creature made of liquid. Its particles are cells of its material, in the state `living`.
struct Ooze {
  static constexpr std::string_view name = "ooze";
  static constexpr std::size_t most = 256;

  MaterialId material = air;
  CellPos head{}, heading{};
  std::vector<CellPos> cells{};  ///< In order.
  int unformed = 0;              ///< Units that have no cell yet. Each `full_level` of them is a particle.

  static void fields(auto& self, auto& archive) {
    archive(self.material, self.head, self.heading, self.cells, self.unformed);
  }
  [[nodiscard]] bool fits(const World& world) const;
  [[nodiscard]] std::uint64_t hash(std::uint64_t so_far) const;
  [[nodiscard]] OozeReport report(ObjectId id) const { return {id, material, head, heading, particles()}; }

  [[nodiscard]] int particles() const { return static_cast<int>(cells.size()) + unformed / full_level; }
  [[nodiscard]] Event death(ObjectId id) const {
    return {.kind = Event::Kind::ooze_died, .place = {head, head}, .object = id};
  }
};

EditFault fault_of(const SpawnOoze& edit, const Box& bounds, const Materials& materials);
EditFault fault_of(const SteerOoze& edit, const Box& bounds, const Materials& materials);
ObjectId perform(const SpawnOoze& edit, const Tick& tick);
void perform(const SteerOoze& edit, const Tick& tick);

}  // namespace cairn::sim
