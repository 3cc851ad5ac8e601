#include "server/players/inquiry.hpp"

#include "proto/geometry.hpp"
#include "server/limits.hpp"

namespace cairn::server {

std::optional<v1::History> Inquiry::work(const formats::History& history, const Roster& roster, const Peer& asker) {
  const auto is_wanted = [&](const formats::History::Block& block) {
    return block.last_tick() >= since_ && proto::read_box(block.place()).overlaps(box_);
  };
  const auto note = [&](const formats::History::Entry& entry) {
    if (entry.tick < since_ || !box_.contains(entry.pos) || entry.kind == sim::Deed::Kind::undoing) return;
    const sim::Box cell{entry.pos, entry.pos};
    Finding& found = findings_.try_emplace({entry.author, entry.kind}, Finding{cell, entry.tick}).first->second;
    found = {found.place.joined(cell), found.first_tick, entry.tick, found.cells + 1};
  };
  if (!reader_.advance(history, is_wanted, note)) return std::nullopt;

  std::vector<std::pair<std::pair<sim::Author, sim::Deed::Kind>, Finding>> latest(findings_.begin(), findings_.end());
  std::ranges::stable_sort(latest, std::greater{}, [](const auto& each) { return each.second.last_tick; });
  v1::History answer;
  answer.set_since(history.since());
  for (const auto& [who, found] : std::span(latest).first(std::min(latest.size(), limits::entries_per_history))) {
    v1::History::Entry* entry = answer.add_entries();
    *entry->mutable_player() = roster.describe(who.first, asker);
    entry->set_edited(who.second == sim::Deed::Kind::edit);
    entry->set_cells(found.cells);
    proto::write(found.place, entry->mutable_place());
    entry->set_first_tick(found.first_tick);
    entry->set_last_tick(found.last_tick);
  }
  return answer;
}

}  // namespace cairn::server
