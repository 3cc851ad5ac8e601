#include "server/script/state/edit_queue.hpp"

#include "proto/edits.hpp"
#include "server/lua/stack.hpp"
#include "server/script/state/game_time.hpp"
#include "sim/world/working_memory.hpp"

namespace cairn::script {

void EditQueue::hold_columns(server::Price& price) {
  constexpr server::Work to_load = 1500;
  if (source_.is_paging()) {
    std::vector<sim::ColumnPos> around;
    for (const sim::ColumnPos column : price.columns)
      source_.world().borders().for_each_near(column, 1, [&](sim::ColumnPos near) { around.push_back(near); });
    price.columns = sim::distinct(around);
  }
  for (const sim::ColumnPos column : price.columns) {
    if (columns_[column]++ == 0 && source_.is_paging() && !source_.world().store().touch(column)) price.work += to_load;
  }
}

void EditQueue::erase(std::uint64_t id) {
  const auto entry = entries_.extract(id);
  if (!entry) return;
  work_ -= entry.mapped().price.work;
  built_bytes_ -= entry.mapped().price.built_bytes;
  for (const sim::ColumnPos column : entry.mapped().price.columns) {
    if (--columns_.at(column) == 0) columns_.erase(column);
  }
}

void EditQueue::add(Entry entry, Effects& effects) {
  const sim::World& world = source_.world();
  require_room(entry.price, built_bytes_, world, limits_);
  hold_columns(entry.price);
  const server::Work work = entry.price.work;
  work_ += work;
  built_bytes_ += entry.price.built_bytes;
  const std::uint64_t id = entries_.emplace(++last_id_, std::move(entry)).first->first;
  try {
    lua::require_at_most(entries_.size(), server::limits::script_edits_per_tick, "edits for one tick");
    lua::require_at_most(work_ / server::work_per_ms, server::limits::script_edit_ms_per_tick,
                         "ms of edits for one tick");
    if (source_.is_paging()) {
      lua::require_at_most(columns_.size(), sim::working_memory(source_.memory_cap()) / 2 / usual_column_bytes(world),
                           "columns of 32 x 32 cells held for one tick's edits");
    }
  } catch (const lua::Error&) {
    erase(id);
    throw;
  }
  effects.work += work;
  effects.on_roll_back([this, id] { erase(id); });
  effects.on_commit([this] { is_changed_ = true; });
}

void EditQueue::add_reset(Effects& effects) {
  if (has_reset_) return;
  if (!source_.simulation()->has_start())
    throw lua::Error("this world was made by a version that did not keep how it started");
  if (last_reset_ && source_.tick() < *last_reset_ + ticks_per_second)
    throw lua::Error("the world was reset less than a second ago");
  add({proto::make_request(sim::Reset{})}, effects);
  has_reset_ = true;
  effects.on_roll_back([this] { has_reset_ = false; });
  effects.on_commit([this, id = last_id_] {
    drop_edits_of_cells(id);
    has_new_reset_ = true;
  });
}

void EditQueue::drop_edits_of_cells(std::uint64_t before) {
  for (auto next = entries_.begin(); next != entries_.end() && next->first < before;) {
    const auto& [id, entry] = *next++;
    if (entry.price.area == 0) continue;
    if (entry.callback != 0) orphaned_.push_back(entry.callback);
    erase(id);
  }
}

std::vector<EditQueue::Entry> EditQueue::take() {
  std::vector<Entry> taken;
  for (auto& [id, entry] : std::exchange(entries_, {})) taken.push_back(std::move(entry));
  if (std::exchange(has_reset_, false)) last_reset_ = source_.tick();
  work_ = 0;
  built_bytes_ = 0;
  columns_.clear();
  return taken;
}

std::vector<const v1::ClientMessage*> EditQueue::list_if_changed(bool has_ticked) {
  std::vector<const v1::ClientMessage*> messages;
  if (!std::exchange(is_changed_, false) && !has_ticked) return messages;
  for (const auto& [id, entry] : entries_) messages.push_back(&entry.message);
  return messages;
}

}  // namespace cairn::script
