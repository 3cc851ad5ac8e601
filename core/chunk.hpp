#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/cell.hpp"
#include "core/masks.hpp"

namespace cairn::sim {

/// 32³ cells: for each plane, 32 layers of 1,024 bytes. A layer of one value owns no memory; it points into a shared,
/// constant table. So a packed chunk is read exactly as an unpacked one is.
class Chunk {
 public:
  Chunk();
  ~Chunk();
  Chunk(const Chunk&) = delete;
  Chunk& operator=(const Chunk&) = delete;

  /// All air.
  static const Chunk& blank();
  static const std::uint8_t* uniform_layer(std::uint8_t value);

  [[nodiscard]] const std::uint8_t* layer(Plane plane, int y) const {
    if (plane < first_place_plane) return layers_[y][plane];
    return place_layers_ ? (*place_layers_)[y][plane - first_place_plane] : uniform_layer(0);
  }
  /// Layers that are not known to hold one value.
  [[nodiscard]] LayerMask mixed_layers(Plane plane) const { return mixed_[plane]; }
  /// Layers that are not known to hold only zeros.
  [[nodiscard]] LayerMask nonzero_layers(Plane plane) const { return nonzero_[plane]; }
  [[nodiscard]] bool is_zero(Plane plane, int y) const { return (nonzero_[plane] & bit(y)) == 0; }
  [[nodiscard]] bool is_zero(PlanePair pair, int y) const { return is_zero(pair[0], y) && is_zero(pair[1], y); }
  [[nodiscard]] bool is_ambient(int y) const { return is_zero(heat_planes, y); }
  /// By plane, of those of a cell.
  [[nodiscard]] const auto& layers(int y) const { return layers_[y]; }
  [[nodiscard]] bool is_blank() const {
    return std::ranges::all_of(nonzero_, [](LayerMask layers) { return layers == 0; });
  }
  /// Its memory, with what is lent.
  [[nodiscard]] std::size_t bytes() const;

  [[nodiscard]] Cell at(int spot, int y) const {
    const auto& layer = layers_[y];
    return Cell::unpack(layer[material_plane][spot], layer[level_plane][spot], layer[variant_plane][spot],
                        layer[burn_plane][spot], heat_from(layer[low_heat_plane][spot], layer[high_heat_plane][spot]));
  }

  [[nodiscard]] std::int16_t at(PlanePair pair, int spot, int y) const {
    return heat_from(layer(pair[0], y)[spot], layer(pair[1], y)[spot]);
  }

  /// The cells of a layer that equal this one.
  [[nodiscard]] Footprint find(int y, Cell cell) const;

  /// XORs each byte with the other's, so that doing it twice changes nothing.
  void toggle(const Chunk& other);
  /// Makes a layer equal to one of another chunk.
  void copy_layer(Plane plane, int y, const Chunk& from, Plane from_plane);
  std::uint8_t* writable_layer(Plane plane, int y) {
    if ((owned_[plane] & bit(y)) == 0) unshare(plane, y);
    written_[plane] |= bit(y);
    return const_cast<std::uint8_t*>(layer(plane, y));
  }
  void fill_layer(Plane plane, int y, std::uint8_t value);
  void fill_cells(Plane plane, int y, const Footprint& cells, std::uint8_t value);
  void set(int spot, int y, Cell cell) { replace(spot, y, at(spot, y), cell); }
  /// `old` must be what is there.
  void replace(int spot, int y, Cell old, Cell cell) {
    const auto write = [&](Plane plane, std::uint8_t before, std::uint8_t after) {
      if (before != after) writable_layer(plane, y)[spot] = after;
    };
    write(material_plane, old.material, cell.material);
    write(level_plane, old.level_or_state(), cell.level_or_state());
    write(variant_plane, old.variant, cell.variant);
    write(burn_plane, old.burn, cell.burn);
    if (old.heat == cell.heat) return;
    write(low_heat_plane, old.field(low_heat_plane), cell.field(low_heat_plane));
    write(high_heat_plane, old.field(high_heat_plane), cell.field(high_heat_plane));
  }

  /// Frees each layer that writing has left with one value. To know the rows only saves time.
  void pack(RowMask written = RowMask::all());

  void swap(Chunk& other) noexcept;
  /// Makes a blank chunk equal to this one without copying a cell. It takes over the layers' memory, so it must live
  /// until `take_back`; meanwhile this chunk copies a layer before it first writes to it.
  void lend_to(Chunk& borrower);
  void take_back(Chunk& borrower);

  /// A function of the cells alone, and 0 for air. docs/protocol.md defines it, since clients compute it too.
  [[nodiscard]] std::uint64_t checksum(std::span<const Plane> of = planes) const;

 private:
  static constexpr std::size_t first_place_plane = cell_planes.size();
  template <std::size_t count>
  using Layers = std::array<std::array<const std::uint8_t*, count>, chunk_edge>;
  using PlaceLayers = Layers<stored_planes.size() - first_place_plane>;

  void unshare(Plane plane, int y);
  void point_to(Plane plane, int y, const std::uint8_t* cells, bool is_zero);

  Layers<first_place_plane> layers_;
  std::unique_ptr<PlaceLayers> place_layers_;  ///< Null while they are all zero, as they are in most of a world.
  std::array<LayerMask, stored_planes.size()> nonzero_{}, mixed_{};
  std::array<LayerMask, stored_planes.size()> owned_{};  ///< The mixed layers, less those that are lent.
  std::array<LayerMask, stored_planes.size()> written_{};
};

}  // namespace cairn::sim
