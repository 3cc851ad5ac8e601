#pragma once

#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "sim/structure/graph/impacts.hpp"
#include "sim/structure/graph/stack.hpp"
#include "sim/world/world.hpp"

namespace cairn::sim {

class StackGraph;
class Strata;

/// What is known of some stacks of one field whose figures may have changed.
struct Checked {
  const StackField* field;
  int low, high;
  std::uint32_t count = 0;
  bool floats = false;
  Strain strain = Strain::slight;  ///< The worst.
};

inline void note_checked(const Stack& stack, std::vector<Checked>& notes) {
  if (notes.empty() || notes.back().field != stack.field) notes.push_back({stack.field, stack.bottom, stack.top});
  Checked& note = notes.back();
  note.low = std::min<int>(note.low, stack.bottom);
  note.high = std::max<int>(note.high, stack.top);
  ++note.count;
  note.floats |= stack.floats();
  note.strain = std::max(note.strain, stack.strain);
}

struct PowerSource {
  CellPos pos;
  MaterialId material = air;

  auto operator<=>(const PowerSource&) const = default;
};

/// The stacks of one column of chunks. A pointer to a stack is good until the next rebuild.
class StackField {
 public:
  /// Where a stack was.
  struct Vanished {
    std::uint16_t spot;
    std::int16_t bottom, solid_from, top;
  };
  struct Rebuilt {
    std::vector<Stack*> fresh;      ///< Marked as touched, and with the labels of what they replace as a first guess.
    std::vector<Stack*> reweighed;  ///< Of the same blocks as before.
    std::vector<Stack*> remade;     ///< Of other blocks in the same shape, so with the same labels.
    std::vector<Vanished> vanished;
    std::vector<Checked> gone;  ///< Of those that vanished.
    Footprint spots;
    bool sources_changed = false;
    bool all_fresh = false;  ///< Then they are not listed.
  };

  /// It has no stacks until it is rebuilt.
  StackField(const World& world, ColumnPos pos, const Impacts& impacts);
  /// The same stacks, with no neighbours.
  [[nodiscard]] std::unique_ptr<StackField> copy() const;

  /// Finds the stacks of the changed spots again. One that is as it was keeps its state.
  Rebuilt rebuild(const Column& column, const WeightChange& change);

  [[nodiscard]] std::span<Stack> stacks(int spot) {
    return std::span(pool_).subspan(slots_[spot].first, slots_[spot].count);
  }
  [[nodiscard]] std::span<const Stack> stacks(int spot) const {
    return std::span(pool_).subspan(slots_[spot].first, slots_[spot].count);
  }
  [[nodiscard]] Stack* stack_at(CellPos pos);
  /// A number below `places()` that no other stack here has.
  [[nodiscard]] std::size_t place_of(const Stack& stack) const { return &stack - pool_.data(); }
  [[nodiscard]] std::size_t places() const { return pool_.size(); }
  [[nodiscard]] std::size_t bytes() const { return sizeof(StackField) + pool_.capacity() * sizeof(Stack); }
  /// Right after the first rebuild, which leaves no gaps.
  [[nodiscard]] std::span<Stack> first_stacks() { return pool_; }
  template <class Visit>
  void for_each_stack(Visit visit) {
    for (int spot = 0; spot < layer_cells; ++spot) {
      for (Stack& stack : stacks(spot)) visit(stack);
    }
  }
  /// Null where there is no field.
  [[nodiscard]] StackField* neighbour(std::size_t side) const {
    return neighbours_[side] != nullptr || trial_ == nullptr ? neighbours_[side] : fetch_neighbour(side);
  }
  /// The stacks one step away, where `side` indexes `sides`.
  [[nodiscard, gnu::always_inline]] std::span<Stack> stacks_beside(int spot, int side) {
    const int x = within_chunk(spot) + sides[side].x;
    const int z = chunk_index(spot) + sides[side].z;
    StackField* field = chunk_index(x | z) == 0 ? this : neighbour(side);
    return field != nullptr ? field->stacks(spot_of(x, z)) : std::span<Stack>{};
  }

  [[nodiscard]] const Materials& materials() const { return materials_; }
  [[nodiscard]] ColumnPos pos() const { return pos_; }
  [[nodiscard]] int floor() const { return floor_; }
  [[nodiscard]] CellPos cell(int spot, int height) const { return cell_at(pos(), spot, floor_ + height); }
  [[nodiscard]] MaterialId material(int spot, int height) const { return column_->material(spot, floor_ + height); }
  [[nodiscard]] bool charred(int spot, int height) const {
    return is_charred(column_->layer(burn_plane, floor_ + height)[spot]);
  }
  /// Calls `visit(height, material)` for a stretch of one spot, from the bottom.
  template <class Visit>
  void for_each_material(int spot, int low, int high, Visit visit) const {
    for (int y = floor_ + low; y <= floor_ + high;) {
      const Chunk& chunk = column_->chunk(chunk_index(y));
      for (const int last = std::min(floor_ + high, y | chunk_last); y <= last; ++y)
        visit(y - floor_, chunk.layer(material_plane, within_chunk(y))[spot]);
    }
  }
  /// The spots that have a stack's solid at a height.
  [[nodiscard]] Footprint solids_at(int height) const;
  /// Those that are solid from the floor up to there.
  [[nodiscard]] Footprint rooted_at(int height) const;
  /// The weight of the unbroken column of full liquid cells that stands on a block.
  [[nodiscard]] Fixed liquid_on(int spot, int height) const;
  /// The sum of the impacts from one height to another.
  [[nodiscard]] Fixed impact_on(int spot, int low, int high) const;
  [[nodiscard]] const std::vector<PowerSource>& sources() const { return sources_; }

 private:
  friend class StackGraph;

  struct Slot {
    std::uint32_t first : 21 = 0;
    std::uint32_t count : 11 = 0;
  };

  [[gnu::cold]] StackField* fetch_neighbour(std::size_t side) const;
  void scan(int spot, const Strata& strata, std::vector<Stack>& found);
  void inherit(std::span<Stack> found, int spot, const WeightChange& change, Rebuilt& rebuilt);
  void store(int spot, std::span<const Stack> found);
  void compact();

  std::array<StackField*, sides.size()> neighbours_{};
  const StackGraph* trial_ = nullptr;  ///< Set in a trial, whose fields are copied as they are reached.
  const Column* column_ = nullptr;
  const Materials& materials_;
  const Impacts* impacts_;
  ColumnPos pos_;
  int floor_, ceiling_;
  std::array<Slot, layer_cells> slots_{};
  std::array<std::int16_t, layer_cells> rooted_{};  ///< By spot: how many solids stand on the floor, one on another.
  std::vector<Stack> pool_;
  std::size_t unused_ = 0;
  Footprint feels_liquid_;  ///< Liquid on an anchor changes nothing, so a flood over bedrock costs nothing here.
  std::vector<PowerSource> sources_;
};

inline CellPos cell_of(const Stack& stack, int height) { return stack.field->cell(stack.spot, height); }

/// The height of its highest solid that is not an anchor, or else one below its solids.
inline int highest_breakable(const Stack& stack) {
  if (stack.highest_anchor != stack.top) return stack.top;
  if (stack.material != air) return stack.solid_from - 1;
  int height = stack.top;
  while (height >= stack.solid_from && stack.field->materials()[stack.field->material(stack.spot, height)].anchor)
    --height;
  return height;
}

inline const Material& material_of(const Stack& stack, int height) {
  const bool known = stack.material != air && height >= stack.solid_from;
  const Materials& materials = stack.field->materials();
  if (known) return materials[stack.material];
  const MaterialId id = stack.field->material(stack.spot, height);
  return stack.charred && stack.field->charred(stack.spot, height) ? materials.charred(id) : materials[id];
}

/// Calls `visit(height, material_of(stack, height))` from the bottom, and is quicker than asking for each.
template <class Visit>
void for_each_material(const Stack& stack, int low, int high, Visit visit) {
  const Materials& materials = stack.field->materials();
  if (stack.charred || (stack.material != air && low >= stack.solid_from)) {
    for (int height = low; height <= high; ++height) visit(height, material_of(stack, height));
  } else {
    stack.field->for_each_material(stack.spot, low, high,
                                   [&](int height, MaterialId id) { visit(height, materials[id]); });
  }
}

/// Where the solids of two stacks meet side by side.
struct Joint {
  Stack& other;
  int low, high;
  CellPos step;  ///< Toward the other.

  [[nodiscard]] int faces() const { return high - low + 1; }
};

template <class Visit>
void for_each_joint(const Stack& stack, Visit visit) {
  if (!stack.has_solid()) return;
  const int bottom = stack.solid_from, top = stack.top, spot = stack.spot;
  StackField& field = *stack.field;
#pragma GCC unroll 4
  for (int side = 0; side < static_cast<int>(sides.size()); ++side) {
    for (Stack& other : field.stacks_beside(spot, side)) {
      const int low = std::max<int>(bottom, other.solid_from);
      const int high = std::min<int>(top, other.top);
      if (low <= high) visit(Joint{other, low, high, sides[side]});
      if (other.top >= top) break;
    }
  }
}

/// Calls `visit(side, low, high)` for each stretch of a stack's solids that has no solid beside it.
template <class Visit>
void for_each_bare_side(const Stack& stack, Visit visit) {
  for (std::size_t side = 0; side < sides.size(); ++side) {
    int low = stack.solid_from;
    for (const Stack& other : stack.field->stacks_beside(stack.spot, static_cast<int>(side))) {
      if (other.solid_from > stack.top) break;
      if (!other.has_solid()) continue;
      if (other.solid_from > low) visit(side, low, other.solid_from - 1);
      low = std::max(low, other.top + 1);
    }
    if (low <= stack.top) visit(side, low, stack.top);
  }
}

/// The lowest of its solids that has a bare side, or else one above its top.
inline int lowest_bare(const Stack& stack) {
  int lowest = stack.top + 1;
  for_each_bare_side(stack, [&](std::size_t, int low, int) { lowest = std::min(lowest, low); });
  return lowest;
}

/// Every stack that touches this one, beside, above or below.
template <class Visit>
void for_each_neighbour(const Stack& stack, Visit visit) {
  for_each_joint(stack, [&](const Joint& joint) { visit(joint.other); });
  if (stack.on_stack) visit(*stack.below());
  if (stack.under_stack) visit(*stack.above());
}

}  // namespace cairn::sim
