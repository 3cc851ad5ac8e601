#include "server/store/disk_thread.hpp"

namespace cairn::store {

void DiskThread::append(std::vector<disk::v1::JournalEntry> entries, const formats::StoredValues& stored,
                        bool awaited) {
  std::size_t bytes = 0;
  for (const disk::v1::JournalEntry& entry : entries) bytes += entry.ByteSizeLong();
  const std::scoped_lock lock(mutex_);
  std::ranges::move(entries, std::back_inserter(queued_.entries));
  for (const auto& [key, value] : stored) bytes += key.size() + (queued_.stored[key] = value).size();
  if (awaited) ++appended_;
  unwritten_bytes_ += bytes;
  changed_.notify_all();
}

void DiskThread::update(formats::PlayerRecords players) {
  const std::scoped_lock lock(mutex_);
  for (disk::v1::PlayerRecord& record : players)
    unwritten_bytes_ += queued_.players.emplace_back(std::move(record)).ByteSizeLong();
  ++appended_;
  changed_.notify_all();
}

void DiskThread::when_journalled(std::function<void()> callback) {
  Lock lock(mutex_);
  if (written_ < appended_ || !waiting_.empty()) return waiting_.push_back({appended_, std::move(callback)});
  lock.unlock();
  callback();
}

bool DiskThread::run(const Job& job, const std::stop_token& stop) {
  Lock lock(mutex_);
  job_ = &job;
  changed_.notify_all();
  if (changed_.wait(lock, stop, [&] { return job_ == nullptr; })) return true;
  changed_.wait(lock, [&] { return !writing_since_; });
  return std::exchange(job_, nullptr) == nullptr;
}

bool DiskThread::is_journalled() const {
  const std::scoped_lock lock(mutex_);
  return written_ == appended_ && waiting_.empty();
}

DiskThread::Backlog DiskThread::backlog() const {
  const std::scoped_lock lock(mutex_);
  return {waiting_.size(), unwritten_bytes_};
}

std::optional<std::string> DiskThread::fault() const {
  const std::scoped_lock lock(mutex_);
  if (!fault_ && writing_since_ && Clock::now() - *writing_since_ > longest_write) return "the disk does not answer";
  return fault_;
}

bool DiskThread::attempt(Lock& lock, const Job& job) {
  writing_since_ = Clock::now();
  lock.unlock();
  std::optional<std::string> fault;
  try {
    job(file_);
  } catch (const std::exception& error) {
    fault = error.what();
  }
  lock.lock();
  writing_since_.reset();
  changed_.notify_all();
  if (fault) fault_ = fault;
  return !fault;
}

bool DiskThread::write_journal(Lock& lock, Writes& unwritten) {
  std::ranges::move(std::exchange(queued_.entries, {}), std::back_inserter(unwritten.entries));
  std::ranges::move(std::exchange(queued_.players, {}), std::back_inserter(unwritten.players));
  for (auto& [key, value] : std::exchange(queued_.stored, {})) unwritten.stored[key] = std::move(value);
  const std::uint64_t appended = appended_;
  const std::size_t bytes = unwritten_bytes_;
  const auto write = [&](formats::WorldFile& file) {
    const auto start = Clock::now();
    file.append(unwritten.entries, unwritten.players, unwritten.stored);
    journalled_(std::chrono::duration<double>(Clock::now() - start).count());
  };
  if (!unwritten.empty() && !attempt(lock, write)) return false;
  unwritten = {};
  written_ = appended;
  unwritten_bytes_ -= bytes;
  // A callback stays in line while it runs, so that no later one overtakes it.
  for (; !waiting_.empty() && waiting_.front().entries <= written_; waiting_.pop_front()) {
    std::function<void()> callback = std::move(waiting_.front().callback);
    lock.unlock();
    std::exchange(callback, {})();
    lock.lock();
  }
  return true;
}

bool DiskThread::run_job(Lock& lock, const Job* job) {
  if (job == nullptr || job != job_) return true;
  if (!attempt(lock, *job)) return false;
  job_ = nullptr;
  return true;
}

void DiskThread::work(const std::stop_token& stop) {
  Writes unwritten;
  Lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return !queued_.empty() || job_ != nullptr || fault_; }) &&
         !stop.stop_requested()) {
    // A job that comes later must wait for the entries before it, which a commit would otherwise fail to remove.
    const Job* job = job_;
    if (write_journal(lock, unwritten) && run_job(lock, job)) {
      fault_.reset();
    } else {
      changed_.wait_for(lock, stop, retry_period, [] { return false; });
    }
  }
}

}  // namespace cairn::store
