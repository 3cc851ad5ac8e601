#include "sim/rules/heat.hpp"

#include <cstring>

namespace cairn::sim {
namespace {

/// Pressure takes its steps in between.
constexpr int stepping_tick = ThermalRule::ticks_per_step / 2;

struct Conducted {
  CellPos corner;
  HeatPlanes heat;
};

/// Works up through one chunk, holding three layers at a time.
class Conductor {
 public:
  Conductor(const Tick& tick, const HeatTables& tables, ChunkPos pos)
      : tick_(tick),
        tables_(tables),
        borders_(tick.world.borders()),
        pos_(pos),
        inside_(Box::of(pos).clipped(tick.world.bounds())),
        cells_(tick.world) {
    for (int i = 0; i < 3; ++i) pile_.at(i) = &tick.world.chunk({pos.x, pos.y + i - 1, pos.z});
    for (std::size_t side = 0; side < sides.size(); ++side) {
      const std::optional<ColumnPos> next = borders_.beside(pos.column(), side);
      beside_[side] = next ? &tick.world.chunk({next->x, pos.y, next->z}) : nullptr;
    }
    beyond_ = Footprint::of(inside_);
    for (std::uint32_t& row : beyond_.rows) row = ~row;
  }

  void conduct(int y, std::vector<Conducted>& results) {
    if (!may_be_warm(y)) return;
    const std::array<const HeatLayer*, 3> layers{&hold(y - 1), &hold(y), &hold(y + 1)};
    for (std::size_t side = 0; side < sides.size(); ++side) read_border(side, y, hold(y));
    const Chunk& chunk = *pile_[1];
    Conducted& result = results.emplace_back();
    result.corner = corner_of(pos_) + CellPos{0, y, 0};
    tick_.kernels.conduct(layers, chunk.layer(material_plane, y), tables_, result.heat);
    beyond_.for_each_spot([&](int spot) { result.heat[0][spot] = result.heat[1][spot] = 0; });
    const auto is_same = [&](int i) {
      return std::memcmp(result.heat[i].data(), chunk.layer(heat_planes[i], y), layer_cells) == 0;
    };
    if (is_same(0) && is_same(1)) results.pop_back();
  }

 private:
  struct Held {
    int y = INT32_MIN;
    HeatLayer layer;
  };

  [[nodiscard]] const Chunk& chunk_at(int y) const { return *pile_.at(chunk_index(y) + 1); }

  [[nodiscard]] bool may_be_warm(int y) const {
    for (std::size_t side = 0; side < sides.size(); ++side) {
      const Heat at_edge = tick_.world.materials()[borders_.edge(side).material].heat;
      if (beside_[side] != nullptr ? !beside_[side]->is_ambient(y) : at_edge != 0) return true;
    }
    return std::ranges::any_of(std::array{y - 1, y, y + 1},
                               [&](int near) { return !chunk_at(near).is_ambient(within_chunk(near)); });
  }

  HeatLayer& hold(int y) {
    Held& held = held_.at((y + 1) % held_.size());
    if (std::exchange(held.y, y) == y) return held.layer;
    tick_.kernels.read_heat(chunk_at(y), within_chunk(y), tables_, held.layer);
    const int height = corner_of(pos_).y + y;
    if (height < borders_.bounds().low.y || height > borders_.bounds().high.y) held.layer.conductivity.fill(0);
    return held.layer;
  }

  /// The row of cells next to those of this chunk that are inside the world.
  void read_border(std::size_t side, int y, HeatLayer& layer) {
    const CellPos corner = corner_of(pos_);
    const CellPos step = sides[side];
    const CellPos along{std::abs(step.z), 0, std::abs(step.x)};
    CellPos pos = inside_.side(step).low + step;
    pos.y = corner.y + y;
    const int length = step.x != 0 ? inside_.size().z : inside_.size().x;
    const int first = HeatLayer::index(pos.x - corner.x, pos.z - corner.z);
    const int stride = along.x + along.z * HeatLayer::width;
    const auto put = [&](int i, MaterialId material, Heat heat) {
      layer.heat[first + i * stride] = heat;
      layer.conductivity[first + i * stride] = tables_.conductivity[material];
    };
    if (beside_[side] == nullptr) {
      // A mirror gives each cell its own heat back, which is to insulate it as a wall does.
      const Cell cell = borders_.edge(side).kind == Edge::Kind::open ? cells_.across(pos) : Cell{.material = outside};
      for (int i = 0; i < length; ++i) put(i, cell.material, cell.heat);
      return;
    }
    pos = borders_.fold(pos);
    const std::uint8_t* materials = beside_[side]->layer(material_plane, y);
    const std::uint8_t* low = beside_[side]->layer(low_heat_plane, y);
    const std::uint8_t* high = beside_[side]->layer(high_heat_plane, y);
    for (int i = 0, spot = spot_of(pos.x, pos.z); i < length; ++i, spot += along.x + along.z * chunk_edge) {
      put(i, materials[spot], heat_from(low[spot], high[spot]));
    }
  }

  const Tick& tick_;
  const HeatTables& tables_;
  const Borders& borders_;
  ChunkPos pos_;
  Box inside_;
  Footprint beyond_;
  WorldReader cells_;
  std::array<const Chunk*, 3> pile_{};
  std::array<const Chunk*, sides.size()> beside_{};  ///< Null beyond an edge that does not wrap.
  std::array<Held, 3> held_{};
};

}  // namespace

void ThermalRule::add_changes(const Changes& changes) {
  for (const ChunkChange& change : changes.chunks) changed_.add(change.chunk, change.layers());
  for (const ChunkLayers& change : changes.conducted) changed_.add(change.chunk, change.layers);
}

std::vector<ChunkLayers> ThermalRule::take_awake(const Tick& tick) {
  if (tick.number % ticks_per_step != stepping_tick) return {};
  return with_neighbours(tick.world, changed_.take());
}

void Conduction::notice(const World&, const Changes& changes) {
  ever_warm_ |= changes.warm;
  if (ever_warm_) add_changes(changes);
}

void Conduction::step(const Tick& tick) {
  const std::vector<ChunkLayers> awake = take_awake(tick);
  if (awake.empty()) return;
  std::vector<std::vector<Conducted>> results(awake.size());
  tick.workers.for_each(awake.size(), [&](std::size_t i) {
    Conductor conductor(tick, tables_, awake[i].chunk);
    results[i].reserve(std::popcount(awake[i].layers));
    for_each_bit(awake[i].layers, [&](int y) { conductor.conduct(y, results[i]); });
  });
  std::erase_if(results, [](const auto& layers) { return layers.empty(); });

  const auto pos_of = [](const std::vector<Conducted>& layers) { return layers.front().corner; };
  const auto write = [](Column& column, const std::vector<Conducted>& layers) {
    Chunk& chunk = column.writable_chunk(chunk_index(layers.front().corner.y));
    for (const auto& [corner, heat] : layers) {
      for (std::size_t i = 0; i < heat.size(); ++i) {
        std::ranges::copy(heat[i], chunk.writable_layer(heat_planes[i], within_chunk(corner.y)));
      }
      column.note_conducted(corner.y);
    }
    chunk.pack();
  };
  constexpr std::size_t chunks_worth_sharing = 8;
  write_by_column(tick.world, tick.workers, std::span<const std::vector<Conducted>>(results), pos_of, write,
                  chunks_worth_sharing);
}

}  // namespace cairn::sim
