// How a simulation keeps within its memory. One that is made on demand pages from the start, and any other once it has
// outgrown its cap, so that a world which fits pays nothing for it.
#include "sim/engine/engine.hpp"

namespace cairn::sim {
namespace {

/// Each trim looks at every column, so it frees somewhat more than it must.
constexpr std::size_t most_slack = std::size_t{16} << 20;
/// To shelve a column takes about a third of a millisecond.
constexpr int swapped_per_tick = 48;

}  // namespace

void Engine::start_paging() {
  examine();
  world_.start_paging(settings_.swap, workers_);
  structure_.start_paging(workers_);
}

std::vector<ColumnPos> Engine::restless_columns() const {
  std::vector<ColumnPos> columns;
  for (const auto& some : {changing(), structure_.needed_columns(scene_.collapse)})
    columns.insert(columns.end(), some.begin(), some.end());
  for (const RulePhase& each : rules_) each.rule->list_restless(world_, columns);
  std::erase_if(columns, [&](ColumnPos column) { return !world_.bounds().reaches(column); });
  return distinct(columns);
}

std::size_t Engine::bytes() const {
  std::size_t total = world_.bytes() + structure_.bytes();
  for (const RulePhase& each : rules_) total += each.rule->bytes(std::nullopt);
  return total;
}

std::size_t Engine::bytes_of(ColumnPos column) const {
  const Column* cells = world_.cache()->find(column);
  const StackField* field = structure_.find_field(column);
  std::size_t total = (cells != nullptr ? cells->bytes() : 0) + (field != nullptr ? field->bytes() : 0);
  for (const RulePhase& each : rules_) total += each.rule->bytes(column);
  return total;
}

void Engine::tend_memory() {
  const std::size_t cap = settings_.memory_cap;
  if (world_.cache() == nullptr) {
    if (settings_.swap && bytes() > cap) trim_memory(cap, true);
    return;
  }
  world_.cache()->age();
  trim_wait_ -= std::min<std::uint64_t>(trim_wait_, 1);
  if (bytes() <= cap || trim_wait_ > 0) return;
  const bool is_urgent = bytes() > cap + cap / 2 + most_slack;
  const bool is_done = trim_memory(cap, true, is_urgent ? INT32_MAX : swapped_per_tick);
  // The rest is in use.
  if (is_done && bytes() > cap) trim_wait_ = Introductions::recent_ticks / 2;
}

bool Engine::trim_memory(std::size_t cap, bool spare_recent, int most_swapped) {
  if (world_.cache() == nullptr) {
    start_paging();
    listed_from_ = tick_ + Introductions::recent_ticks;
  }
  ColumnStore& cache = *world_.cache();
  const std::uint64_t spared = spare_recent ? Introductions::recent_ticks : 0;
  world_.hash(workers_);
  const auto is_in_use = [&](ColumnPos column) { return cache.was_used(column, spared); };
  const std::set<ColumnPos> held = structure_.narrow(structure_.needed_columns(scene_.collapse), is_in_use, workers_);

  std::vector<ColumnPos> unanalysed, released;
  const std::size_t target = cap - std::min(cap / 8, most_slack);
  std::size_t left = bytes();
  for (const ColumnPos column : cache.unused(spared)) {
    if (left <= target) break;
    if (held.contains(column)) continue;
    if (cache.needs_swapping(column) && --most_swapped < 0) break;
    unanalysed.push_back(column);
    left -= bytes_of(column);
    if (world_.release(column)) {
      released.push_back(column);
    } else {
      left += cache.find(column)->bytes();
    }
  }
  structure_.drop(unanalysed, workers_);
  for (const ColumnPos column : released) {
    if (structure_.find_field(column) != nullptr) continue;
    cache.drop(column);
    const bool is_stranger = introductions_.forget(world_, column, tick_ + settled_ticks_);
    for (const RulePhase& each : rules_) {
      each.rule->forget(world_, column);
      if (is_stranger) each.rule->unmeet(world_, column);
    }
  }
  return most_swapped >= 0;
}

}  // namespace cairn::sim
