#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "formats/world/world_file.hpp"

namespace cairn::store {

/// The one thread that writes to a world's file. The journal goes first, and what fails is tried until it works.
/// Any thread may call it.
class DiskThread {
 public:
  using Clock = std::chrono::steady_clock;
  using Job = std::function<void(formats::WorldFile&)>;

  static constexpr std::chrono::milliseconds retry_period{250};
  /// A write that takes longer counts as a fault.
  static constexpr std::chrono::seconds longest_write{5};

  /// What the tick has run ahead of the disk by.
  struct Backlog {
    std::size_t callbacks = 0, bytes = 0;

    [[nodiscard]] bool empty() const { return callbacks == 0 && bytes == 0; }
  };

  /// Hears how many seconds something took.
  using Observer = std::function<void(double)>;

  DiskThread(formats::WorldFile& file, Observer journalled) : file_(file), journalled_(std::move(journalled)) {}

  /// They reach the disk together or not at all. No callback waits for those that are not `awaited`.
  void append(std::vector<disk::v1::JournalEntry> entries, const formats::StoredValues& stored, bool awaited);
  void update(formats::PlayerRecords players);
  /// Calls back, on this thread or the caller's, once all so far are on disk. Callbacks keep their order.
  void when_journalled(std::function<void()> callback);
  /// Waits until the job has succeeded, between the journal's writes. Returns false if it was stopped first.
  bool run(const Job& job, const std::stop_token& stop);

  [[nodiscard]] bool is_journalled() const;
  [[nodiscard]] Backlog backlog() const;
  /// Why writes do not work, if they do not.
  [[nodiscard]] std::optional<std::string> fault() const;

 private:
  struct Waiting {
    std::uint64_t entries;  ///< How many must be on disk.
    std::function<void()> callback;
  };
  struct Writes {
    std::vector<disk::v1::JournalEntry> entries;
    formats::PlayerRecords players;
    formats::StoredValues stored;

    [[nodiscard]] bool empty() const { return entries.empty() && players.empty() && stored.empty(); }
  };
  using Lock = std::unique_lock<std::mutex>;

  void work(const std::stop_token& stop);
  /// Without the lock. Returns false, and notes why, if it fails.
  bool attempt(Lock& lock, const Job& job);
  bool write_journal(Lock& lock, Writes& unwritten);
  bool run_job(Lock& lock, const Job* job);

  formats::WorldFile& file_;
  Observer journalled_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  Writes queued_;
  std::uint64_t appended_ = 0, written_ = 0;  ///< Of the writes that are awaited.
  std::size_t unwritten_bytes_ = 0;
  std::deque<Waiting> waiting_;
  const Job* job_ = nullptr;
  std::optional<Clock::time_point> writing_since_;
  std::optional<std::string> fault_;
  std::jthread thread_{[this](const std::stop_token& stop) { work(stop); }};
};

}  // namespace cairn::store
