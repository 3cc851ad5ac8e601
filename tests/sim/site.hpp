#pragma once

#include <gtest/gtest.h>

#include <ostream>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/engine/engine.hpp"
#include "sim/queries/figures.hpp"

namespace cairn::sim {

inline std::ostream& operator<<(std::ostream& out, CellPos p) { return out << p.x << ',' << p.y << ',' << p.z; }
inline std::ostream& operator<<(std::ostream& out, const Box& box) { return out << box.low << " to " << box.high; }
inline std::ostream& operator<<(std::ostream& out, const Problem& problem) {
  return out << name_of(problem.kind) << " of " << problem.blocks << " in " << problem.place << " by "
             << name_of(problem.stress) << " at " << to_double(problem.utilisation);
}
inline std::ostream& operator<<(std::ostream& out, const BlockFigures& block) {
  return out << "generation " << block.generation << ", load " << block.load << ", utilisation " << block.utilisation
             << ", stress " << block.stress;
}

/// Round numbers, so that figures can be worked by hand and tuning the built-in materials breaks no test.
inline const Materials& test_materials() {
  using enum Kind;
  static const Materials materials({
      {.name = "air", .kind = gas, .weight = 0.0012, .resistance = 0},
      {.name = "smoke", .kind = gas, .weight = 0.0008, .resistance = 0, .fade = 2},
      {.name = "water", .kind = liquid, .weight = 1, .resistance = 1, .quenches = true},
      {.name = "oil", .kind = liquid, .weight = 0.75, .resistance = 1, .viscosity = 2},
      {.name = "sand", .kind = powder, .weight = 2, .resistance = 1},
      {.name = "rubble", .kind = powder, .weight = 2, .resistance = 1},
      {.name = "ash", .kind = powder, .weight = 1.25},
      {.name = "rock", .weight = 4, .span = 64, .anchor = true},
      {.name = "spring", .weight = 4, .anchor = true, .emits = "water"},
      {.name = "plank", .weight = 1, .span = 6, .height = 100},
      {.name = "pier", .weight = 4, .span = 4, .height = 200},
      {.name = "tile", .weight = 0.25, .span = 4, .height = 12, .support = 0},
      {.name = "cord", .weight = 1, .span = 2},
      {.name = "iron", .weight = 8, .span = 64, .height = 4096, .resistance = 50},
      {.name = "pane", .weight = 1, .span = 6, .drop = 2},
      {.name = "timber", .weight = 1, .span = 16, .flammability = 0.75, .burn_ticks = 64, .remains = 0.25},
      {.name = "core", .anchor = true, .power = 9, .radius = 16},
      {.name = "charm", .power = 12, .radius = 4},
  });
  return materials;
}

inline MaterialId id(std::string_view name) { return test_materials().id(name); }
inline Fill fill(CellPos low, CellPos high, std::string_view name) { return {{low, high}, id(name)}; }
inline Fill put(CellPos pos, std::string_view name) { return fill(pos, pos, name); }

/// A scene whose lowest layer is rock.
inline Scene site_within(const Box& bounds, const std::vector<Edit>& edits = {}) {
  Scene scene{.bounds = bounds, .seed = 1, .materials = test_materials()};
  scene.edits.push_back({0, fill(bounds.low, {bounds.high.x, bounds.low.y, bounds.high.z}, "rock")});
  for (const Edit& edit : edits) scene.edits.push_back({0, edit});
  return scene;
}
inline Scene site(CellPos size, const std::vector<Edit>& edits = {}) {
  return site_within(Box{{}, size - CellPos{1, 1, 1}}, edits);
}

/// The same scene, analysed but never broken.
inline Scene frozen(Scene scene) {
  scene.collapse = false;
  return scene;
}

inline TickResult edit(Engine& sim, const Edit& change) { return sim.step({&change, 1}); }

inline void run(Engine& sim, int ticks) {
  for (int i = 0; i < ticks; ++i) sim.step();
}

/// Runs to rest, or fails the test. Returns the events on the way.
inline std::vector<Event> settle(Engine& sim, int most_ticks = 3000) {
  std::vector<Event> events;
  for (int i = 0; i < most_ticks && !sim.at_rest(); ++i) {
    for (const Event& event : sim.step().events) events.push_back(event);
  }
  EXPECT_TRUE(sim.at_rest()) << "still moving after " << most_ticks << " ticks";
  return events;
}

/// Calls `visit(position, cell)` for all but air.
template <class Visit>
void for_each_filled(const World& world, Visit visit) {
  for (const Column* column : world.columns()) {
    for (int y = world.bounds().low.y; y <= world.bounds().high.y; ++y) {
      const std::uint8_t* layer = column->layer(material_plane, y);
      if (layer == Chunk::uniform_layer(air)) continue;
      for (int spot = 0; spot < layer_cells; ++spot) {
        if (layer[spot] != air) visit(cell_at(column->pos(), spot, y), column->at(spot, y));
      }
    }
  }
}

inline std::vector<CellPos> where(const Engine& sim, std::string_view name) {
  std::vector<CellPos> found;
  for_each_filled(sim.world(), [&, wanted = sim.world().materials().id(name)](CellPos pos, Cell cell) {
    if (cell.material == wanted) found.push_back(pos);
  });
  return found;
}

inline int count(const Engine& sim, std::string_view name) { return static_cast<int>(where(sim, name).size()); }

inline int volume(const Engine& sim, std::string_view name) {
  int units = 0;
  for (const CellPos pos : where(sim, name)) units += sim.world().at(pos).level;
  return units;
}

/// The box around every cell of a material. It is empty if there is none.
inline Box extent(const Engine& sim, std::string_view name) {
  Box box{{INT32_MAX, INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN, INT32_MIN}};
  for (const CellPos pos : where(sim, name)) box = box.joined({pos, pos});
  return box;
}

inline std::string_view name_at(const Engine& sim, CellPos pos) {
  return sim.world().materials().name(sim.world().at(pos).material);
}

inline BlockFigures figures(const Engine& sim, CellPos pos) {
  return figures_at(sim.world(), sim.structure(), pos).value_or(BlockFigures{.generation = -2});
}

inline std::vector<Event> of_kind(std::vector<Event> events, Event::Kind kind) {
  std::erase_if(events, [&](const Event& event) { return event.kind != kind; });
  return events;
}

inline std::vector<OozeReport> oozes_of(const Engine& sim) {
  std::vector<OozeReport> oozes;
  for (const ObjectReport& object : sim.objects()) {
    if (const auto* ooze = std::get_if<OozeReport>(&object)) oozes.push_back(*ooze);
  }
  return oozes;
}

inline std::vector<BodyReport> bodies_of(const Engine& sim) {
  std::vector<BodyReport> bodies;
  for (const ObjectReport& object : sim.objects()) {
    if (const auto* body = std::get_if<BodyReport>(&object)) bodies.push_back(*body);
  }
  return bodies;
}

/// For a structure that has not been told of the world's changes.
inline void notice_everything(const World& world, Structure& structure) {
  for (const Column* column : world.columns()) structure.notice_whole(column->pos());
}

/// A new simulation from what saving keeps of this one.
inline std::unique_ptr<Engine> restored(const Engine& sim, const Settings& settings = {}) {
  Workers alone(1);
  Saved saved{sim.scene(), sim.progress(), sim.world().diffs(sim.world().filled_chunks(), alone)};
  saved.scene.edits = sim.script();
  return std::make_unique<Engine>(std::move(saved), settings);
}

}  // namespace cairn::sim
