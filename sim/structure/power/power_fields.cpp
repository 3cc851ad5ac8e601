// Each block's stress is charged to the first source whose cube holds it, and the charges are kept by spot. When a spot
// changes, its old charges are taken back and new ones made, so a field's demand costs only what changed. Sources whose
// cubes overlap are grouped into fields again only when one comes or goes.
#include "sim/structure/power/power_fields.hpp"

#include <utility>

#include "sim/structure/loads/strength.hpp"

namespace cairn::sim {
namespace {

/// Calls `visit(column, the spots of it that the cube covers)`.
template <class Visit>
void for_each_covered(Box cube, Visit visit) {
  cube.high.y = cube.low.y;
  cube.for_each_chunk([&](ChunkPos chunk) { visit(chunk.column(), Footprint::of(cube.clipped(Box::of(chunk)))); });
}

}  // namespace

void PowerFields::set_sources(const StackField& stacks) {
  placed_[stacks.pos()] = stacks.sources();
  if (stacks.sources().empty()) placed_.erase(stacks.pos());
  placed_changed_ = true;
}

PowerFields::Cover& PowerFields::own_cover(ColumnPos column) {
  std::shared_ptr<Cover>& cover = covers_[column];
  if (cover.use_count() != 1) cover = cover ? std::make_shared<Cover>(*cover) : std::make_shared<Cover>();
  return *cover;
}

void PowerFields::touch(ColumnPos column, const Footprint& spots) {
  if (!covers(column)) return;
  own_cover(column).stale |= spots;
  stale_.insert(column);
}

void PowerFields::touch(std::span<Stack* const> stacks) {
  if (covers_.empty()) return;
  for (auto stack = stacks.begin(); stack != stacks.end();) {
    const StackField* field = (*stack)->field;
    Footprint spots;
    for (; stack != stacks.end() && (*stack)->field == field; ++stack) spots.add((*stack)->spot);
    touch(field->pos(), spots);
  }
}

void PowerFields::add_source(const PowerSource& key, const Material& material) {
  const Source& source = sources_[key] = {.cube = Box::around(key.pos, material.radius), .power = material.power};
  for_each_covered(source.cube, [&](ColumnPos column, const Footprint& spots) {
    own_cover(column).cubes[key] = source.cube;
    touch(column, spots);
  });
}

void PowerFields::remove_source(const PowerSource& key) {
  const Source& source = sources_.at(key);
  for_each_covered(source.cube, [&](ColumnPos column, const Footprint& spots) {
    Cover& cover = own_cover(column);
    cover.cubes.erase(key);
    spots.for_each_spot([&](int spot) {
      std::erase_if(cover.charges[spot], [&](const Charge& charge) { return charge.source == key; });
    });
    touch(column, spots);
    if (cover.cubes.empty()) {
      covers_.erase(column);
      stale_.erase(column);
    }
  });
  sources_.erase(key);
}

bool PowerFields::choose_sources(const Materials& materials, std::vector<Event>& events) {
  std::set<PowerSource> chosen;
  for (const auto& entry : placed_) {
    const std::size_t room = std::min(entry.second.size(), most_sources - chosen.size());
    chosen.insert(entry.second.begin(), entry.second.begin() + static_cast<std::ptrdiff_t>(room));
  }
  bool any_lost = false;
  for (const PowerField& field : fields_) {
    const auto survives = [&](CellPos pos) {
      const auto found = chosen.lower_bound({pos});
      return found != chosen.end() && found->pos == pos;
    };
    if (field.holds() && std::ranges::none_of(field.sources, survives)) {
      events.push_back({Event::Kind::field_failed, field.bounds, field.sources.size()});
    }
  }
  for (auto source = sources_.begin(); source != sources_.end();) {
    const PowerSource key = (source++)->first;
    if (chosen.contains(key)) continue;
    remove_source(key);
    any_lost = true;
  }
  for (const PowerSource& key : chosen) {
    if (!sources_.contains(key)) add_source(key, materials[key.material]);
  }
  return any_lost;
}

void PowerFields::group_sources() {
  fields_.clear();
  std::vector<std::pair<const PowerSource, Source>*> left;
  for (auto& entry : sources_) left.push_back(&entry);
  while (!left.empty()) {
    std::vector members{left.front()};
    left.erase(left.begin());
    PowerField field{.bounds = members.front()->second.cube, .sources = {}};
    for (std::size_t next = 0; next < members.size(); ++next) {
      auto& [key, source] = *members[next];
      source.field = fields_.size();
      field.bounds = field.bounds.joined(source.cube);
      field.sources.push_back(key.pos);
      field.power += source.power;
      const Box cube = source.cube;
      std::erase_if(left, [&](auto* other) {
        if (other->second.cube.overlaps(cube)) members.push_back(other);
        return other->second.cube.overlaps(cube);
      });
    }
    fields_.push_back(std::move(field));
  }
}

void PowerFields::recharge(Cover& cover, StackField& stacks, std::vector<Charge>& differences) {
  std::exchange(cover.stale, {}).for_each_spot([&](int spot) {
    std::vector<Charge>& charges = cover.charges[spot];
    for (const Charge& old : charges) differences.push_back({old.source, -old.stress});
    charges.clear();
    for (const Stack& stack : stacks.stacks(spot)) {
      for (int height = stack.bottom; const Fixed stress : block_stresses(stack)) {
        const CellPos pos = cell_of(stack, height++);
        if (stress == 0) continue;
        const auto payer = std::ranges::find_if(cover.cubes, [&](auto& s) { return s.second.contains(pos); });
        if (payer == cover.cubes.end()) continue;
        if (charges.empty() || charges.back().source != payer->first) charges.push_back({payer->first, 0});
        charges.back().stress += stress;
      }
    }
    differences.insert(differences.end(), charges.begin(), charges.end());
  });
}

bool PowerFields::update(const Materials& materials, const FindStacks& find, Workers& workers,
                         std::vector<Event>& events) {
  if (!placed_changed_ && stale_.empty()) return false;
  bool lost_protection = false;
  if (std::exchange(placed_changed_, false)) {
    lost_protection = choose_sources(materials, events);
    group_sources();
  }
  const std::vector<ColumnPos> columns(stale_.begin(), stale_.end());
  stale_.clear();
  const auto differences = workers.gather<Charge>(columns, 1, [&](ColumnPos column, std::vector<Charge>& out) {
    if (StackField* stacks = find(column)) recharge(*covers_.at(column), *stacks, out);
  });
  for (const Charge& difference : differences) sources_.at(difference.source).demand += difference.stress;

  for (PowerField& field : fields_) field.demand = 0;
  for (const auto& entry : sources_) fields_[entry.second.field].demand += entry.second.demand;
  std::set<std::size_t> failed;
  for (auto& [key, source] : sources_) {
    const bool holds = fields_[source.field].holds();
    if (std::exchange(source.held, holds) && !holds) failed.insert(source.field);
  }
  for (const std::size_t i : failed) {
    events.push_back({Event::Kind::field_failed, fields_[i].bounds, fields_[i].sources.size()});
  }
  return lost_protection || !failed.empty();
}

const PowerField* PowerFields::field_at(CellPos pos) const {
  const auto cover = covers_.find(column_of(pos));
  if (cover == covers_.end()) return nullptr;
  for (const auto& [key, cube] : cover->second->cubes) {
    if (cube.contains(pos)) return &fields_[sources_.at(key).field];
  }
  return nullptr;
}

}  // namespace cairn::sim
