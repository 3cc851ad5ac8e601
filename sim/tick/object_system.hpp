#pragma once

#include "sim/tick/system.hpp"

namespace cairn::sim {

/// A system that moves one kind of object. It has only to `step` those that are awake, and put them to sleep.
template <ObjectKind Kind>
class ObjectSystem : public System {
 public:
  explicit ObjectSystem(ObjectTable& table) : rows_(table.declare<Kind>()) {}

  [[nodiscard]] Reach reach() const override { return Reach::connected(); }
  void notice(const World&, const Changes& changes) override {
    for (auto& [id, row] : rows_) {
      if (!row.asleep_in) continue;
      const auto is_seen = [box = *row.asleep_in](const auto& change) { return box.reaches(change.chunk); };
      if (std::ranges::any_of(changes.chunks, is_seen) || std::ranges::any_of(changes.conducted, is_seen))
        row.asleep_in.reset();
    }
  }
  [[nodiscard]] bool at_rest() const override {
    return std::ranges::all_of(rows_, [](const auto& entry) { return entry.second.asleep_in.has_value(); });
  }
  /// Objects are restored awake.
  void list_pending(std::vector<ColumnPos>&) const override {}
  void list_awake(const World&, std::vector<ChunkPos>& chunks) const override {
    for (const auto& [id, row] : rows_) {
      if (!row.asleep_in)
        row.object.report(id).place().for_each_chunk([&](ChunkPos chunk) { chunks.push_back(chunk); });
    }
  }

 protected:
  ObjectRows<Kind>& rows() { return rows_; }

 private:
  ObjectRows<Kind>& rows_;
};

}  // namespace cairn::sim
