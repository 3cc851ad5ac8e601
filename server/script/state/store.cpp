#include "server/script/state/store.hpp"

#include "server/limits.hpp"
#include "server/lua/stack.hpp"

namespace cairn::script {
namespace {

std::size_t bytes_of_entry(const std::string& key, const std::string& value) {
  constexpr std::size_t bookkeeping = 64;
  return value.empty() ? 0 : bookkeeping + key.size() + value.size();
}

}  // namespace

Store::Store(formats::StoredValues saved) : values_(std::move(saved)) {
  for (const auto& [key, value] : values_) bytes_ += bytes_of_entry(key, value);
}

std::string Store::exchange(const std::string& key, std::string value) {
  const auto entry = values_.try_emplace(key).first;
  bytes_ += bytes_of_entry(key, value) - bytes_of_entry(key, entry->second);
  std::swap(entry->second, value);
  if (entry->second.empty()) values_.erase(entry);
  return value;
}

void Store::set(const std::string& key, std::string value, Effects& effects) {
  lua::require_at_most(key.size(), server::limits::stored_key_bytes, "bytes of key");
  lua::require_at_most(value.size(), server::limits::stored_value_bytes, "bytes of value");
  const auto found = values_.find(key);
  if (found == values_.end() ? value.empty() : found->second == value) return;
  const std::size_t freed = found != values_.end() ? bytes_of_entry(key, found->second) : 0;
  lua::require_at_most(bytes_ - freed + bytes_of_entry(key, value), server::limits::stored_bytes, "bytes of storage");
  effects.on_roll_back([this, key, old = exchange(key, std::move(value))] { exchange(key, old); });
  effects.on_commit([this, key] { changed_.insert(key); });
}

formats::StoredValues Store::take_changes() {
  formats::StoredValues changes;
  for (const std::string& key : std::exchange(changed_, {})) {
    const auto found = values_.find(key);
    changes.emplace_hint(changes.end(), key, found != values_.end() ? found->second : "");
  }
  return changes;
}

}  // namespace cairn::script
