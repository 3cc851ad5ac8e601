#pragma once

#include <set>

#include "formats/world/world_file.hpp"
#include "server/script/state/effects.hpp"

namespace cairn::script {

/// A script's storage. All of it is in memory.
class Store {
 public:
  explicit Store(formats::StoredValues saved);

  [[nodiscard]] const formats::StoredValues& values() const { return values_; }
  /// An empty value deletes the key. Throws lua::Error at a limit.
  void set(const std::string& key, std::string value, Effects& effects);
  /// What is to be saved, since the last call.
  formats::StoredValues take_changes();

 private:
  /// Returns what was there.
  std::string exchange(const std::string& key, std::string value);

  formats::StoredValues values_;
  std::set<std::string> changed_;
  std::size_t bytes_ = 0;
};

}  // namespace cairn::script
