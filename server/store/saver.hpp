#pragma once

#include <future>

#include "server/store/disk_thread.hpp"

namespace cairn::store {

/// Called on other threads.
struct SaveTimes {
  DiskThread::Observer journal = [](double) {}, checkpoint = [](double) {};
};

/// Keeps a running simulation on disk without making it wait: a journal of its edits, and now and then a checkpoint
/// in the background. For the tick thread only.
class Saver {
 public:
  using Clock = DiskThread::Clock;

  /// How far the ticks may run ahead of the disk before they should wait.
  static constexpr DiskThread::Backlog most_backlog{.callbacks = 64, .bytes = std::size_t{64} << 20};
  /// How much time without edits a crash can take back from a world that is moving.
  static constexpr std::chrono::seconds mark_period{1};

  /// The file must hold this simulation as it is now.
  Saver(formats::WorldFile& file, sim::Engine& simulation, const formats::History& history,
        Clock::duration checkpoint_period, SaveTimes times = {});
  ~Saver();
  Saver(const Saver&) = delete;
  Saver& operator=(const Saver&) = delete;

  using Edits = std::span<const v1::ClientMessage* const>;

  /// Call before each tick, with its edits, so that the disk works while it runs.
  void journal(Edits edits);
  /// In place of that, with a script: call after each pass. These are saved as one: the edits of the tick that it ran,
  /// the script's edits for the next if there are new ones, and what it has stored. The next tick's entry is written
  /// again once that has run.
  void journal_afterwards(Edits done, Edits next, const formats::StoredValues& stored);
  void update(formats::PlayerRecords players) {
    if (!players.empty()) disk_.update(std::move(players));
  }
  /// Calls back, perhaps on another thread, once a crash can no longer take back an edit so far, other than an input.
  void when_saved(std::function<void()> callback) { disk_.when_journalled(std::move(callback)); }
  /// Whether that would call back at once.
  [[nodiscard]] bool is_saved() const { return disk_.is_journalled(); }
  /// Call between ticks. Starts and ends checkpoints.
  void tend();
  /// Has a checkpoint of this tick or a later one made as soon as can be.
  void hurry() { hurried_ = true; }
  /// Makes a checkpoint of this tick, and waits for it. Returns false if there is a fault, or the time runs out.
  bool save_now(Clock::duration patience);

  [[nodiscard]] std::optional<std::string> fault() const { return disk_.fault(); }
  [[nodiscard]] bool is_far_behind() const;
  [[nodiscard]] bool is_up_to_date() const { return disk_.backlog().empty(); }
  [[nodiscard]] bool is_checkpointing() const { return checkpoint_.valid(); }
  /// The checkpoint that `hurry` asked for has been made.
  [[nodiscard]] bool has_hurried() const { return !hurried_ && !is_checkpointing(); }
  [[nodiscard]] std::size_t backlog_bytes() const { return disk_.backlog().bytes; }

 private:
  /// All of a checkpoint but its chunks.
  struct Rest {
    sim::Progress progress;
    formats::History history;
    std::optional<disk::v1::Setup> setup{};  ///< If it has been amended.
  };

  disk::v1::JournalEntry make_entry(std::uint64_t tick, Edits edits);
  /// Notes that the world has reached its tick, unless the journal says so already.
  void mark();
  void begin_checkpoint();
  void write_checkpoint(const Rest& rest, const sim::Snapshot& snapshot);

  sim::Engine& simulation_;
  const formats::History& history_;
  Clock::duration checkpoint_period_;
  Clock::time_point last_entry_time_ = Clock::now(), last_checkpoint_time_ = Clock::now();
  std::uint64_t last_entry_tick_, saved_amendments_ = 0;
  std::optional<std::uint64_t> entry_to_replace_;
  bool hurried_, changed_ = false;
  DiskThread::Observer checkpointed_;
  DiskThread disk_;
  std::stop_source stop_;
  std::future<void> checkpoint_, freeing_;
};

}  // namespace cairn::store
