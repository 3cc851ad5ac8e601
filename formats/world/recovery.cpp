#include "formats/world/recovery.hpp"

#include <spdlog/spdlog.h>

#include "formats/world/files.hpp"
#include "formats/world/orders.hpp"
#include "formats/world/piecemeal.hpp"
#include "proto/framing.hpp"

namespace cairn::formats {
namespace {

constexpr std::size_t most_named_chunks = 8;
constexpr const char* way_out = ". Restore a backup, or copy the rest with `cairn backup --drop-damaged`";

/// Returns the damaged chunks. It hands over the sound ones as it goes.
std::vector<sim::ChunkPos> read_chunks(const WorldFile& file, int threads, Damage damage,
                                       const std::function<void(std::vector<sim::ChunkDiff>)>& take) {
  sim::Workers workers(threads);
  std::vector<sim::ChunkPos> damaged;
  const bool all_there = file.read_chunks([&](const Chunks& chunks) {
    std::vector<sim::ChunkDiff> sound;
    std::ranges::copy(decode_chunks(chunks, workers, sound), std::back_inserter(damaged));
    take(std::move(sound));
  });
  if (damage == Damage::drop && !all_there)
    spdlog::warn("some chunks are not as they were saved; any that are missing are air in the copy");
  if (damage == Damage::drop || (damaged.empty() && all_there)) return damaged;
  throw proto::Malformed(
      (damaged.empty() ? "chunks are missing from it" : "the checksum fails for " + describe_chunks(damaged)) +
      way_out);
}

std::vector<disk::v1::JournalEntry> read_journal(const WorldFile& file, Damage damage) {
  std::vector<disk::v1::JournalEntry> entries;
  try {
    file.read_journal(entries);
  } catch (const proto::Malformed& fault) {
    if (damage == Damage::refuse) throw proto::Malformed(std::string(fault.what()) + way_out);
    spdlog::warn("{}, so the copy ends there", fault.what());
  }
  return entries;
}

/// If that is damaged and may be dropped, it returns none.
auto read_or_drop(const char* what, Damage damage, const auto& read) -> decltype(read()) {
  try {
    return read();
  } catch (const proto::Malformed& fault) {
    if (damage == Damage::refuse) throw proto::Malformed(fmt::format("in its {}, {}{}", what, fault.what(), way_out));
    spdlog::warn("in its {0}, {1}, so the copy has no {0}", what, fault.what());
    return {};
  }
}

void read_tables(const WorldFile& file, Damage damage, Recovered& into) {
  into.history = read_or_drop("history", damage, [&] { return file.read_history(); });
  into.players = read_or_drop("list of players", damage, [&] { return file.read_players(); });
  into.stored = read_or_drop("script's storage", damage, [&] { return file.read_storage(); });
}

/// Returns the number of edits.
std::uint64_t run_journal(std::span<const disk::v1::JournalEntry> journal, sim::Engine& simulation, History& history,
                          bool all_piecemeal) {
  std::uint64_t count = 0;
  std::optional<Piecemeal> piecemeal;
  for (const disk::v1::JournalEntry& entry : journal) {
    Orders orders;
    for (const v1::ClientMessage& message : entry.edits()) orders.add(message, simulation);
    const auto& [edits, terms] = orders;
    count += edits.size();
    if (!piecemeal && !all_piecemeal) history.run_to(simulation, entry.tick() - 1);
    if (!piecemeal && (all_piecemeal || is_too_much_at_once(edits, simulation))) {
      spdlog::warn(
          "from tick {}, the journal is applied piecemeal{}. All its edits are kept, but what followed from them may "
          "differ",
          simulation.tick() + 1, all_piecemeal ? "" : ", since it would not fit in memory");
      piecemeal.emplace(simulation, history);
    }
    if (!piecemeal) {
      history.step(simulation, edits, terms);
      continue;
    }
    history.run_to(simulation, entry.tick() - 1);
    for (std::size_t i = 0; i < edits.size(); ++i) piecemeal->apply(edits[i], terms[i]);
    history.run_to(simulation, entry.tick());
  }
  if (piecemeal) piecemeal->finish();
  return count;
}

}  // namespace

Recovered recover(const WorldFile& file, const sim::Settings& settings, Damage damage, bool piecemeal,
                  const std::function<void(const sim::Engine&)>& see_checkpoint) {
  const disk::v1::Progress& progress = file.checkpoint().progress();
  Recovered recovered{nullptr, progress.tick()};
  reading(file.path(), [&] {
    sim::Saved saved = read_saved(file.setup(), progress, file.version_found());
    read_tables(file, damage, recovered);
    saved.more_chunks = [&](const auto& take) {
      recovered.dropped = read_chunks(file, settings.threads, damage, take);
    };
    const std::vector<disk::v1::JournalEntry> journal = read_journal(file, damage);
    if (!journal.empty() && progress.rules() != sim::rules_version) {
      spdlog::warn(
          "the journal was made under rules version {}, and these are version {}. All its edits are applied, "
          "but what followed from them may differ",
          progress.rules(), sim::rules_version);
    }
    recovered.simulation = std::make_unique<sim::Engine>(std::move(saved), settings);
    if (see_checkpoint) see_checkpoint(*recovered.simulation);
    recovered.journalled_edits = run_journal(journal, *recovered.simulation, recovered.history, piecemeal);
  });
  return recovered;
}

std::uint64_t verify(const WorldFile& file, int threads) {
  std::uint64_t tick = file.checkpoint().progress().tick();
  reading(file.path(), [&] {
    read_scene(file.setup());
    Recovered unused;
    read_tables(file, Damage::refuse, unused);
    read_chunks(file, threads, Damage::refuse, [](const auto&) {});
    for (const disk::v1::JournalEntry& entry : read_journal(file, Damage::refuse)) tick = entry.tick();
  });
  return tick;
}

std::string describe_chunks(std::span<const sim::ChunkPos> chunks) {
  std::vector<std::string> names;
  for (const sim::ChunkPos pos : chunks.first(std::min(chunks.size(), most_named_chunks))) {
    const auto cell = [&](int part) { return std::int64_t{part} * sim::chunk_edge; };
    names.push_back(fmt::format("chunk [{}, {}, {}] (the cells from [{}, {}, {}])", pos.x, pos.y, pos.z, cell(pos.x),
                                cell(pos.y), cell(pos.z)));
  }
  if (chunks.size() > names.size()) names.push_back(fmt::format("and {} more", chunks.size() - names.size()));
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace cairn::formats
