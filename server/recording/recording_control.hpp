#pragma once

#include "server/recording/recorder.hpp"

namespace cairn::recording {

/// The recording that a server is making, if any.
class RecordingControl {
 public:
  static constexpr std::size_t longest_name = 100;

  /// Operators' recordings go in `folder`, which may be empty for none.
  RecordingControl(std::filesystem::path folder, int ticks_per_second, int most_mib)
      : folder_(std::move(folder)),
        ticks_per_second_(ticks_per_second),
        most_bytes_(static_cast<std::uintmax_t>(most_mib) << 20) {}

  /// Each throws if it cannot, or if a recording is being made. The world must have no snapshot.
  void start(const std::filesystem::path& path, sim::Engine& simulation);
  /// The name comes from the network, so it cannot leave the folder.
  void start_named(const std::string& name, sim::Engine& simulation);
  /// Waits until the starting state is written. Throws if it cannot be.
  void await_start();
  [[nodiscard]] bool is_starting() const { return recorder_ && recorder_->is_starting(); }
  /// Returns false if the recording had stopped early.
  bool stop();

  /// Null if there is none.
  [[nodiscard]] Recorder* recorder() const { return recorder_.get(); }
  [[nodiscard]] bool is_recording() const { return recorder_ && !recorder_->fault(); }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path folder_, path_;
  int ticks_per_second_;
  std::uintmax_t most_bytes_;
  std::unique_ptr<Recorder> recorder_;
};

}  // namespace cairn::recording
