#include "sim/world/writes.hpp"

namespace cairn::sim {

void group_by_column(std::span<const CellWrite> writes, std::vector<ColumnWrites>& groups) {
  constexpr std::ptrdiff_t looked_back = 9;  // A chunk's writes go to its own column and those around it.
  const std::ptrdiff_t first = std::ssize(groups);
  for (const CellWrite& write : writes) {
    const ColumnPos column = column_of(write.pos);
    const auto stop = groups.rbegin() + std::min(std::ssize(groups) - first, looked_back);
    const auto found = std::find_if(groups.rbegin(), stop, [&](const auto& group) { return group.column == column; });
    (found != stop ? *found : groups.emplace_back(ColumnWrites{column})).writes.push_back(write);
  }
}

void apply_writes(World& world, std::span<const CellWrite> writes, Workers& workers) {
  std::vector<ColumnWrites> groups;
  group_by_column(writes, groups);
  apply_writes(world, groups, workers);
}

void apply_writes(World& world, std::span<const ColumnWrites> groups, Workers& workers) {
  constexpr std::size_t writes_worth_sharing = 256;
  std::size_t count = 0;
  for (const ColumnWrites& group : groups) count += group.writes.size();
  const auto pos_of = [](const ColumnWrites& group) { return cell_at(group.column, 0, 0); };
  const auto write_all = [](Column& column, const ColumnWrites& group) {
    for (const CellWrite& write : group.writes)
      column.set_if(spot_of(write.pos.x, write.pos.z), write.pos.y, write.before, write.after);
  };
  write_by_column(world, workers, groups, pos_of, write_all, count >= writes_worth_sharing ? 0 : SIZE_MAX);
}

}  // namespace cairn::sim
