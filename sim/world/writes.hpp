#pragma once

#include "sim/world/world.hpp"

// The ways to write on many threads. Each gives a column to one task, and keeps the order of that column's writes.
namespace cairn::sim {

/// A write that a system decided on while only reading. It is dropped if an earlier one changed the cell first.
struct CellWrite {
  CellPos pos;
  Cell before, after;
};

struct ColumnWrites {
  ColumnPos column;
  std::vector<CellWrite> writes{};
};

/// Adds groups that keep the order of each column's writes. A column may get several.
void group_by_column(std::span<const CellWrite> writes, std::vector<ColumnWrites>& groups);

/// Has the effect of applying the writes in order.
void apply_writes(World& world, std::span<const CellWrite> writes, Workers& workers);
void apply_writes(World& world, std::span<const ColumnWrites> groups, Workers& workers);

/// Splits items that are in order into stretches of whole columns, each of at least so many but the last.
template <class Item, class ChunkOf>
std::vector<std::span<Item>> split_by_column(std::span<Item> items, ChunkOf chunk_of, std::size_t least = 1) {
  const auto column_at = [&](std::size_t i) { return std::invoke(chunk_of, items[i]).column(); };
  std::vector<std::span<Item>> stretches;
  while (!items.empty()) {
    std::size_t size = std::min(least, items.size());
    while (size < items.size() && column_at(size) == column_at(size - 1)) ++size;
    stretches.push_back(items.first(size));
    items = items.subspan(size);
  }
  return stretches;
}

/// Opens the columns that the items lie in and calls `write(column, item)` for each, in parallel between columns and
/// in order within one.
template <class Item, class PosOf, class Write>
void write_by_column(World& world, Workers& workers, std::span<const Item> items, PosOf pos_of, Write write,
                     std::size_t worth_sharing = 256) {
  struct Stretch {
    ColumnPos pos;
    std::span<const Item> items;
    Column* column = nullptr;
  };
  constexpr std::size_t items_per_search = 8192;
  auto stretches = workers.gather_batches<Stretch>(items, items_per_search, [&](auto batch, auto& found) {
    for (auto first = batch.begin(); first != batch.end();) {
      const ColumnPos pos = column_of(pos_of(*first));
      const auto last =
          std::find_if(first, batch.end(), [&](const Item& item) { return column_of(pos_of(item)) != pos; });
      found.push_back({pos, {first, last}});
      first = last;
    }
  });
  if (!std::ranges::is_sorted(stretches, {}, &Stretch::pos)) std::ranges::stable_sort(stretches, {}, &Stretch::pos);
  std::vector<std::size_t> firsts;
  for (std::size_t i = 0; i < stretches.size(); ++i) {
    if (i > 0 && stretches[i - 1].pos == stretches[i].pos) continue;
    stretches[i].column = &world.open_column(stretches[i].pos);
    firsts.push_back(i);
  }
  const auto write_column = [&](std::size_t number) {
    const Stretch& first = stretches[firsts[number]];
    for (std::size_t i = firsts[number]; i < stretches.size() && stretches[i].pos == first.pos; ++i) {
      for (const Item& item : stretches[i].items) write(*first.column, item);
    }
  };
  workers.for_each(firsts.size(), write_column, items.size() >= worth_sharing);
}

/// Calls `write(column, the part of the box in one chunk)`, for chunks that are blank only if it `creates`.
template <class Write>
void write_by_chunk(World& world, Workers& workers, const Box& box, Write write, bool creates = false) {
  std::vector<Box> parts;
  box.for_each_chunk([&](ChunkPos chunk) {
    if (creates || !world.chunk(chunk).is_blank()) parts.push_back(box.clipped(Box::of(chunk)));
  });
  constexpr std::int64_t cells_worth_sharing = 1 << 15;
  write_by_column(
      world, workers, std::span<const Box>(parts), [](const Box& b) { return b.low; }, write,
      box.volume() >= cells_worth_sharing ? 0 : SIZE_MAX);
}

}  // namespace cairn::sim
