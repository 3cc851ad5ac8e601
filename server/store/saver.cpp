#include "server/store/saver.hpp"

#include "server/give_way.hpp"

namespace cairn::store {
namespace {

using namespace std::chrono_literals;

/// Small, so that the journal never waits long behind a batch.
constexpr std::size_t bytes_per_batch = 256 << 10;
constexpr std::size_t chunks_per_batch = 256;

bool are_inputs(Saver::Edits edits) {
  return !edits.empty() && std::ranges::all_of(edits, &v1::ClientMessage::has_input);
}

std::vector<disk::v1::JournalEntry> only(disk::v1::JournalEntry entry) {
  std::vector<disk::v1::JournalEntry> entries;
  entries.push_back(std::move(entry));
  return entries;
}

}  // namespace

Saver::Saver(formats::WorldFile& file, sim::Engine& simulation, const formats::History& history,
             Clock::duration checkpoint_period, SaveTimes times)
    : simulation_(simulation),
      history_(history),
      checkpoint_period_(checkpoint_period),
      last_entry_tick_(simulation.tick()),
      // After a crash, so that the journal is not run twice; after an upgrade, so that it names its rules.
      hurried_(file.checkpoint().progress().tick() < simulation.tick() ||
               file.checkpoint().progress().rules() != sim::rules_version),
      checkpointed_(std::move(times.checkpoint)),
      disk_(file, std::move(times.journal)) {}

Saver::~Saver() {
  stop_.request_stop();
  if (!checkpoint_.valid()) return;
  checkpoint_.wait();
  simulation_.end_snapshot();
}

disk::v1::JournalEntry Saver::make_entry(std::uint64_t tick, Edits edits) {
  disk::v1::JournalEntry entry;
  entry.set_tick(tick);
  for (const v1::ClientMessage* edit : edits) {
    *entry.add_edits() = *edit;
    entry.mutable_edits()->rbegin()->clear_number();
  }
  last_entry_tick_ = tick;
  last_entry_time_ = Clock::now();
  return entry;
}

void Saver::mark() {
  if (last_entry_tick_ < simulation_.tick()) disk_.append(only(make_entry(simulation_.tick(), {})), {}, false);
}

void Saver::journal(Edits edits) {
  if (edits.empty() && simulation_.at_rest()) return;
  changed_ = true;
  if (!edits.empty() || Clock::now() - last_entry_time_ >= mark_period)
    disk_.append(only(make_entry(simulation_.tick() + 1, edits)), {}, !are_inputs(edits));
}

void Saver::journal_afterwards(Edits done, Edits next, const formats::StoredValues& stored) {
  const std::uint64_t tick = simulation_.tick();
  const bool has_moved = last_entry_tick_ < tick && !simulation_.at_rest();
  changed_ |= has_moved || !done.empty() || !stored.empty();
  std::vector<disk::v1::JournalEntry> entries;
  if (entry_to_replace_ == tick || !done.empty() || (last_entry_tick_ < tick && !stored.empty()) ||
      (has_moved && Clock::now() - last_entry_time_ >= mark_period))
    entries.push_back(make_entry(tick, done));
  if (entry_to_replace_ == tick) entry_to_replace_.reset();
  if (!next.empty()) entries.push_back(make_entry(entry_to_replace_.emplace(tick + 1), next));
  if (!entries.empty() || !stored.empty())
    disk_.append(std::move(entries), stored, !are_inputs(done) || !next.empty() || !stored.empty());
}

bool Saver::is_far_behind() const {
  const DiskThread::Backlog backlog = disk_.backlog();
  return backlog.callbacks >= most_backlog.callbacks || backlog.bytes >= most_backlog.bytes;
}

void Saver::tend() {
  if (checkpoint_.valid()) {
    if (checkpoint_.wait_for(0s) != std::future_status::ready) return;
    freeing_ = std::async(std::launch::async, [replaced = simulation_.end_snapshot()]() mutable { replaced.reset(); });
    checkpoint_.get();
  } else if (!simulation_.world().has_snapshot() &&
             (hurried_ || (changed_ && Clock::now() - last_checkpoint_time_ >= checkpoint_period_))) {
    begin_checkpoint();
  }
}

void Saver::begin_checkpoint() {
  // Later, in a pause, it would come after the checkpoint of its own tick.
  mark();
  hurried_ = changed_ = false;
  last_checkpoint_time_ = Clock::now();
  Rest rest{simulation_.progress(), history_};
  if (std::exchange(saved_amendments_, simulation_.amendments()) != simulation_.amendments())
    rest.setup = formats::encode_setup(simulation_);
  checkpoint_ =
      std::async(std::launch::async, [this, rest = std::move(rest), snapshot = &simulation_.snapshot_unsaved()] {
        give_way_to_ticks(10);
        const auto start = Clock::now();
        write_checkpoint(rest, *snapshot);
        checkpointed_(std::chrono::duration<double>(Clock::now() - start).count());
      });
}

void Saver::write_checkpoint(const Rest& rest, const sim::Snapshot& snapshot) {
  const auto write = [&](const DiskThread::Job& job) {
    return !stop_.stop_requested() && disk_.run(job, stop_.get_token());
  };
  formats::Chunks batch;
  std::size_t bytes = 0;
  const auto stage = [&] {
    const bool staged = batch.empty() || write([&](formats::WorldFile& file) { file.stage(batch); });
    batch.clear();
    bytes = 0;
    return staged;
  };
  snapshot.read([&](sim::ChunkPos pos, const sim::Chunk& cells) {
    bytes += batch.emplace_back(formats::encode_chunk(pos, cells)).data().size();
    return (bytes < bytes_per_batch && batch.size() < chunks_per_batch) || stage();
  });
  // Once a write has been stopped, so are all that follow.
  if (!stage()) return;
  const disk::v1::Progress encoded = formats::encode_progress(rest.progress);
  const disk::v1::Setup* setup = rest.setup ? &*rest.setup : nullptr;
  if (!write([&](formats::WorldFile& file) { file.commit(encoded, rest.history, setup); })) return;
  const std::span chunks(snapshot.chunks());
  for (std::size_t first = 0; first < chunks.size(); first += chunks_per_batch) {
    const auto some = chunks.subspan(first, std::min(chunks_per_batch, chunks.size() - first));
    if (!write([&](formats::WorldFile& file) { file.sweep(some); })) return;
  }
}

bool Saver::save_now(Clock::duration patience) {
  // First the journal, which is quick, and is all that is needed if the time runs out.
  mark();
  const auto start = Clock::now();
  for (hurry(); !has_hurried(); tend()) {
    const auto waited = Clock::now() - start;
    if (waited > patience || (fault() && waited > 2 * DiskThread::retry_period)) return false;
    if (is_checkpointing()) checkpoint_.wait_for(10ms);
  }
  return true;
}

}  // namespace cairn::store
