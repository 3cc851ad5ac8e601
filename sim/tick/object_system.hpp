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
    if (changes.chunks.empty() && changes.conducted.empty()) return;
    std::vector<ChunkPos> changed;
    for (auto& [id, row] : rows_) {
      if (!row.asleep_in) continue;
      if (changed.empty()) changed = chunks_of(changes);
      if (reaches_any(*row.asleep_in, changed)) row.asleep_in.reset();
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
  /// In order.
  static std::vector<ChunkPos> chunks_of(const Changes& changes) {
    std::vector<ChunkPos> chunks;
    std::ranges::transform(changes.chunks, std::back_inserter(chunks), &ChunkChange::chunk);
    std::ranges::transform(changes.conducted, std::back_inserter(chunks), &ChunkLayers::chunk);
    if (!std::ranges::is_sorted(chunks)) std::ranges::sort(chunks);
    return chunks;
  }
  static bool reaches_any(const Box& box, const std::vector<ChunkPos>& chunks) {
    return std::any_of(std::ranges::lower_bound(chunks, chunk_of(box.low)),
                       std::ranges::upper_bound(chunks, chunk_of(box.high)),
                       [&](ChunkPos chunk) { return box.reaches(chunk); });
  }

  ObjectRows<Kind>& rows_;
};

}  // namespace cairn::sim
