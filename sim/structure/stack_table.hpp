#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "sim/structure/stack.hpp"

namespace cairn::sim {

/// A search's own notes on the stacks it visits, so that searches can run side by side. It cannot be iterated, since
/// its order follows addresses. Searches visit a stack in tens of nanoseconds, which a node for each entry would
/// double.
template <class Note>
class StackTable {
 public:
  /// The reference is good until the next call.
  Note& operator[](const Stack* stack) {
    if (2 * used_ >= entries_.size()) grow();
    Entry& entry = slot_for(stack);
    if (entry.stack == nullptr) {
      entry.stack = stack;
      ++used_;
    }
    return entry.note;
  }

 private:
  struct Entry {
    const Stack* stack = nullptr;
    Note note{};
  };

  Entry& slot_for(const Stack* stack) {
    std::size_t at = reinterpret_cast<std::uintptr_t>(stack) * std::uint64_t{0x9e3779b97f4a7c15} >> 32;
    for (;; ++at) {
      Entry& entry = entries_[at & (entries_.size() - 1)];
      if (entry.stack == stack || entry.stack == nullptr) return entry;
    }
  }

  void grow() {
    const std::size_t size = entries_.empty() ? 64 : 4 * entries_.size();
    for (const Entry& entry : std::exchange(entries_, std::vector<Entry>(size))) {
      if (entry.stack != nullptr) slot_for(entry.stack) = entry;
    }
  }

  std::vector<Entry> entries_;
  std::size_t used_ = 0;
};

}  // namespace cairn::sim
