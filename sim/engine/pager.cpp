#include "sim/engine/pager.hpp"

namespace cairn::sim {
namespace {

/// Each trim looks at every column, so it frees somewhat more than it must.
constexpr std::size_t most_slack = std::size_t{16} << 20;
/// To swap a column out takes about a third of a millisecond.
constexpr int swapped_per_tick = 48;

}  // namespace

Pager::Pager(World& world, Structure& structure, std::span<const Phase> phases, Workers& workers, Policy policy)
    : world_(world), structure_(structure), phases_(phases), workers_(workers), policy_(policy) {
  if (world.generator() != nullptr) start();
}

void Pager::start() {
  if (!std::exchange(is_paging_, true)) structure_.use_window(workers_);
}

void Pager::set_time(std::uint64_t tick) {
  now_ = tick;
  if (now_ <= pruned_at_ + recent_ticks) return;
  std::erase_if(changed_at_, [&](const auto& entry) { return entry.second + recent_ticks < now_; });
  pruned_at_ = now_;
}

void Pager::introduce(const Changes& changes) {
  if (!is_paging_) return;
  std::vector<ColumnPos> strangers;
  const auto note = [&](ColumnPos column) {
    if (!changed_at_.insert_or_assign(column, now_).second) return;
    world_.borders().for_each_near(column, 1, [&](ColumnPos near) {
      if (introduced_.insert(near).second) strangers.push_back(near);
    });
  };
  for (const ChunkChange& change : changes.chunks) note(change.chunk.column());
  for (const ChunkLayers& change : changes.conducted) note(change.chunk.column());
  if (strangers.empty()) return;
  world_.store().preload(strangers, workers_);
  for (const Phase& phase : phases_) phase.system->meet(world_, strangers);
}

bool Pager::forget(ColumnPos column) {
  bool is_calm = true;
  world_.borders().for_each_near(column, 1, [&](ColumnPos near) { is_calm = is_calm && !changed_at_.contains(near); });
  if (is_calm) introduced_.erase(column);
  return is_calm;
}

Changes Pager::after_loading(Changes changes) {
  if (!is_paging_) return changes;
  if (bytes() > policy_.cap) trim(policy_.cap, false);
  return {.warm = changes.warm, .placed = changes.placed};
}

std::set<ColumnPos> Pager::changing() const {
  std::set<ColumnPos> columns;
  for (const auto& [column, changed_at] : changed_at_) {
    if (changed_at + recent_ticks >= now_) columns.insert(column);
  }
  return columns;
}

std::size_t Pager::bytes(std::optional<ColumnPos> column) const {
  const Column* cells = column ? world_.store().in_memory(*column) : nullptr;
  std::size_t total = !column ? world_.store().bytes() : cells != nullptr ? cells->bytes() : 0;
  for (const Phase& phase : phases_) total += phase.system->bytes(column);
  return total;
}

void Pager::tend() {
  world_.store().age();
  trim_wait_ -= std::min<std::uint64_t>(trim_wait_, 1);
  const std::size_t cap = policy_.cap;
  if (trim_wait_ > 0 || !(is_paging_ || policy_.has_swap) || bytes() <= cap) return;
  const bool is_urgent = bytes() > cap + cap / 2 + most_slack;
  const bool is_done = trim(cap, true, is_urgent ? INT32_MAX : swapped_per_tick);
  // The rest is in use.
  if (is_done && bytes() > cap) trim_wait_ = recent_ticks / 2;
}

bool Pager::trim(std::size_t cap, bool spare_recent, int most_swapped) {
  start();
  ColumnStore& store = world_.store();
  const std::uint64_t spared = spare_recent ? recent_ticks : 0;
  world_.hash(workers_);
  const auto is_in_use = [&](ColumnPos column) { return store.was_used(column, spared); };
  const std::set<ColumnPos> held = structure_.narrow(policy_.keeps_trouble, is_in_use, workers_);

  std::vector<ColumnPos> unanalysed, released;
  const std::size_t target = cap - std::min(cap / 8, most_slack);
  std::size_t left = bytes();
  for (const ColumnPos column : store.unused(spared)) {
    if (left <= target) break;
    if (held.contains(column)) continue;
    if (store.needs_swapping(column) && --most_swapped < 0) break;
    unanalysed.push_back(column);
    left -= bytes(column);
    if (world_.release(column)) {
      released.push_back(column);
    } else {
      left += store.in_memory(column)->bytes();
    }
  }
  structure_.drop(unanalysed, workers_);
  std::erase_if(released, [&](ColumnPos column) { return structure_.find_field(column) != nullptr; });
  store.drop(released);
  for (const ColumnPos column : released) {
    const bool met_again = forget(column);
    for (const Phase& phase : phases_) phase.system->forget(world_, column, met_again);
  }
  return most_swapped >= 0;
}

}  // namespace cairn::sim
