#include "server/host.hpp"

#include <spdlog/spdlog.h>

#include "server/formats/scene_file.hpp"
#include "server/playback.hpp"
#include "server/store/files.hpp"
#include "server/store/recovery.hpp"

namespace cairn::server {
namespace {

/// Leaves time to say goodbye within the ten seconds that Docker gives.
constexpr std::chrono::seconds time_to_save{7};

std::unique_ptr<sim::Simulation> build_world(const HostOptions& options) {
  auto simulation = std::make_unique<sim::Simulation>(
      options.scene.empty() ? formats::demo_scene() : formats::load_scene(options.scene),
      sim::Settings{options.threads});
  if (simulation->settled_ticks() > 0) {
    spdlog::info("settled for {} ticks; the world is {}", simulation->settled_ticks(),
                 simulation->at_rest() ? "at rest" : "not at rest");
  }
  return simulation;
}

}  // namespace

std::unique_ptr<sim::Simulation> Host::open_world(const HostOptions& options, const store::WorldFolder* folder) {
  if (folder == nullptr) {
    spdlog::info("without --data, the world is lost when the server stops");
    return build_world(options);
  }
  const std::string place = store::shown(absolute(folder->path()));
  std::unique_ptr<sim::Simulation> simulation;
  if (!exists(folder->file())) {
    simulation = build_world(options);
    store::Draft(*folder).save(*simulation);
    spdlog::info("made a new world in {}", place);
  }
  store::WorldFile& file = file_.emplace(folder->file(), store::WorldFile::Access::write);
  if (simulation) return simulation;

  store::Recovered recovered = store::recover(file, {options.threads});
  file.tidy();
  spdlog::info("resumed the world in {} at tick {}, from a checkpoint at tick {} and {} journalled edits", place,
               recovered.simulation->tick(), recovered.checkpoint_tick, recovered.journalled_edits);
  if (!options.scene.empty()) spdlog::info("{} is not read: a world keeps its own scene", store::shown(options.scene));
  return std::move(recovered.simulation);
}

Host::Host(const HostOptions& options, const store::WorldFolder* folder) {
  if (options.play.empty()) {
    source_ = std::make_unique<LiveSource>(open_world(options, folder));
  } else {
    source_ = std::make_unique<Playback>(options.play, options.loop, options.threads);
  }
  if (!options.record.empty()) {
    recorder_ = std::make_unique<tape::Recorder>(options.record, *source_->simulation(), options.tick_rate);
    spdlog::info("recording to {}", store::shown(options.record));
  }
  if (file_) {
    const auto period =
        std::chrono::round<std::chrono::milliseconds>(std::chrono::duration<double>(options.checkpoint_seconds));
    saver_ = std::make_unique<store::Saver>(*file_, *source_->simulation(), period);
  }
  service_ = std::make_unique<Service>(*source_, options.tick_rate, saver_.get(), recorder_.get());
}

void Host::tick(Inbox& inbox) {
  service_->tick(inbox);
  const std::optional<std::string> fault = saver_ ? saver_->fault() : std::nullopt;
  if (std::exchange(disk_failing_, fault.has_value()) == fault.has_value()) return;
  if (fault) {
    spdlog::error("cannot write to {}: {}. The world is paused until writes work again", store::shown(file_->path()),
                  *fault);
  } else {
    spdlog::info("writes work again, and the world goes on");
  }
}

bool Host::save() {
  if (saver_->save_now(time_to_save)) {
    spdlog::info("saved tick {}", source_->tick());
    return true;
  }
  if (saver_->is_up_to_date() && !saver_->fault()) {
    spdlog::warn("saved tick {} in the journal, but had no time for a checkpoint", source_->tick());
    return true;
  }
  spdlog::error("cannot save: {}. Every acknowledged edit is on disk",
                saver_->fault().value_or("the disk is too slow"));
  return false;
}

bool Host::finish() {
  const bool saved = !saver_ || save();
  return (!recorder_ || recorder_->finish()) && saved;
}

}  // namespace cairn::server
