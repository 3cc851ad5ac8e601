#include "sim/automata/surroundings.hpp"

namespace cairn::sim {

const Column* Surroundings::column_at(ColumnPos pos) {
  const Box& bounds = tick_.world.bounds();
  const Box whole{cell_at(pos, 0, bounds.low.y), cell_at(pos, layer_cells - 1, bounds.low.y)};
  if (bounds.contains(whole)) return tick_.world.find_column(pos);
  const Box folded{tick_.world.borders().fold(whole.low), tick_.world.borders().fold(whole.high)};
  if (bounds.contains(folded) && folded.size() == whole.size() && spot_of(folded.low.x, folded.low.z) == 0 &&
      !bounds.overlaps(whole))
    return tick_.world.find_column(column_of(folded.low));
  has_strays_ = true;
  return bounds.overlaps(whole) ? tick_.world.find_column(pos) : nullptr;
}

void Surroundings::find_columns() {
  const int x = chunk_.x, z = chunk_.z;
  const bool is_next = std::exchange(middle_, chunk_.column()) == ColumnPos{x, z - 1} && !has_strays_;
  has_strays_ = false;
  for (int east = -1; auto& strip : columns_) {
    const auto find = [&](int south) { return column_at({x + east, z + south}); };
    strip = is_next ? std::array{strip[1], strip[2], find(1)} : std::array{find(-1), find(0), find(1)};
    ++east;
  }
}

void Surroundings::find_strays(int y, std::vector<Stray>& strays) const {
  constexpr int margin = WideLayer::margin;
  strays.clear();
  WorldReader cells(tick_.world);
  const Box& bounds = tick_.world.bounds();
  const Box own = Box::of(chunk_).clipped(bounds);
  const CellPos corner = corner_of(chunk_);
  for (int z = own.low.z - margin; z <= own.high.z + margin; ++z) {
    for (int x = own.low.x - margin; x <= own.high.x + margin; ++x) {
      if (x == own.low.x && z >= own.low.z && z <= own.high.z) x = own.high.x + 1;
      if (!bounds.contains(CellPos{x, y, z}))
        strays.push_back({x - corner.x, z - corner.z, cells.material_across({x, y, z})});
    }
  }
}

void Surroundings::read(int y, const NeighbourCount& count, WideLayer& layer) {
  if (y < tick_.world.bounds().low.y || y > tick_.world.bounds().high.y) {
    layer = {};
    return;
  }
  if (middle_ != chunk_.column()) find_columns();
  LayersAround layers;
  for (std::size_t x = 0; x < layers.size(); ++x) {
    for (std::size_t z = 0; z < layers[x].size(); ++z) {
      const Column* column = columns_[x][z];
      layers[x][z] = column != nullptr ? column->layer(material_plane, y) : Chunk::uniform_layer(air);
    }
  }
  tick_.kernels.find_around(layers, count.materials, layer);
  if (!has_strays_) return;
  const auto find = [&](int height, std::vector<Stray>& strays) { find_strays(height, strays); };
  for (const auto [x, z, material] : strays_.at(chunk_, y - corner_of(chunk_).y, find))
    layer.set(x, z, std::ranges::binary_search(count.materials, material));
}

WideLayers Surroundings::around(ChunkPos chunk, int y, std::size_t count) {
  chunk_ = chunk;
  const auto read_one = [&](int height, WideLayer& layer) { read(height, counts_[count], layer); };
  WideLayers layers{};
  for (int step = -counts_[count].reach.y; step <= counts_[count].reach.y; ++step)
    layers[WideLayer::margin + step] = &found_[count].at(chunk, y + step, read_one);
  return layers;
}

}  // namespace cairn::sim
