#include "sim/edits/edit.hpp"

#include "sim/avatars/avatar.hpp"
#include "sim/bodies/system/body_edits.hpp"
#include "sim/edits/cells.hpp"
#include "sim/edits/explosion.hpp"
#include "sim/oozes/ooze.hpp"
#include "sim/scene.hpp"

namespace cairn::sim {
namespace {

EditFault fault_of(const SetWind& edit, const Box&, const Materials&) {
  const bool in_range = Box::around({}, Wind::gale).contains(CellPos{edit.wind.x, 0, edit.wind.z});
  return in_range ? EditFault::none : EditFault::out_of_range;
}
void perform(const SetWind& edit, const Tick& tick) { tick.world.set_wind(edit.wind); }

EditFault fault_of(const SetFocus& edit, const Box&, const Materials&) {
  return edit.regions && edit.regions->size() > SetFocus::most_regions ? EditFault::out_of_range : EditFault::none;
}
void perform(const SetFocus& edit, const Tick& tick) { tick.world.focus().set(edit.regions); }

EditFault fault_of(const Amend& edit, const Box& bounds, const Materials& materials) {
  if (!edit.scene || !edit.scene->players.avatars.fit(bounds)) return EditFault::out_of_range;
  const Materials& amended = edit.scene->materials;
  const auto is_kept = [&](MaterialId id) {
    return amended.name(id) == materials.name(id) && amended[id].kind == materials[id].kind &&
           amended[id].anchor == materials[id].anchor && (materials[id].absorbs == air || amended[id].absorbs != air);
  };
  return std::ranges::all_of(materials.ids(), is_kept) ? EditFault::none : EditFault::unknown_material;
}
EditFault fault_of(const Reachless&, const Box&, const Materials&) { return EditFault::none; }
/// The avatars' system and the engine carry these out.
void perform(const Reachless&, const Tick&) {}

}  // namespace

EditFault check(const Edit& edit, const Box& bounds, const Materials& materials) {
  return std::visit([&](const auto& kind) { return fault_of(kind, bounds, materials); }, edit);
}

ObjectId apply_edit(const Tick& tick, const Edit& edit) {
  CAIRN_ASSERT(check(edit, tick.world.bounds(), tick.world.materials()) == EditFault::none,
               "an edit is checked before it is applied");
  const auto apply = [&](const auto& kind) -> ObjectId {
    if constexpr (std::is_void_v<decltype(perform(kind, tick))>) {
      perform(kind, tick);
      return 0;
    } else {
      return perform(kind, tick);
    }
  };
  return std::visit(apply, edit);
}

std::vector<ColumnPos> columns_of(const Edit& edit, const Box& bounds) {
  std::vector<ColumnPos> columns;
  for (const Box& box : reach_of(edit))
    box.clipped(bounds).for_each_column([&](ColumnPos column) { columns.push_back(column); });
  return distinct(columns);
}

bool places_any(const Edit& edit, const std::function<bool(MaterialId)>& holds) {
  if (const auto* fill = std::get_if<Fill>(&edit)) return holds(fill->material);
  if (const auto* launch = std::get_if<Launch>(&edit)) return holds(launch->material);
  const auto* place = std::get_if<Place>(&edit);
  return place != nullptr && std::ranges::any_of(place->cells, holds, &Placement::material);
}

}  // namespace cairn::sim
