#include "server/players/loose_matter.hpp"

#include <unordered_set>

namespace cairn::server {

LooseMatter::LooseMatter(const sim::World& world) : materials_(world.materials()), cells_(world) {
  for (const sim::MaterialId id : materials_.ids()) {
    if (sim::is_solid(id)) is_debris_[materials_[id].breaks_into] = true;
    if (materials_[id].flammability > 0) is_debris_[materials_[id].burns_into] = true;
  }
}

void LooseMatter::forgive(Amounts& taken_by_others) {
  for (auto& entry : debts_) {
    const sim::MaterialId material = entry.first.first;
    for_each_column_around(entry.first.second, 1, [&](sim::ColumnPos near) {
      const auto taken = taken_by_others.find({material, near});
      if (taken == taken_by_others.end()) return;
      const std::int64_t amount =
          std::clamp<std::int64_t>(std::min(entry.second.amount, totals_[material]), 0, taken->second);
      for (std::int64_t* total : {&taken->second, &entry.second.amount, &totals_[material]}) *total -= amount;
    });
  }
}

void LooseMatter::give_back(sim::Place& writes) {
  std::unordered_map<sim::CellPos, std::size_t, sim::PosHash> places;
  for (std::size_t i = 0; i < writes.cells.size(); ++i) places[writes.cells[i].pos] = i;
  const auto material_at = [&](sim::CellPos pos) {
    const auto found = places.find(pos);
    const sim::MaterialId written = found != places.end() ? writes.cells[found->second].material : sim::outside;
    return written != sim::outside ? written : cells_.material(pos);
  };
  const int top = cells_.world().bounds().high.y;
  for (sim::Placement cell : overwritten_) {
    if (totals_[cell.material] >= 0) continue;
    while (cell.pos.y <= top && !materials_.is_fluid(material_at(cell.pos))) ++cell.pos.y;
    if (cell.pos.y > top) continue;
    ++totals_[cell.material];
    const auto [place, is_new] = places.try_emplace(cell.pos, writes.cells.size());
    (is_new ? writes.cells.emplace_back() : writes.cells[place->second]) = cell;
  }
}

void LooseMatter::add(sim::CellPos pos, sim::MaterialId material, std::int64_t amount) {
  if (!is_loose(material, materials_)) return;
  debts_[{material, column_of(pos)}].amount += amount;
  totals_[material] += amount;
}

void LooseMatter::owe(sim::CellPos pos, sim::MaterialId material, std::int64_t amount) {
  add(pos, material, amount);
  if (amount > 0) debts_[{material, column_of(pos)}].sources.push_back(pos);
}

void LooseMatter::overwrite(const sim::Placement& back, sim::Cell now) {
  add(back.pos, back.material, amount_of(back.material, back.level, materials_));
  if (materials_.is_powder(now.material)) overwritten_.push_back({back.pos, now.material, now.variant});
  const bool is_displaced = materials_.is_fluid(now.material) && !materials_.is_fluid(back.material);
  if (!is_displaced) add(back.pos, now.material, -materials_.amount(now));
}

std::vector<sim::CellPos> LooseMatter::find(sim::MaterialId material, const std::vector<sim::CellPos>& sources,
                                            std::int64_t amount, const std::function<bool(sim::CellPos)>& is_taken) {
  // Sand that is far off is likelier to have been there all along.
  const int reach = is_debris_[material] ? 160 : materials_.is_liquid(material) ? 64 : 16;
  std::deque<std::pair<sim::CellPos, int>> frontier;  // With how far it has gone sideways.
  std::unordered_set<sim::CellPos, sim::PosHash> seen(sources.begin(), sources.end());
  for (const sim::CellPos pos : sources) frontier.emplace_back(pos, 0);
  const auto is_open = [&](sim::CellPos pos) {
    return cells_.material(pos) == material || materials_.is_fluid(cells_.material(pos)) || is_taken(pos);
  };
  std::vector<sim::CellPos> found;
  for (; !frontier.empty() && amount > 0 && steps_left_ > 0; --steps_left_) {
    const auto [pos, sideways] = frontier.front();
    frontier.pop_front();
    const bool holds_some = cells_.material(pos) == material;
    if (holds_some && !is_taken(pos)) amount -= materials_.amount(cells_.at(found.emplace_back(pos)));
    // A fall costs nothing, or the search would spread over a floor before it got to the ground.
    const sim::CellPos below = pos - sim::up;
    const bool falls = is_open(below) && cells_.material(below) != material;
    if (is_open(below) && seen.insert(below).second)
      falls ? frontier.emplace_front(below, sideways) : frontier.emplace_back(below, sideways);
    if (cells_.material(pos + sim::up) == material && seen.insert(pos + sim::up).second)
      frontier.emplace_back(pos + sim::up, sideways);
    if ((falls && !holds_some && !is_taken(below)) || sideways == reach) continue;
    for (const sim::CellPos side : sim::sides) {
      if (is_open(pos + side) && seen.insert(pos + side).second) frontier.emplace_back(pos + side, sideways + 1);
    }
  }
  return found;
}

std::int64_t LooseMatter::take_from(sim::Placement& cell, std::int64_t most) {
  const std::int64_t held = amount_of(cell.material, cell.level, materials_), taken = std::min(held, most);
  totals_[cell.material] -= taken;
  cell = taken == held ? sim::Placement{cell.pos}
                       : sim::Placement{cell.pos, cell.material, cell.variant, static_cast<std::uint8_t>(held - taken)};
  return taken;
}

void LooseMatter::recover(const std::function<bool(sim::CellPos)>& is_spoken_for, sim::Place& writes) {
  const std::size_t put_back = writes.cells.size();
  std::unordered_set<sim::CellPos, sim::PosHash> written;
  const auto is_taken = [&](sim::CellPos pos) { return written.contains(pos) || is_spoken_for(pos); };
  // First each column's own debt, so that a spill in one place is not made up from a lake in another.
  for (const bool is_any : {false, true}) {
    for (const auto& [key, debt] : debts_) {
      const sim::MaterialId material = key.first;
      std::int64_t left = is_any ? totals_[material] : std::min(debt.amount, totals_[material]);
      if (left <= 0 || (is_any && materials_.is_liquid(material))) continue;
      // From the top of twice as much, so that a heap or a lake that was there before is not hollowed out.
      std::vector<sim::CellPos> found = find(material, debt.sources, 2 * left, is_taken);
      std::ranges::stable_sort(found, std::greater{}, &sim::CellPos::y);
      for (auto pos = found.begin(); pos != found.end() && left > 0; ++pos) {
        const sim::Cell cell = cells_.at(*pos);
        left -= take_from(writes.cells.emplace_back(sim::Placement{*pos, material, cell.variant, cell.level}), left);
        written.insert(*pos);
      }
    }
  }
  // What a cell had before a piece landed in it may have been the player's own debris.
  for (sim::Placement& cell : std::span(writes.cells).first(put_back)) {
    if (totals_[cell.material] > 0 && materials_.is_powder(cell.material)) take_from(cell, totals_[cell.material]);
  }
  give_back(writes);
}

}  // namespace cairn::server
