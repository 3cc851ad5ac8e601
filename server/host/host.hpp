#pragma once

#include "formats/world/recovery.hpp"
#include "formats/world/world_folder.hpp"
#include "server/host/host_options.hpp"
#include "server/platform/allocator.hpp"
#include "server/recording/recording_control.hpp"
#include "server/service/service.hpp"
#include "server/store/saver.hpp"

namespace cairn::server {

/// A service with all that it stands on: the world, from wherever it comes, its file and its recording.
class Host {
 public:
  /// `folder` is that of `options.data`, or null. Loads or recovers the world, which may take long.
  Host(const HostOptions& options, const formats::WorldFolder* folder, Metrics& metrics, Relay* relay = nullptr);

  void tick(Inbox& inbox);
  /// Saves, and ends the recording. Returns false if either failed.
  bool finish();

  [[nodiscard]] bool can_save() const { return !disk_failing_; }
  [[nodiscard]] const Source& source() const { return *source_; }
  [[nodiscard]] const Service& service() const { return *service_; }
  [[nodiscard]] const TickMeter& meter() const { return meter_; }

 private:
  formats::Recovered open_world(const HostOptions& options, const formats::WorldFolder* folder);
  bool save();
  void note_disk();
  void update_gauges(const Inbox& inbox);

  Metrics& metrics_;
  TickMeter meter_;
  Stopwatch since_count_of_awake_;
  std::optional<formats::WorldFile> file_;
  std::unique_ptr<Source> source_;
  std::unique_ptr<store::Saver> saver_;
  recording::RecordingControl recording_;
  std::unique_ptr<Service> service_;
  MemoryReturn memory_return_;
  bool disk_failing_ = false;
};

}  // namespace cairn::server
