#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "core/events.hpp"
#include "sim/structure/graph/stack_field.hpp"

namespace cairn::sim {

/// The cubes of one or more power sources that overlap. They pool their power and count each block once.
struct PowerField {
  Box bounds;
  std::vector<CellPos> sources;
  Fixed power = 0, demand = 0;

  bool operator==(const PowerField&) const = default;
  [[nodiscard]] bool holds() const { return demand <= power + power / 256; }
};

/// Keeps each field's demand, the sum of the stress inside it, up to date. A copy shares what it knows of each column
/// with the original until it changes that, so a trial costs what it touches.
class PowerFields {
 public:
  /// Beyond this many in a world, in order of position, a source gives no power.
  static constexpr std::size_t most_sources = 1024;

  using FindStacks = std::function<StackField*(ColumnPos)>;

  void set_sources(const StackField& stacks);
  /// Says that the stress in some spots may have changed.
  void touch(ColumnPos column, const Footprint& spots);
  void touch(std::span<Stack* const> stacks);
  /// Returns whether any place may have lost its protection.
  bool update(const Materials& materials, const FindStacks& find, Workers& workers, std::vector<Event>& events);

  [[nodiscard]] const std::vector<PowerField>& fields() const { return fields_; }
  [[nodiscard]] bool covers(ColumnPos column) const { return covers_.contains(column); }
  /// By column, whether or not they give power.
  [[nodiscard]] const std::map<ColumnPos, std::vector<PowerSource>>& placed() const { return placed_; }
  /// The field around a cell, if any.
  [[nodiscard]] const PowerField* field_at(CellPos pos) const;
  [[nodiscard]] bool protects(CellPos pos) const {
    const PowerField* field = field_at(pos);
    return field != nullptr && field->holds();
  }

 private:
  struct Source {
    Box cube;
    Fixed power = 0;
    Fixed demand = 0;  ///< Of the blocks in its cube that no earlier source covers.
    std::size_t field = 0;
    bool held = true;
  };
  struct Charge {
    PowerSource source;
    Fixed stress;
  };
  /// What the fields need to know of one column of chunks.
  struct Cover {
    std::map<PowerSource, Box> cubes;
    std::array<std::vector<Charge>, layer_cells> charges;
    Footprint stale;
  };

  /// Makes it, or stops sharing it.
  Cover& own_cover(ColumnPos column);
  void add_source(const PowerSource& key, const Material& material);
  void remove_source(const PowerSource& key);
  bool choose_sources(const Materials& materials, std::vector<Event>& events);
  void group_sources();
  static void recharge(Cover& cover, StackField& stacks, std::vector<Charge>& differences);

  std::map<ColumnPos, std::vector<PowerSource>> placed_;
  bool placed_changed_ = false;
  std::map<PowerSource, Source> sources_;
  std::map<ColumnPos, std::shared_ptr<Cover>> covers_;
  std::set<ColumnPos> stale_;
  std::vector<PowerField> fields_;
};

}  // namespace cairn::sim
