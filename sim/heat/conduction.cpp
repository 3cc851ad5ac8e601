// An explicit step of diffusion. Each chunk is read three layers at a time, with a border from the chunks around it,
// and its new values are kept aside until all have been worked out. A layer that comes out the same is not written, so
// it wakes nothing.
#include "sim/heat/conduction.hpp"

#include <cstring>
#include <utility>

namespace cairn::sim {
namespace {

/// Works up through one chunk, holding three layers at a time.
class Conductor {
 public:
  Conductor(const Tick& tick, const HeatTables& tables, ChunkPos pos)
      : tick_(tick),
        tables_(tables),
        planes_(tables.planes),
        borders_(tick.world.borders()),
        pos_(pos),
        inside_(Box::of(pos).clipped(tick.world.bounds())) {
    for (int i = 0; i < 3; ++i) pile_.at(i) = &tick.world.chunk({pos.x, pos.y + i - 1, pos.z});
    for (std::size_t side = 0; side < sides.size(); ++side) {
      const std::optional<ColumnPos> next = borders_.beside(pos.column(), side);
      beside_[side] = next ? &tick.world.chunk({next->x, pos.y, next->z}) : nullptr;
    }
  }

  void conduct(int y, HeatPlanes& after) {
    const std::array<const HeatLayer*, 3> layers{&hold(y - 1), &hold(y), &hold(y + 1)};
    for (std::size_t side = 0; side < sides.size(); ++side) read_border(side, y, hold(y));
    tick_.kernels.conduct(layers, pile_[1]->layer(material_plane, y), tables_, after);
  }

 private:
  struct Held {
    int y = INT32_MIN;
    HeatLayer layer;
  };

  [[nodiscard]] const Chunk& chunk_at(int y) const { return *pile_.at(chunk_index(y) + 1); }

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
      const MaterialId beyond = borders_.edge(side).kind == Edge::Kind::open ? borders_.beyond(pos) : outside;
      for (int i = 0; i < length; ++i) put(i, beyond, tables_.at_edge[beyond]);
      return;
    }
    pos = borders_.fold(pos);
    const std::uint8_t* materials = beside_[side]->layer(material_plane, y);
    const std::uint8_t* low = beside_[side]->layer(planes_[0], y);
    const std::uint8_t* high = beside_[side]->layer(planes_[1], y);
    for (int i = 0, spot = spot_of(pos.x, pos.z); i < length; ++i, spot += along.x + along.z * chunk_edge) {
      put(i, materials[spot], heat_from(low[spot], high[spot]));
    }
  }

  const Tick& tick_;
  const HeatTables& tables_;
  PlanePair planes_;
  const Borders& borders_;
  ChunkPos pos_;
  Box inside_;
  std::array<const Chunk*, 3> pile_{};
  std::array<const Chunk*, sides.size()> beside_{};  ///< Null beyond an edge that does not wrap.
  std::array<Held, 3> held_{};
};

void clear_outside(const Box& inside, HeatPlanes& values) {
  (Footprint::whole() -= Footprint::of(inside)).for_each_spot([&](int spot) { values[0][spot] = values[1][spot] = 0; });
}

}  // namespace

LayerMask layers_near_values(const World& world, ChunkPos pos, const HeatTables& tables, int reach) {
  const auto layers_in = [&](ChunkPos chunk) {
    const Chunk& cells = world.chunk(chunk);
    return cells.nonzero_layers(tables.planes[0]) | cells.nonzero_layers(tables.planes[1]);
  };
  LayerMask near = 0;
  for (const int y : {pos.y - 1, pos.y, pos.y + 1}) {
    for_each_within_height({{pos.x, y, pos.z}, layers_in({pos.x, y, pos.z})}, reach,
                           [&](ChunkPos chunk, LayerMask layers) { near |= chunk == pos ? layers : 0; });
  }
  for (std::size_t side = 0; side < sides.size(); ++side) {
    const std::optional<ColumnPos> next = world.borders().beside(pos.column(), side);
    if (!next && tables.at_edge[world.borders().edge(side).material] != 0) return all_layers;
    if (next) near |= layers_in({next->x, pos.y, next->z});
  }
  return near;
}

void conduct(const Tick& tick, const std::vector<ChunkLayers>& awake, const HeatTables& tables,
             const ConductionHooks& hooks) {
  if (awake.empty()) return;
  std::vector<std::vector<Conducted>> results(awake.size());
  tick.workers.for_each(awake.size(), [&](std::size_t i) {
    const Chunk& chunk = tick.world.chunk(awake[i].chunk);
    const LayerMask near_values = layers_near_values(tick.world, awake[i].chunk, tables, 1);
    std::optional<Conductor> conductor;
    for_each_bit(awake[i].layers, [&](int y) {
      const bool is_near = (near_values & bit(y)) != 0;
      if (!is_near && !hooks.has_source(chunk, y)) return;
      Conducted result;
      result.corner = corner_of(awake[i].chunk) + CellPos{0, y, 0};
      if (is_near) {
        (conductor ? *conductor : conductor.emplace(tick, tables, awake[i].chunk)).conduct(y, result.values);
      } else {
        result.values = {};
      }
      hooks.amend(i, chunk, result);
      clear_outside(Box::of(awake[i].chunk).clipped(tick.world.bounds()), result.values);
      const auto is_same = [&](int half) {
        return std::memcmp(result.values[half].data(), chunk.layer(tables.planes[half], y), layer_cells) == 0;
      };
      if (is_same(0) && is_same(1)) return;
      results[i].reserve(std::popcount(awake[i].layers));
      results[i].push_back(result);
    });
  });
  std::erase_if(results, [](const auto& layers) { return layers.empty(); });

  const auto pos_of = [](const std::vector<Conducted>& layers) { return layers.front().corner; };
  const auto write = [&](Column& column, const std::vector<Conducted>& layers) {
    Chunk& chunk = column.writable_chunk(chunk_index(layers.front().corner.y));
    for (const auto& [corner, values] : layers) {
      for (std::size_t i = 0; i < values.size(); ++i) {
        std::memcpy(chunk.writable_layer(tables.planes[i], within_chunk(corner.y)), values[i].data(), layer_cells);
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
