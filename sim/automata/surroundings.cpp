#include "sim/automata/surroundings.hpp"

#include <cstring>
#include <utility>

namespace cairn::sim {

Surroundings::Surroundings(const World& world, ChunkPos chunk) : world_(world), corner_(corner_of(chunk)) {}

void Surroundings::find_columns() {
  const Borders& borders = world_.borders();
  constexpr CellPos across{chunk_last, 0, chunk_last}, one{chunk_edge, 0, chunk_edge};
  const CellPos foot{corner_.x, borders.bounds().low.y, corner_.z};
  const bool is_inland = borders.bounds().contains(Box{foot - one, foot + one + across});
  for (int z = 0; z < 3; ++z) {
    for (int x = 0; x < 3; ++x) {
      const CellPos corner{corner_.x + (x - 1) * chunk_edge, borders.bounds().low.y, corner_.z + (z - 1) * chunk_edge};
      if (is_inland) {
        columns_[z][x] = world_.find_column(column_of(corner));
        continue;
      }
      const Box folded{borders.fold(corner), borders.fold(corner + across)};
      regular_ &= borders.bounds().contains(folded) && folded.high - folded.low == across &&
                  spot_of(folded.low.x, folded.low.z) == 0;
      if (regular_ || (x == 1 && z == 1)) {
        columns_.at(z).at(x) = world_.find_column(column_of(x == 1 && z == 1 ? corner : folded.low));
      }
    }
  }
}

void Surroundings::read(int y, WideLayer& layer) {
  constexpr int margin = WideLayer::margin;
  std::ranges::fill(std::span(layer.cells).subspan(std::size_t{WideLayer::width} * WideLayer::width), outside);
  if (y < world_.bounds().low.y || y > world_.bounds().high.y) return layer.cells.fill(outside);
  const auto cells_of = [&](const Column* column) {
    return column != nullptr ? column->layer(material_plane, y) : Chunk::uniform_layer(air);
  };
  for (int band = 0; band < 3; ++band) {
    const auto& [west, middle, east] = columns_.at(band);
    const std::uint8_t *left = cells_of(west), *centre = cells_of(middle), *right = cells_of(east);
    const int first = std::max(-margin, (band - 1) * chunk_edge);
    for (int z = first; z < std::min(chunk_edge + margin, band * chunk_edge); ++z) {
      std::uint8_t* row = &layer.cells[WideLayer::index(0, z)];
      const int spot = spot_of(0, z);
      std::memcpy(row - margin, left + spot + chunk_edge - margin, margin);
      std::memcpy(row, centre + spot, chunk_edge);
      std::memcpy(row + chunk_edge, right + spot, margin);
    }
  }
  if (regular_) return;

  WorldReader cells(world_);
  const Box own = Box::of(chunk_of(corner_)).clipped(world_.bounds());
  for (int z = own.low.z - margin; z <= own.high.z + margin; ++z) {
    for (int x = own.low.x - margin; x <= own.high.x + margin; ++x) {
      if (x == own.low.x && z >= own.low.z && z <= own.high.z) x = own.high.x + 1;
      layer.cells[WideLayer::index(x - corner_.x, z - corner_.z)] = cells.material_across({x, y, z});
    }
  }
}

const WideLayer& Surroundings::hold(int y) {
  Held& held = held_.at((y + WideLayer::margin) % held_.size());
  if (std::exchange(held.y, y) != y) read(corner_.y + y, held.layer);
  return held.layer;
}

WideLayers Surroundings::around(int y, int reach) {
  if (!std::exchange(looked_, true)) find_columns();
  WideLayers layers{};
  for (int step = -reach; step <= reach; ++step) layers.at(WideLayer::margin + step) = &hold(y + step);
  return layers;
}

}  // namespace cairn::sim
