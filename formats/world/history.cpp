#include "formats/world/history.hpp"

#include <set>

#include "proto/geometry.hpp"
#include "proto/sealing.hpp"

namespace cairn::formats {
namespace {

constexpr std::size_t bytes_per_deed = 6;

History::Block block_of(std::span<const History::Entry> entries) {
  disk::v1::Deeds deeds;
  std::set<sim::Author> authors;
  sim::Box place = sim::Box::around(entries.front().pos, 0);
  History::Entry last;
  for (const History::Entry& entry : entries) {
    const sim::CellPos step = entry.pos - last.pos;
    deeds.add_numbers(static_cast<std::int64_t>(entry.tick - last.tick));
    for (const int part : {step.x, step.y, step.z}) deeds.add_numbers(part);
    deeds.add_numbers(entry.author);
    if (entry.kind == sim::Deed::Kind::undoing) deeds.add_numbers(static_cast<std::int64_t>(entry.since));
    for (const std::uint8_t byte : {static_cast<std::uint8_t>(entry.kind), entry.material, entry.level, entry.variant,
                                    entry.made, entry.made_level})
      deeds.mutable_cells()->push_back(static_cast<char>(byte));
    if (entry.author != last.author) authors.insert(entry.author);
    place = place.joined({entry.pos, entry.pos});
    last = entry;
  }
  History::Block block;
  block.set_deeds(proto::seal(deeds));
  block.set_last_tick(last.tick);
  proto::write(place, block.mutable_place());
  block.mutable_players()->Add(authors.begin(), authors.end());
  return block;
}

}  // namespace

History::History(const disk::v1::HistoryEnds& ends, std::vector<Block> blocks)
    : first_(ends.first()), since_(ends.since()) {
  if (blocks.size() != ends.end() - ends.first()) throw proto::Malformed("part of its history is missing");
  for (Block& block : blocks) keep(std::move(block));
  if (ends.has_latest()) latest_ = open(ends.latest());
}

std::vector<History::Entry> History::open(const Block& block) {
  disk::v1::Deeds deeds;
  proto::unseal(block.deeds(), deeds);
  int read = 0;
  // Unsigned, so that sums of false numbers wrap round.
  const auto next = [&] {
    if (read == deeds.numbers_size()) throw proto::Malformed("part of its history is cut short");
    return static_cast<std::uint64_t>(deeds.numbers(read++));
  };
  std::vector<Entry> entries;
  entries.reserve(deeds.cells().size() / bytes_per_deed);
  Entry entry;
  for (std::string_view cells = deeds.cells(); cells.size() >= bytes_per_deed; cells.remove_prefix(bytes_per_deed)) {
    const auto byte = [&](std::size_t i) { return static_cast<std::uint8_t>(cells[i]); };
    entry.tick += next();
    for (int* part : {&entry.pos.x, &entry.pos.y, &entry.pos.z}) *part = static_cast<int>(*part + next());
    const auto kind = static_cast<sim::Deed::Kind>(byte(0));
    static_cast<sim::Deed&>(entry) = {
        entry.pos, static_cast<sim::Author>(next()), kind, byte(1), byte(2), byte(3), byte(4), byte(5)};
    entry.since = kind == sim::Deed::Kind::undoing ? next() : 0;
    entries.push_back(entry);
  }
  return entries;
}

void History::keep(Block block) {
  bytes_ += block.ByteSizeLong();
  blocks_.push_back(std::make_shared<const Block>(std::move(block)));
  for (; blocks_.size() > most_blocks || bytes_ > most_bytes; blocks_.pop_front(), ++first_) {
    bytes_ -= blocks_.front()->ByteSizeLong();
    since_ = blocks_.front()->last_tick() + 1;
  }
}

sim::TickResult History::step(sim::Engine& simulation, std::span<const sim::Edit> edits,
                              std::span<const sim::Terms> terms, sim::Referee* referee) {
  sim::TickResult result = simulation.step(edits, terms, referee);
  std::uint64_t undone_since = 0;
  for (const sim::Edit& edit : edits) {
    // A server has one undo at most in a tick.
    if (const auto* restore = std::get_if<sim::Restore>(&edit)) undone_since = restore->since;
    if (!std::holds_alternative<sim::Reset>(edit)) continue;
    first_ = end();
    blocks_.clear();
    latest_.clear();
    bytes_ = 0;
    since_ = simulation.tick();
  }
  for (const sim::Deed& deed : result.deeds) {
    latest_.push_back({deed, simulation.tick(), deed.kind == sim::Deed::Kind::undoing ? undone_since : 0});
    if (latest_.size() < deeds_per_block) continue;
    keep(block_of(latest_));
    latest_.clear();
  }
  return result;
}

void History::run_to(sim::Engine& simulation, std::uint64_t last) {
  for (simulation.skip_rest(last); simulation.tick() < last; simulation.skip_rest(last)) step(simulation);
}

disk::v1::HistoryEnds History::ends() const {
  disk::v1::HistoryEnds ends;
  ends.set_first(first_);
  ends.set_end(end());
  ends.set_since(since_);
  if (!latest_.empty()) *ends.mutable_latest() = block_of(latest_);
  return ends;
}

}  // namespace cairn::formats
