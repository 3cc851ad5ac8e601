#include "server/script/api/callbacks.hpp"

#include "server/limits.hpp"

namespace cairn::script {

void Callbacks::insert(std::uint64_t id, Entry entry) {
  if (entry.due != 0) timers_.emplace(entry.due, id);
  entries_[id] = std::move(entry);
}

std::uint64_t Callbacks::add(Entry entry, Effects& effects) {
  lua::require_at_most(entries_.size() + 1, server::limits::script_callbacks, "timers and callbacks");
  const std::uint64_t id = ++last_id_;
  insert(id, std::move(entry));
  effects.on_roll_back([this, id] { take(id); });
  return id;
}

bool Callbacks::cancel(std::uint64_t id, Effects& effects) {
  const auto found = entries_.find(id);
  if (found == entries_.end() || found->second.due == 0) return false;
  effects.on_roll_back([this, id, entry = found->second] { insert(id, entry); });
  take(id);
  return true;
}

lua::Ref Callbacks::take(std::uint64_t id) {
  auto entry = entries_.extract(id);
  if (!entry) return {};
  timers_.erase({entry.mapped().due, id});
  return std::move(entry.mapped().callee);
}

lua::Ref Callbacks::take_due(std::uint64_t tick) {
  if (timers_.empty() || timers_.begin()->first > tick) return {};
  const std::uint64_t id = timers_.begin()->second, period = entries_.at(id).period;
  lua::Ref callee = take(id);
  if (period != 0) insert(id, {callee, tick + period, period});
  return callee;
}

}  // namespace cairn::script
