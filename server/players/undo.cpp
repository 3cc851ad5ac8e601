#include "server/players/undo.hpp"

#include <unordered_set>

#include "proto/geometry.hpp"

namespace cairn::server {
namespace {

constexpr std::size_t most_cells_in_mind = 1 << 18, most_runs = 16;
constexpr std::size_t cells_per_tick = 1 << 16, paged_columns_per_tick = 32;
/// What broke in the very tick of a pass needs another. A player who is still editing would need them for ever.
constexpr int most_whole_passes = 4;

/// Column by column, so that a wall and what stands on it come back in one tick.
bool comes_before(sim::CellPos one, sim::CellPos other) {
  return std::pair(column_of(one), one) < std::pair(column_of(other), other);
}

}  // namespace

bool Undo::is_near(const sim::Box& box) const {
  if (!place_) return false;
  sim::Box around = place_->grown(2 * sim::chunk_edge);
  around.low.y = box.low.y;
  return around.overlaps(box);
}

void Undo::note_taking(const formats::History::Entry& entry, const sim::Materials& materials) {
  if (entry.author == player_ || entry.kind != sim::Deed::Kind::edit || entry.made == entry.material ||
      !materials.has(entry.material) || !is_loose(entry.material, materials) || !is_near({entry.pos, entry.pos}))
    return;
  taken_by_others_[{entry.material, column_of(entry.pos)}] += amount_of(entry.material, entry.level, materials);
}

void Undo::note(const formats::History::Entry& entry, const sim::World& world) {
  const sim::Materials& materials = world.materials();
  note_taking(entry, materials);
  const bool is_own = entry.author == player_ && entry.tick >= since_ && entry.kind != sim::Deed::Kind::undoing;
  auto found = changed_.find(entry.pos);
  if (found == changed_.end()) {
    if (!is_own || (first_ && comes_before(entry.pos, *first_)) || (end_ && !comes_before(entry.pos, *end_))) return;
    if (!world.bounds().contains(entry.pos)) return;
    found = changed_.try_emplace(entry.pos).first;
    place_ = place_.value_or(sim::Box{entry.pos, entry.pos}).joined({entry.pos, entry.pos});
  }
  Runs& runs = found->second;
  const bool goes_on = !runs.empty() && runs.back().author == entry.author;
  if (entry.kind == sim::Deed::Kind::undoing) {
    if (goes_on) runs.back().made = sim::outside, runs.back().loose.clear();
    if (goes_on && runs.back().first_tick >= entry.since) runs.pop_back();
    if (runs.empty()) changed_.erase(found);
    return;
  }
  if (!materials.has(entry.material) || !materials.has(entry.made)) throw proto::Malformed("a material is unknown");
  if (!goes_on && runs.size() == most_runs) runs.erase(runs.begin());
  if (!goes_on) runs.push_back({entry.author, entry.tick, {entry.pos, entry.material, entry.variant, entry.level}});
  Run& run = runs.back();
  run.made = entry.made;
  if (is_loose(entry.made, materials)) run.loose[entry.made] += amount_of(entry.made, entry.made_level, materials);
  if (is_loose(entry.material, materials))
    run.loose[entry.material] -= amount_of(entry.material, entry.level, materials);

  if (changed_.size() < most_cells_in_mind) return;
  std::vector<sim::CellPos> cells;
  cells.reserve(changed_.size());
  for (const auto& each : changed_) cells.push_back(each.first);
  const auto middle = cells.begin() + std::ssize(cells) / 2;
  std::ranges::nth_element(cells, middle, comes_before);
  end_ = *middle;
  for (const sim::CellPos pos : std::span(middle, cells.end())) changed_.erase(pos);
}

std::vector<Undo::Run> Undo::take_batch(bool is_paging, bool& is_all) const {
  std::map<sim::ColumnPos, std::vector<Run>> by_column;
  for (const auto& [pos, runs] : changed_) {
    if (runs.back().author == player_) by_column[column_of(pos)].push_back(runs.back());
  }
  std::vector<Run> batch;
  for (std::size_t columns = 0; auto& [column, runs] : by_column) {
    is_all = batch.size() < cells_per_tick && !(is_paging && columns++ == paged_columns_per_tick);
    if (!is_all) break;
    std::ranges::sort(runs, {}, [](const Run& run) { return run.before.pos; });
    sim::append(batch, runs);
  }
  return batch;
}

std::optional<sim::Restore> Undo::work(const formats::History& history, const sim::Engine& simulation) {
  const sim::World& world = simulation.world();
  const auto is_wanted = [&](const formats::History::Block& block) {
    return block.last_tick() >= since_ &&
           (std::ranges::count(block.players(), player_) > 0 || is_near(proto::read_box(block.place())));
  };
  if (!reader_.advance(history, is_wanted, [&](const auto& entry) { note(entry, world); })) return std::nullopt;

  bool is_all = true;
  const std::vector<Run> batch = take_batch(simulation.pager().is_paging(), is_all);
  // The first is made even with no cells, to remove the player's bodies.
  if (whole_passes_ == most_whole_passes || (whole_passes_ > 0 && batch.empty())) {
    is_done_ = !end_;
    first_ = std::exchange(end_, std::nullopt);
    reader_ = {};
    changed_ = {};
    place_.reset();
    taken_by_others_.clear();
    whole_passes_ = 0;
    return std::nullopt;
  }
  if (is_all) ++whole_passes_;

  sim::Restore restore{player_, since_};
  LooseMatter loose(world);
  std::unordered_set<sim::CellPos, sim::PosHash> left_alone;
  const sim::Materials& materials = world.materials();
  for (const Run& run : batch) {
    sim::Placement& back = restore.place.cells.emplace_back(run.before);
    const sim::Cell now = world.at(back.pos);
    const bool is_block = sim::is_solid(now.material) && !now.stands_in();
    const bool is_own = now.material == run.made || run.loose.contains(now.material) || run.made == sim::outside;
    // What is there now is nobody's, or has moved in by itself. Only a block that comes back takes its place.
    const bool stays = is_block ? !is_own
                                : materials.is_fluid(back.material) &&
                                      (now.stands_in() || (!is_own && !materials.is_gas(now.material)));
    for (const auto& [material, amount] : run.loose) loose.owe(back.pos, material, amount);
    if (stays) {
      back.material = sim::outside;
      left_alone.insert(back.pos);
    } else {
      loose.overwrite(back, now);
    }
  }
  loose.forgive(taken_by_others_);
  const auto is_put_back = [&](sim::CellPos pos) {
    return changed_.contains(pos) && changed_.at(pos).back().author == player_ && !left_alone.contains(pos);
  };
  loose.recover(is_put_back, restore.place);
  cells_ += std::ranges::count_if(restore.place.cells, [](const auto& cell) { return cell.material != sim::outside; });
  return restore;
}

}  // namespace cairn::server
