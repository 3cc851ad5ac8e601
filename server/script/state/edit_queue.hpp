#pragma once

#include "server/admission/prices.hpp"
#include "server/script/state/effects.hpp"

namespace cairn::script {

/// The script's edits for the next tick.
class EditQueue {
 public:
  struct Entry {
    v1::ClientMessage message;
    std::uint64_t callback = 0;
    std::shared_ptr<server::Peer> pilot{};  ///< Who gets the avatar that it spawns.
    server::Price price{};
  };

  EditQueue(const server::Source& source, const server::Limits& limits) : source_(source), limits_(limits) {}

  /// The edit must have passed its check. Throws lua::Error or server::Refused at a limit.
  void add(Entry entry, Effects& effects);
  void add_reset(Effects& effects);
  /// Those that a reset would only wipe out. They are not to land in the new world either.
  void drop_edits_of_cells(std::uint64_t before = UINT64_MAX);
  std::vector<Entry> take();

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] bool has_reset() const { return has_reset_; }
  /// Each is true once.
  bool take_new_reset() { return std::exchange(has_new_reset_, false); }
  /// Of the edits that were dropped.
  std::vector<std::uint64_t> take_orphaned_callbacks() { return std::exchange(orphaned_, {}); }
  /// All that wait, or none if nothing has happened to them since the last call.
  std::vector<const v1::ClientMessage*> list_if_changed(bool has_ticked);

 private:
  /// Counts the columns that an edit will keep in memory, and prices those that must be loaded for it.
  void hold_columns(server::Price& price);
  void erase(std::uint64_t id);

  const server::Source& source_;
  const server::Limits& limits_;
  std::map<std::uint64_t, Entry> entries_;
  std::uint64_t last_id_ = 0;
  server::Work work_ = 0;
  std::size_t built_bytes_ = 0;
  std::map<sim::ColumnPos, int> columns_;
  std::vector<std::uint64_t> orphaned_;
  std::optional<std::uint64_t> last_reset_;
  bool has_reset_ = false, has_new_reset_ = false, is_changed_ = false;
};

}  // namespace cairn::script
