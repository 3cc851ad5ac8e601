#include "sim/liquids/motion/jets.hpp"

#include <unordered_map>

#include "sim/liquids/motion/pushes.hpp"

namespace cairn::sim::hydro {
namespace {

/// Of its speed, by which a fountain's liquid may stray to each side. Else it would all fall back down the nozzle.
constexpr float spray = 0.12F;
/// In cells over its mouth. A fountain is slowed by more than one, and lost under this many.
constexpr float drowning_depth = 4;
constexpr std::array<CellPos, 3> unit_steps{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

auto by_spot(CellPos pos) { return std::tuple(pos.x, pos.z, pos.y); }

class Flight {
 public:
  Flight(const Tick& tick, const Hydraulics& liquid, std::vector<DisplacedGas>& displaced,
         std::vector<CellPos>& written)
      : world_(tick.world), cells_(tick.world), liquid_(liquid), displaced_(displaced), written_(written) {}

  /// Adds what is left of it to `moved`: one parcel, or more if it did not all fit where it was going.
  void advance(Parcel parcel, std::vector<Parcel>& moved) {
    const Cell here = cells_.at(parcel.cell);
    if (here.material != liquid_.liquid) return;
    written_.push_back(parcel.cell);
    parcel.units = std::min<int>(parcel.units, here.level);
    parcel.velocity[1] = std::max(parcel.velocity[1] - liquid_.gravity, -1.F);
    for (const int axis : {1, 0, 2}) {
      const float reached = parcel.offset[axis] + parcel.velocity[axis];
      if (reached >= 0 && reached <= 1) {
        parcel.offset[axis] = reached;
        continue;
      }
      const CellPos next = reached > 1 ? parcel.cell + unit_steps[axis] : parcel.cell - unit_steps[axis];
      Parcel onward = parcel;
      onward.offset[axis] = reached > 1 ? reached - 1 : reached + 1;
      const bool is_open = pass(parcel, next, onward);
      if (is_open) widen(parcel, next, axis, onward, moved);
      if (onward.units > 0 && parcel.units > 0) moved.push_back(parcel);
      if (onward.units > 0) parcel = onward;
      if (parcel.units == 0 || (onward.units == 0 && axis == 1 && reached < 0)) return;
      if (is_open) continue;
      // It runs down a wall, where to fall from rest would dam the jet behind it.
      parcel.velocity[axis] = 0;
      if (axis != 1) std::tie(parcel.velocity[1], parcel.offset[1]) = std::pair(-1.F, 0.F);
    }
    moved.push_back(parcel);
  }

 private:
  /// A jet is as dense as can be, so what does not fit the next cell goes beside that, and does not hold it up.
  void widen(Parcel& parcel, CellPos next, int along, const Parcel like, std::vector<Parcel>& moved) {
    for (const int axis : {1, 0, 2}) {
      // Where neither side is nearer, they take turns.
      const bool is_low_first =
          like.offset[axis] == 0.5F ? ((next.x + next.y + next.z) & 1) == 0 : like.offset[axis] < 0.5F;
      for (const bool is_low : {is_low_first, !is_low_first}) {
        if (axis == along || parcel.units == 0) continue;
        Parcel aside = like;
        aside.offset[axis] = is_low ? 1 : 0;
        if (pass(parcel, is_low ? next - unit_steps[axis] : next + unit_steps[axis], aside) && aside.units > 0)
          moved.push_back(aside);
      }
    }
  }

  /// Hands as many of a parcel's units as fit to one in another cell. Returns false if the way is barred.
  bool pass(Parcel& parcel, CellPos next, Parcel& onward) {
    const CellPos to = onward.cell = world_.borders().fold(next);
    const Cell from = cells_.at(parcel.cell);
    const MaterialId met = cells_.material_across(next);
    onward.units = 0;
    if (to == parcel.cell || (met != liquid_.liquid && !world_.materials().is_gas(met))) return false;
    if (!world_.bounds().contains(to)) {
      world_.set(parcel.cell, from.holding(from.level - std::exchange(parcel.units, 0)));
      return true;
    }
    if (!world_.focus().covers(column_of(to))) return false;
    Cell there = cells_.at(to);
    if (met != air && met != liquid_.liquid) displaced_.push_back({to, there});
    if (met != liquid_.liquid) there = {from.material, 0, from.variant, from.burn, from.heat};
    onward.units = std::min(parcel.units, full_level - there.level);
    parcel.units -= onward.units;
    there.level += onward.units;
    there.heat = blended(there.heat, from.heat, onward.units, there.level);
    world_.shift(to, there);
    world_.shift(parcel.cell, from.holding(from.level - onward.units));
    if (column_of(to) != column_of(parcel.cell)) cells_.forget();
    written_.push_back(to);
    return true;
  }

  World& world_;
  WorldReader cells_;
  const Hydraulics& liquid_;
  std::vector<DisplacedGas>& displaced_;
  std::vector<CellPos>& written_;
};

/// What has come up a shaft flies on, if the surface is near the shaft's mouth.
std::optional<Parcel> spout(World& world, const Hydraulics& liquid, RunRef run, const LinkRef& hatch, Roll roll,
                            std::vector<DisplacedGas>& displaced) {
  float mouth = HUGE_VALF;
  run.tile->for_each_link(run.index, [&](const LinkRef& link) {
    if (!link.is_hatch && link.other[Node::bed] > run[Node::bed]) mouth = std::min(mouth, link.other[Node::bed]);
  });
  const int height = static_cast<int>(run.level()) / full_level + 1;
  const float cover = (run.level() - mouth) / full_level;
  const float speed = hatch[Link::speed] * std::clamp((drowning_depth - cover) / (drowning_depth - 1), 0.F, 1.F);
  const float spare = speed * speed - 2 * liquid.pull * (static_cast<float>(height * full_level) - run.level());
  const CellPos cell = cell_at(run.tile->pos, run.run().spot, world.bounds().low.y + height);
  if (cover < -1 || run[Node::others] > 0 || height >= run.run().top || spare <= 0) return std::nullopt;
  const Cell there = world.at(cell);
  const int room = there.material == air || there.material == liquid.liquid ? full_level - there.level : 0;
  const int units = std::min({static_cast<int>(hatch.inflow()), static_cast<int>(run[Node::held]), room});
  if (units == 0) return std::nullopt;
  Shaft shaft(world, world.open_column(run.tile->pos), liquid.liquid, displaced);
  shaft.open(run);
  const Cell look = shaft.top_cell();
  shaft.take(units);
  shaft.drop(height, units, look);
  shaft.close();
  const auto astray = [&] { return speed * spray * (static_cast<float>(roll.below(257)) / 128 - 1); };
  return Parcel{cell, {0.5F, 0, 0.5F}, {astray(), std::sqrt(spare), astray()}, units};
}

bool has_landed(const Parcel& parcel, MaterialId liquid, const Tile& tile, WorldReader& cells) {
  const World& world = cells.world();
  if (!tile.is_pending() || cells.material(parcel.cell) != liquid) return true;
  // It would hold up another liquid that lay on it, or dam what is shed from one that it lay on.
  for (const CellPos next : {parcel.cell + up, parcel.cell - up}) {
    const MaterialId id = cells.material(next);
    if (id != liquid && world.materials().is_liquid(id)) return true;
  }
  const int height = parcel.cell.y - world.bounds().low.y;
  const int run = tile.layout.run_at(spot_of(parcel.cell.x, parcel.cell.z), height);
  const float resting = tile.nodes[Node::held][run] + tile.nodes[Node::others][run];
  return tile.nodes[Node::falling][run] == 0 ||
         (height - tile.layout.runs[run].bottom) * full_level < static_cast<int>(resting);
}

Parcel parcel_of(const Throw& thrown) {
  const auto x = static_cast<float>(sides[thrown.side].x), z = static_cast<float>(sides[thrown.side].z);
  return {thrown.cell, {0.5F, 0.5F, 0.5F}, {x * thrown.speed, 0, z * thrown.speed}, thrown.units};
}

}  // namespace

void Jets::restore(std::vector<Parcel> parcels) {
  parcels_ = std::move(parcels);
  index();
}

void Jets::index() {
  by_spot_.clear();
  for (const Parcel& parcel : parcels_) by_spot_.push_back(&parcel);
  std::ranges::stable_sort(by_spot_, {}, [](const Parcel* parcel) { return by_spot(parcel->cell); });
}

std::span<const Parcel* const> Jets::in_spot(CellPos pos) const {
  const auto spot_of = [](const Parcel* parcel) { return std::pair(parcel->cell.x, parcel->cell.z); };
  const std::pair spot(pos.x, pos.z);
  return {std::ranges::lower_bound(by_spot_, spot, {}, spot_of), std::ranges::upper_bound(by_spot_, spot, {}, spot_of)};
}

void Jets::land(const Tick& tick, const Sheet& sheet) {
  constexpr std::size_t parcels_per_task = 512;
  parcels_ = tick.workers.gather_batches<Parcel>(std::span(parcels_), parcels_per_task, [&](auto batch, auto& flying) {
    WorldReader cells(tick.world);
    const Tile* tile = nullptr;
    for (const Parcel& parcel : batch) {
      if (tile == nullptr || tile->pos != column_of(parcel.cell)) tile = sheet.find(column_of(parcel.cell));
      if (tile != nullptr && !has_landed(parcel, sheet.liquid().liquid, *tile, cells)) flying.push_back(parcel);
    }
  });
}

// Those in the same eighth of a cell become one, which bounds how many a cell can have.
void Jets::merge() {
  std::unordered_map<CellPos, std::size_t, PosHash> first_in;
  std::vector<Parcel> merged;
  first_in.reserve(parcels_.size());
  for (const Parcel& parcel : parcels_) {
    const auto half = [&](int axis) { return parcel.offset[axis] < 0.5F ? 0 : 1; };
    const auto [entry, is_new] =
        first_in.try_emplace(parcel.cell + parcel.cell + CellPos{half(0), half(1), half(2)}, merged.size());
    if (is_new) {
      merged.push_back(parcel);
      continue;
    }
    Parcel& both = merged[entry->second];
    const float share = static_cast<float>(parcel.units) / static_cast<float>(both.units + parcel.units);
    both.units = std::min<int>(both.units + parcel.units, full_level);
    for (int axis = 0; axis < 3; ++axis) {
      both.offset[axis] = std::clamp(both.offset[axis] + share * (parcel.offset[axis] - both.offset[axis]), 0.F, 1.F);
      both.velocity[axis] =
          std::clamp(both.velocity[axis] + share * (parcel.velocity[axis] - both.velocity[axis]), -1.F, 1.F);
    }
  }
  merged.resize(std::min(merged.size(), most_parcels));
  parcels_ = std::move(merged);
}

void Jets::fly(const Tick& tick, const Hydraulics& liquid, std::vector<DisplacedGas>& displaced,
               std::vector<CellPos>& written) {
  // Liquid that has fallen into a jet's cell goes on with it, or it would block the way for ever.
  WorldReader cells(tick.world);
  for (auto first = by_spot_.begin(); first != by_spot_.end();) {
    Parcel& oldest = parcels_[*first - parcels_.data()];
    int spare = cells.at(oldest.cell).level;
    for (; first != by_spot_.end() && (*first)->cell == oldest.cell; ++first) spare -= (*first)->units;
    oldest.units += std::max(spare, 0);
  }
  Flight flight(tick, liquid, displaced, written);
  for (const Parcel& parcel : std::exchange(parcels_, {})) {
    if (tick.world.focus().admits(column_of(parcel.cell))) flight.advance(parcel, parcels_);
  }
  index();
}

void Jets::launch(const Tick& tick, const Sheet& sheet, std::span<const TileStep> steps,
                  std::vector<DisplacedGas>& displaced) {
  const Chance chance = tick.chance(Chance::Use::jet);
  for (const TileStep& step : steps) {
    const std::size_t room = most_parcels - std::min(parcels_.size(), most_parcels);
    std::ranges::transform(std::span(step.throws).first(std::min(step.throws.size(), room)),
                           std::back_inserter(parcels_), parcel_of);
    for (const auto& [run, hatch] : step.nozzles) {
      const Roll roll = chance.at(cell_at(run.tile->pos, run.run().spot, run.run().bottom));
      if (const auto parcel = spout(tick.world, sheet.liquid(), run, hatch, roll, displaced))
        parcels_.push_back(*parcel);
    }
  }
  land(tick, sheet);
  merge();
  index();
}

}  // namespace cairn::sim::hydro
