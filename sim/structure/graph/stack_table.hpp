#pragma once

#include <memory>
#include <unordered_map>

#include "sim/structure/graph/stack_field.hpp"

namespace cairn::sim {

/// A search's own notes on the stacks it visits, so that searches can run side by side. The notes of one column lie in
/// an array as its stacks do, which keeps a search in the cache. It is good until the next rebuild.
template <class Note>
class StackTable {
 public:
  Note& operator[](const Stack* stack) {
    const StackField* field = stack->field;
    Recent& recent = recent_[(field->pos().x & 1) + 2 * (field->pos().z & 1)];
    if (recent.field != field) {
      std::unique_ptr<Note[]>& notes = notes_[field];
      if (!notes) notes = std::make_unique<Note[]>(field->places());
      recent = {field, notes.get()};
    }
    return recent.notes[field->place_of(*stack)];
  }
  /// For threads that share a table that none writes to.
  [[nodiscard]] Note read(const Stack& stack) const {
    const auto found = notes_.find(stack.field);
    return found != notes_.end() ? found->second[stack.field->place_of(stack)] : Note{};
  }

 private:
  struct Recent {
    const StackField* field = nullptr;
    Note* notes = nullptr;
  };

  std::unordered_map<const StackField*, std::unique_ptr<Note[]>> notes_;
  std::array<Recent, 4> recent_{};
};

}  // namespace cairn::sim
