#pragma once

#include <spdlog/spdlog.h>
#include <sys/stat.h>

#include <functional>
#include <mutex>

namespace cairn::server {

/// Something that is read from files, and read again when it is asked for after one of them has changed. If they will
/// not do then, it stays as it was. For any thread.
template <class Value>
class Reloading {
 public:
  /// The first time, it lets `load` throw.
  Reloading(std::string what, std::vector<std::string> files, std::function<Value()> load)
      : what_(std::move(what)),
        files_(std::move(files)),
        load_(std::move(load)),
        stamps_(stamp()),
        value_(std::make_shared<Value>(load_())) {}

  std::shared_ptr<const Value> get() {
    const std::scoped_lock lock(mutex_);
    if (const Stamps now = stamp(); std::exchange(stamps_, now) != now) {
      try {
        value_ = std::make_shared<Value>(load_());
        spdlog::info("read {} again", what_);
      } catch (const std::exception& error) {
        spdlog::error("keeping {} as before: {}", what_, error.what());
      }
    }
    return value_;
  }

 private:
  using Stamps = std::vector<std::tuple<ino_t, off_t, time_t, long>>;

  [[nodiscard]] Stamps stamp() const {
    Stamps stamps;
    for (const std::string& file : files_) {
      struct stat status {};
      stat(file.c_str(), &status);
      stamps.emplace_back(status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    }
    return stamps;
  }

  std::string what_;
  std::vector<std::string> files_;
  std::function<Value()> load_;
  std::mutex mutex_;
  Stamps stamps_;
  std::shared_ptr<const Value> value_;
};

}  // namespace cairn::server
