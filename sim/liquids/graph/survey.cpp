// A column is read layer by layer, as masks of its spots. Only where a run starts, ends or has its surface is a spot
// looked at alone, and a layer that is like the last is passed over. So rock, sky, deep water and falls cost little.
#include "sim/liquids/graph/survey.hpp"

#include <cstring>

namespace cairn::sim::hydro {
namespace {

class Surveyor {
 public:
  Surveyor(const Tick& tick, MaterialId liquid, const Tile& tile, TileSurvey& found)
      : kernels_(tick.kernels),
        materials_(tick.world.materials()),
        bounds_(tick.world.bounds()),
        liquid_(liquid),
        column_(tick.world.find_column(tile.pos)),
        area_(area_of(bounds_, tile.pos)),
        inside_(Footprint::of(area_)),
        hatches_(tile.hatch_map),
        found_(found) {}

  void run() {
    found_.extents = {};
    found_.layout.area = area_;
    static const TileSurvey blank = [] {
      TileSurvey made{{std::vector<Run>(first_lower), {}, {}}, {}, std::vector<Holding>(first_lower)};
      for (int spot = 0; spot < layer_cells; ++spot) made.layout.runs[spot].spot = static_cast<std::uint16_t>(spot);
      return made;
    }();
    found_.layout.runs = blank.layout.runs;
    found_.holdings = blank.holdings;
    for (int height = 0; height < bounds_.size().y; ++height) {
      if (column_ != nullptr && height + 1 < bounds_.size().y) prefetch_matter(*column_, bounds_.low.y + height + 1);
      read_layer(height);
    }
    end_stacks(stacked_, bounds_.size().y);
    end_aloft(aloft_, bounds_.size().y);
    end_runs(free_, bounds_.size().y);
    found_.extents.has_sky = free_ == inside_;
    add_lower_runs();
  }

 private:
  [[nodiscard]] const std::uint8_t* layer(Plane plane, int height) const {
    return column_ != nullptr ? column_->layer(plane, bounds_.low.y + height) : Chunk::uniform_layer(0);
  }

  void read_layer(int height) {
    const std::uint8_t *ids = layer(material_plane, height), *levels = layer(level_plane, height);
    const auto is_as_below = [&](Plane plane) {
      const std::uint8_t *own = layer(plane, height), *below = layer(plane, height - 1);
      return own == below || std::memcmp(own, below, layer_cells) == 0;
    };
    found_.extents.is_laden =
        found_.extents.is_laden || (column_ != nullptr && !is_plain_layer(*column_, bounds_.low.y + height));
    const auto hatches = hatches_.find(height);
    if (may_repeat_ && hatches == hatches_.end() && is_as_below(material_plane) && is_as_below(level_plane)) {
      if (found_.extents.highest_liquid == height - 1) found_.extents.highest_liquid = height;
      return;
    }
    const Footprint free = kernels_.find(ids, air, materials_.first_powder() - 1) &= inside_;
    Footprint going_on = free, starting = free, liquids, own, full;
    going_on &= free_;
    if (hatches != hatches_.end()) going_on -= hatches->second;
    starting -= going_on;
    if (kernels_.find(ids, air + 1, first_solid - 1).any()) {
      liquids = kernels_.find(ids, materials_.first_liquid(), materials_.first_powder() - 1);
      if (liquids.any()) own = kernels_.find(ids, liquid_, liquid_);
      if (own.any()) full = kernels_.find(levels, full_level, full_level) &= own;
      note_extents(ids, height, liquids, own);
    }

    Footprint resting = stacked_, still_aloft = aloft_;
    (resting &= going_on) &= own;
    (still_aloft &= going_on) &= full;
    end_stacks(stacked_ -= resting, height);
    end_aloft(aloft_ -= still_aloft, height);
    end_runs(free_ -= going_on, height);
    start_runs(starting, height);
    resting |= starting &= own;
    free_ = free;
    (stacked_ = resting) &= full;
    (aloft_ = full) -= resting;
    may_repeat_ = own == full;
    if (!liquids.any()) return;
    (liquids -= own).for_each_spot([&](int spot) { found_.holdings[spot].is_layered = true; });
    (Footprint(aloft_) -= still_aloft).for_each_spot([&](int spot) { aloft_from_[spot] = height; });
    (own -= full).for_each_spot([&](int spot) {
      if (resting.has(spot)) {
        found_.holdings[spot].held = units_to(spot, height) + levels[spot];
      } else {
        found_.holdings[spot].falling += levels[spot];
      }
    });
  }

  void note_extents(const std::uint8_t* ids, int height, const Footprint& liquids, const Footprint& own) {
    Extents& extents = found_.extents;
    if (liquids.any()) {
      extents.lowest_liquid = std::min(extents.lowest_liquid, height);
      extents.highest_liquid = height;
    }
    if (liquids != own) extents.lowest_foreign = 0;
    const auto has = [&](int first, int beyond) {
      return first < beyond && kernels_.find(ids, first, beyond - 1).any();
    };
    const bool has_powder = has(materials_.first_powder(), first_solid);
    bool is_foreign = extents.lowest_foreign > height && has(air + 1, materials_.first_liquid());
    for (MaterialId id = materials_.first_powder(); has_powder && id < first_solid && materials_.has(id); ++id) {
      const bool floats = materials_[id].rank < materials_[liquid_].rank;
      if ((!floats && materials_[id].weight >= extents.lightest_powder) || !has(id, id + 1)) continue;
      extents.lightest_powder = std::min(extents.lightest_powder, materials_[id].weight);
      is_foreign |= floats;
    }
    if (is_foreign) extents.lowest_foreign = std::min(extents.lowest_foreign, height);
  }

  [[nodiscard]] int units_to(int spot, int height) const {
    return (height - found_.layout.runs[spot].bottom) * full_level;
  }
  void end_stacks(const Footprint& spots, int height) {
    spots.for_each_spot([&](int spot) { found_.holdings[spot].held = units_to(spot, height); });
  }
  void end_aloft(const Footprint& spots, int height) {
    spots.for_each_spot([&](int spot) { found_.holdings[spot].add_stack(aloft_from_[spot], height); });
  }
  void end_runs(const Footprint& spots, int height) {
    spots.for_each_spot([&](int spot) { found_.layout.runs[spot].top = static_cast<std::int16_t>(height); });
  }
  void start_runs(const Footprint& spots, int height) {
    spots.for_each_spot([&](int spot) {
      Run& run = found_.layout.runs[spot];
      if (run.top > 0) lower_.emplace_back(run, found_.holdings[spot]);
      run.bottom = static_cast<std::int16_t>(height);
      found_.holdings[spot] = {};
    });
  }

  void add_lower_runs() {
    std::vector<int>& first = found_.layout.lower;
    first.assign(layer_cells + 1, 0);
    for (const auto& entry : lower_) ++first[entry.first.spot];
    int total = first_lower;
    for (int& count : first) count = total += count;
    found_.layout.runs.resize(total);
    found_.holdings.resize(total);
    for (auto entry = lower_.rbegin(); entry != lower_.rend(); ++entry) {
      const int index = --first[entry->first.spot];
      std::tie(found_.layout.runs[index], found_.holdings[index]) = *entry;
    }
  }

  const Kernels& kernels_;
  const Materials& materials_;
  const Box& bounds_;
  MaterialId liquid_;
  const Column* column_;
  Box area_;
  Footprint inside_;
  const CellsByHeight& hatches_;
  TileSurvey& found_;
  /// Of the last layer. The last two are full of the liquid: down to the floor, and in the air.
  Footprint free_, stacked_, aloft_;
  bool may_repeat_ = false;  ///< It has no part-full cell, so another like it would end nothing and start nothing.
  std::array<int, layer_cells> aloft_from_;
  std::vector<std::pair<Run, Holding>> lower_;
};

float density_ratio(const Materials& materials, MaterialId of, MaterialId to) {
  return static_cast<float>(materials[of].weight) / static_cast<float>(materials[to].weight);
}

/// Beyond an open edge is one run, which never changes. The void has its floor far down, so that the edge is a brink.
void fill_beyond(const World& world, MaterialId liquid, const Edge& edge, RunRef run) {
  const Materials& materials = world.materials();
  const Box& bounds = world.bounds();
  const int height = std::clamp(edge.top, bounds.low.y - 1, bounds.high.y) + 1 - bounds.low.y;
  const auto units = static_cast<float>(height * full_level);
  run[Node::roof] = 2.F * tallest_world * full_level;
  if (materials.is_gas(edge.material) || height == 0) {
    run[Node::bed] = -full_level;
  } else if (edge.material == liquid) {
    run[Node::held] = units;
  } else if (materials.is_liquid(edge.material) && materials[edge.material].rank <= materials[liquid].rank) {
    run.tile->extents.has_layers = true;
    run[Node::load] = units * density_ratio(materials, edge.material, liquid);
  } else {
    run[Node::bed] = units;
  }
}

}  // namespace

void survey_tile(const Tick& tick, MaterialId liquid, const Tile& tile, TileSurvey& found) {
  Surveyor(tick, liquid, tile, found).run();
}

void fill_runs(const World& world, MaterialId liquid, const TileSurvey& survey, Tile& tile) {
  tile.extents = survey.extents;
  const RunArrays fields = tile.nodes.arrays();
  for (const Node::Field field : {Node::load, Node::others}) std::fill_n(fields[field], tile.size(), 0.F);
  const Column* column = world.find_column(tile.pos);
  for (int index = 0; index < tile.size(); ++index) {
    fields[Node::bed][index] = static_cast<float>(tile.layout.runs[index].bottom * full_level);
    fields[Node::roof][index] = static_cast<float>(tile.layout.runs[index].top * full_level);
    const Holding& holding = survey.holdings[index];
    fields[Node::held][index] = static_cast<float>(holding.held);
    fields[Node::falling][index] = static_cast<float>(holding.falling);
    fields[Node::jam_low][index] = static_cast<float>(holding.jam_low * full_level);
    fields[Node::jam_high][index] = static_cast<float>(holding.jam_high * full_level);
    if (holding.is_layered) read_run(world, *column, liquid, {&tile, index});
    tile.extents.has_falling |= fields[Node::falling][index] > 0;
  }
  for (std::size_t side = 0; side < sides.size(); ++side) {
    const Edge& edge = world.borders().edge(side);
    if (edge.kind == Edge::Kind::open) fill_beyond(world, liquid, edge, {&tile, first_beyond + static_cast<int>(side)});
  }
}

bool read_rows(const Tick& tick, MaterialId liquid, Tile& tile, RowMask rows, Heights heights) {
  constexpr int most_rows = 6;
  const World& world = tick.world;
  const Materials& materials = world.materials();
  const Column* column = world.find_column(tile.pos);
  if (std::popcount(rows.bits) > most_rows || column == nullptr) return false;
  const int floor = world.bounds().low.y;
  Extents& extents = tile.extents;
  for (int y = std::max(heights.lowest, floor); y <= std::min(heights.highest, world.bounds().high.y); ++y) {
    extents.is_laden |= !is_plain_layer(*column, y);
    for_each_bit(rows.bits, [&](int z) {
      for (const MaterialId id : std::span(column->layer(material_plane, y) + z * chunk_edge, chunk_edge)) {
        if (id == air || !materials.is_fluid(id)) continue;
        if (id != liquid)
          extents.lowest_foreign = std::min(extents.lowest_foreign, materials.is_gas(id) ? y - floor : 0);
        if (materials.is_gas(id)) continue;
        extents.lowest_liquid = std::min(extents.lowest_liquid, y - floor);
        extents.highest_liquid = std::max(extents.highest_liquid, y - floor);
      }
    });
  }
  for_each_bit(rows.bits, [&](int z) {
    const int first = z * chunk_edge;
    // Most spots of a row have no liquid at all.
    std::array<std::uint8_t, chunk_edge> is_wet{};
    for (int height = extents.lowest_liquid; height <= extents.highest_liquid; ++height) {
      const std::uint8_t* levels = column->layer(level_plane, floor + height) + first;
      for (int x = 0; x < chunk_edge; ++x) is_wet[x] |= levels[x];
    }
    for (int spot = first; spot < first + chunk_edge; ++spot) {
      for (int number = 0; number < tile.layout.runs_in(spot); ++number) {
        const RunRef run{&tile, tile.layout.run_in(spot, number)};
        if (is_wet[spot - first] != 0 || run[Node::held] > 0 || !is_simple(run)) read_run(world, *column, liquid, run);
      }
    }
  });
  return true;
}

// Liquid rests on the floor, on a full cell that does, or on another liquid that does. Heights leave out the gap in a
// part-full cell under another liquid, so that they do not jump as it fills.
void read_run(const World& world, const Column& column, MaterialId liquid, RunRef run) {
  const Materials& materials = world.materials();
  const auto [spot, bottom, top] = run.run();
  const int floor = world.bounds().low.y, last = std::min<int>(top, run.tile->extents.highest_liquid + 1);
  int held = 0, falling = 0, under = 0, over = 0, foreign_cells = 0, resting_to = bottom;
  int packed = 0, jam_low = 0, jam_high = 0;
  float load = 0;
  MaterialId part_full = air;
  for (int height = bottom; height < last; ++height) {
    const auto& planes = column.chunk(chunk_index(floor + height)).layers(within_chunk(floor + height));
    const MaterialId id = planes[material_plane][spot];
    if (id == air) {
      packed = 0;
      continue;
    }
    const int units = planes[level_plane][spot];
    const bool rests = resting_to == height && id != part_full && materials.is_liquid(id);
    if (rests) {
      ++resting_to;
      part_full = units < full_level ? id : air;
    }
    packed = id == liquid && !rests && units == full_level ? packed + 1 : 0;
    if (packed > jam_high - jam_low) std::tie(jam_low, jam_high) = std::pair(height + 1 - packed, height + 1);
    if (id == liquid) {
      (rests ? held : falling) += units;
    } else if (materials.is_liquid(id)) {
      ++foreign_cells;
      if (!rests) continue;
      const bool is_under = std::pair(materials[id].rank, id) > std::pair(materials[liquid].rank, liquid);
      (is_under ? under : over) += units;
      if (!is_under) load += static_cast<float>(units) * density_ratio(materials, id, liquid);
    }
  }
  run[Node::bed] = static_cast<float>(bottom * full_level + under);
  run[Node::roof] = static_cast<float>((top - foreign_cells) * full_level + under);
  run[Node::held] = static_cast<float>(held);
  run[Node::falling] = static_cast<float>(falling);
  run[Node::load] = load;
  run[Node::others] = static_cast<float>(under + over);
  run[Node::jam_low] = static_cast<float>(jam_low * full_level);
  run[Node::jam_high] = static_cast<float>(jam_high * full_level);
  run.tile->extents.has_falling |= falling > 0;
  run.tile->extents.has_layers |= foreign_cells > 0;
}

}  // namespace cairn::sim::hydro
