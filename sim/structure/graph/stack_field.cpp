// A rebuild scans each changed spot from the floor up, stratum by stratum. Each stack that it finds
// is compared with those that were there. One of the same shape keeps its labels and loads, and is marked only if its
// weight or blocks differ; a new one starts from the labels of what it overlaps. All stacks lie in one pool, spot by
// spot, so a stack's neighbours above and below are next to it in memory.
#include "sim/structure/graph/stack_field.hpp"

#include <tuple>

#include "sim/structure/graph/strata.hpp"

namespace cairn::sim {
namespace {

auto shape_of(const Stack& s) { return std::tuple(s.bottom, s.solid_from, s.top, s.lowest_anchor, s.highest_anchor); }

void add_solids(Stack& stack, MaterialId id, const Materials& materials, std::int16_t low, std::int16_t high) {
  const Material& material = materials.charred(id);
  if (stack.solid_from == low) {
    stack.material = stack.weakest_bearing = stack.weakest_bond = id;
  } else if (stack.material != id) {
    stack.material = air;
    if (material.bearing < materials.charred(stack.weakest_bearing).bearing) stack.weakest_bearing = id;
    if (material.bond < materials.charred(stack.weakest_bond).bond) stack.weakest_bond = id;
  }
  stack.on_foliage |= stack.has_foliage && !material.foliage;
  stack.has_foliage |= material.foliage;
  stack.has_firm |= !material.foliage;
  if (material.anchor) {
    if (!stack.has_anchor()) stack.lowest_anchor = low;
    stack.highest_anchor = high;
  }
}

}  // namespace

StackField::StackField(const World& world, ColumnPos pos, const Impacts& impacts)
    : materials_(world.materials()),
      impacts_(&impacts),
      pos_(pos),
      floor_(world.bounds().low.y),
      ceiling_(world.bounds().high.y) {}

std::unique_ptr<StackField> StackField::copy() const {
  auto field = std::make_unique<StackField>(*this);
  field->neighbours_ = {};
  for (Stack& stack : field->pool_) stack.field = field.get();
  return field;
}

Stack* StackField::stack_at(CellPos pos) {
  for (Stack& stack : stacks(spot_of(pos.x, pos.z))) {
    if (stack.bottom <= pos.y - floor_ && pos.y - floor_ <= stack.top) return &stack;
  }
  return nullptr;
}

Fixed StackField::liquid_on(int spot, int height) const {
  Fixed weight = 0;
  for (int y = floor_ + height + 1; y <= ceiling_; ++y) {
    const MaterialId id = column_->material(spot, y);
    if (!materials_.is_liquid(id) || column_->layer(level_plane, y)[spot] != full_level) break;
    weight += materials_[id].weight;
  }
  return weight;
}

Fixed StackField::impact_on(int spot, int low, int high) const {
  Fixed sum = 0;
  const auto end = impacts_->upper_bound(cell(spot, high));
  for (auto impact = impacts_->lower_bound(cell(spot, low)); impact != end; ++impact) sum += impact->second.weight;
  return sum;
}

Footprint StackField::solids_at(int height) const {
  const std::uint8_t *ids = column_->layer(material_plane, floor_ + height),
                     *states = column_->layer(level_plane, floor_ + height);
  return Footprint::of_all([&](int spot) {
    const bool is_block = is_solid(ids[spot]), is_fixed = states[spot] == Cell{}.level_or_state();
    return is_block & is_fixed;
  });
}

Footprint StackField::rooted_at(int height) const {
  return Footprint::of_all([&, top = static_cast<std::int16_t>(height)](int spot) { return rooted_[spot] > top; });
}

void StackField::scan(int spot, const Strata& strata, std::vector<Stack>& found) {
  found.clear();
  int liquid_from = -1;  // The height at which a full liquid cell would weigh on the last stack.
  strata.for_each(spot, [&](const Strata::Stratum& band) {
    const MaterialId id = band.material;
    if (materials_.is_gas(id)) return;
    const Fixed weight = materials_[id].weight * (band.high - band.low + 1);
    if (materials_.is_liquid(id)) {
      if (band.low != liquid_from || band.level != full_level) return;
      found.back().weight += weight;
      liquid_from = band.high + 1;
      return;
    }
    const BlockState state = Cell::unpack(id, band.level).state;
    if (Cell{.state = state}.is_unanalysed()) return;
    // An ooze weighs and bears as powder does: it holds nothing from the side.
    const bool rigid = is_solid(id) && state != BlockState::living;
    const bool touches = !found.empty() && found.back().top + 1 == band.low;
    if (!touches || (found.back().has_solid() && !rigid)) {
      if (touches) found.back().under_stack = true;
      found.push_back({.field = this, .bottom = band.low, .solid_from = band.low, .on_stack = touches});
      found.back().spot = static_cast<std::uint16_t>(spot);
    }
    Stack& stack = found.back();
    stack.top = band.high;
    stack.weight += weight;
    if (rigid) {
      add_solids(stack, id, materials_, band.low, band.high);
      stack.charred |= is_charred(band.burn);
      if (stack.charred) stack.material = air;
    } else {
      stack.solid_from = static_cast<std::int16_t>(band.high + 1);
    }
    liquid_from = materials_[id].anchor ? -1 : band.high + 1;
    for (int height = band.low; materials_[id].power > 0 && height <= band.high; ++height) {
      sources_.push_back({cell(spot, height), id});
    }
  });
  // Powder in mid-air touches nothing.
  std::erase_if(found, [](const Stack& s) { return !s.has_solid() && !s.on_stack && s.bottom != 0; });
}

void StackField::inherit(std::span<Stack> found, int spot, const WeightChange& change, Rebuilt& rebuilt) {
  const auto has_same_blocks = [&](const Stack& old, const Stack& now) {
    if (old.material != now.material) return false;
    const bool shape_says_all = now.material != air && !now.has_powder();
    return shape_says_all || !change.blocks.has(spot) || floor_ + now.top < change.lowest ||
           floor_ + now.bottom > change.highest;
  };
  const std::span<const Stack> olds = stacks(spot);
  for (Stack& now : found) {
    now.marks = Stack::fresh;
    Label highest_grounding = 0;
    bool replaces = false;
    for (const Stack& old : olds) {
      if (old.top < now.bottom || old.bottom > now.top) continue;
      replaces = true;
      now.generation = std::min(now.generation, old.generation);
      // The highest, so that toppling is looked for up to any height at which a part of it used to hang.
      highest_grounding = std::max(highest_grounding, old.grounding);
      if (shape_of(old) != shape_of(now)) continue;
      now.marks = old.weight != now.weight || old.struck || now.struck ? Stack::reweighed : 0;
      if (!has_same_blocks(old, now)) now.marks = Stack::remade;
      std::tie(now.load, now.moment_x, now.moment_z, now.bending, now.bending_shift, now.strain) =
          std::tie(old.load, old.moment_x, old.moment_z, old.bending, old.bending_shift, old.strain);
    }
    if (replaces) now.grounding = highest_grounding;
    if (!replaces && now.is_root()) {
      now.generation = 0;
      now.grounding = static_cast<Label>(now.bottom == 0 ? 0 : now.lowest_anchor) << grounding_step_bits;
    }
  }
  for (const Stack& old : olds) {
    if (std::ranges::any_of(found, [&](const Stack& now) { return shape_of(old) == shape_of(now); })) continue;
    rebuilt.vanished.push_back({old.spot, old.bottom, old.solid_from, old.top});
    note_checked(old, rebuilt.gone);
  }
}

void StackField::store(int spot, std::span<const Stack> found) {
  Slot& slot = slots_[spot];
  if (found.size() <= slot.count) {
    unused_ += slot.count - found.size();
    std::ranges::copy(found, pool_.begin() + slot.first);
  } else {
    unused_ += slot.count;
    slot.count = 0;
    if (unused_ > pool_.size() / 4 + chunk_edge) compact();
    slot.first = static_cast<std::uint32_t>(pool_.size());
    pool_.insert(pool_.end(), found.begin(), found.end());
  }
  slot.count = static_cast<std::uint32_t>(found.size());
  rooted_[spot] =
      static_cast<std::int16_t>(!found.empty() && found.front().solid_from == 0 ? found.front().top + 1 : 0);
  feels_liquid_.remove(spot);
  if (std::ranges::any_of(found, [](const Stack& s) { return s.highest_anchor != s.top; })) feels_liquid_.add(spot);
}

void StackField::compact() {
  std::vector<Stack> kept;
  kept.reserve(pool_.size() - unused_);
  for (int spot = 0; spot < layer_cells; ++spot) {
    const std::span<const Stack> own = stacks(spot);
    slots_[spot].first = static_cast<std::uint32_t>(kept.size());
    kept.insert(kept.end(), own.begin(), own.end());
  }
  pool_ = std::move(kept);
  unused_ = 0;
}

StackField::Rebuilt StackField::rebuild(const Column& column, const WeightChange& change) {
  column_ = &column;
  Rebuilt rebuilt;
  rebuilt.spots = change.liquid;
  rebuilt.spots &= feels_liquid_;
  rebuilt.spots |= change.blocks;
  if (!rebuilt.spots.any()) return rebuilt;

  const std::vector<PowerSource> old_sources = sources_;
  std::erase_if(sources_, [&](const PowerSource& s) { return rebuilt.spots.has(spot_of(s.pos.x, s.pos.z)); });
  const bool is_first = pool_.empty();
  // The first stacks are gathered in memory that is used again and again, and then copied to just as much as they need.
  thread_local std::vector<Stack> gathered, found;
  if (is_first) pool_.swap(gathered);
  Strata strata(column, floor_, ceiling_);
  int row = -1;
  rebuilt.spots.for_each_spot([&](int spot) {
    if (std::exchange(row, chunk_index(spot)) != chunk_index(spot)) strata.read_row(row, rebuilt.spots.rows[row]);
    scan(spot, strata, found);
    for (Stack& stack : found) stack.struck = !impacts_->empty() && impact_on(spot, stack.bottom, stack.top) != 0;
    inherit(found, spot, change, rebuilt);
    store(spot, found);
  });
  if (is_first) {
    gathered = std::exchange(pool_, std::vector(pool_));
    gathered.clear();
  }
  if (unused_ > pool_.size() / 2) compact();
  std::ranges::sort(sources_);
  rebuilt.sources_changed = sources_ != old_sources;

  rebuilt.all_fresh = is_first;
  rebuilt.spots.for_each_spot([&](int spot) {
    for (Stack& stack : stacks(spot)) {
      if (stack.has(Stack::fresh) && !is_first) rebuilt.fresh.push_back(&stack);
      if (stack.has(Stack::reweighed)) rebuilt.reweighed.push_back(&stack);
      if (stack.has(Stack::remade)) rebuilt.remade.push_back(&stack);
      stack.marks = stack.has(Stack::fresh) ? Stack::touched : 0;
    }
  });
  return rebuilt;
}

}  // namespace cairn::sim
