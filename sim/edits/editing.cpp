#include "sim/edits/editing.hpp"

#include "sim/bodies/system/body_edits.hpp"
#include "sim/bodies/system/roster.hpp"
#include "sim/edits/displacement.hpp"

namespace cairn::sim {
namespace {

std::optional<CellPos> find_unexpected(const World& world, const Terms& terms) {
  WorldReader cells(world);
  std::optional<CellPos> found;
  for (const Terms::Expectation& expected : terms.expected) {
    expected.box.for_each_cell([&](CellPos pos) {
      if (!found && !expected.materials[cells.material(pos)]) found = pos;
    });
  }
  return found;
}

/// From the tallies before an edit, once fluid has made way for it, and after it. What made way was not removed.
std::vector<Amount> removed_between(const Tally& before, const Tally& displaced, const Tally& after) {
  std::map<MaterialId, std::int64_t> removed;
  const auto add = [&](const Tally& tally, std::uint64_t Turnover::*part, int sign) {
    for (const auto& [material, turnover] : tally.entries())
      removed[material] += sign * static_cast<std::int64_t>(turnover.*part);
  };
  add(after, &Turnover::removed, 1);
  add(displaced, &Turnover::removed, -1);
  add(displaced, &Turnover::added, -1);
  add(before, &Turnover::added, 1);
  std::vector<Amount> amounts;
  for (const auto& [material, amount] : removed) {
    if (amount > 0 && material != air) amounts.push_back({material, static_cast<std::uint64_t>(amount)});
  }
  return amounts;
}

}  // namespace

void Editing::step(const Tick& tick) {
  Displacement displacement(tick.world);
  const auto apply = [&](const Edit& edit, const Terms& terms, Receipt& receipt) -> ObjectId {
    if (const auto* restore = std::get_if<Restore>(&edit)) {
      for (const ObjectId id : blame_.pardon(restore->player, restore->since)) {
        if (tick.objects.rows<rigid::Body>().contains(id)) rigid::destroy_body(tick, id);
      }
    }
    const Tally before = terms.reports_removed ? tick.world.tallied() : Tally();
    displacement.make_way_for(edit);
    const Tally displaced = terms.reports_removed ? tick.world.tallied() : Tally();
    avatars_.make_way_for(tick, edit, terms.author);
    blame_.begin(tick, terms.author);
    const ObjectId made = apply_edit(tick, edit);
    extend_to_bodies(tick, edit);
    const ObjectId avatar = avatars_.apply(tick, edit, terms.author);
    blame_.end(tick, terms.author, edit);
    if (terms.reports_removed) receipt.removed = removed_between(before, displaced, tick.world.tallied());
    return made | avatar;
  };
  TickTraffic& traffic = tick.traffic;
  const Terms none;
  for (Receipt unread; const Edit& edit : traffic.scheduled) apply(edit, none, unread);
  for (std::size_t i = 0; i < traffic.edits.size(); ++i) {
    const Terms& terms = traffic.terms.empty() ? none : traffic.terms[i];
    Receipt& receipt = traffic.receipts.emplace_back(Receipt{find_unexpected(tick.world, terms)});
    ObjectId& made = traffic.spawned.emplace_back();
    receipt.is_refused = !receipt.unexpected && traffic.referee != nullptr && !traffic.referee->allows(i);
    if (receipt.unexpected || receipt.is_refused) continue;
    made = apply(traffic.edits[i], terms, receipt);
    if (traffic.referee != nullptr) traffic.referee->hear(i, receipt, made);
  }
}

}  // namespace cairn::sim
