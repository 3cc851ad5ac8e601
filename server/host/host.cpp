#include "server/host/host.hpp"

#include <spdlog/spdlog.h>

#include "formats/input_error.hpp"
#include "formats/loaders.hpp"
#include "formats/world/files.hpp"
#include "formats/world/swap_file.hpp"
#include "server/host/playback.hpp"
#include "server/store/upgrade.hpp"

namespace cairn::server {
namespace {

/// Leaves time to say goodbye within the ten seconds that Docker gives.
constexpr std::chrono::seconds time_to_save{7};

std::unique_ptr<sim::Engine> build_world(const HostOptions& options, const sim::Settings& settings) {
  if (std::filesystem::is_directory(options.scene) || recording::kind_of(options.scene)) {
    throw formats::InputError(formats::shown(options.scene) +
                              " is not a scene. Serve a world's folder with --data, and a bake with --play");
  }
  auto simulation = std::make_unique<sim::Engine>(
      options.scene.empty() ? formats::demo_scene() : formats::load_scene(options.scene), settings);
  if (simulation->settled_ticks() > 0) {
    spdlog::info("settled for {} ticks; the world is {}", simulation->settled_ticks(),
                 simulation->at_rest() ? "at rest" : "not at rest");
  }
  return simulation;
}

std::filesystem::path recordings_folder(const HostOptions& options) {
  if (!options.recordings.empty() || options.data.empty()) return options.recordings;
  return std::filesystem::path(options.data) / "recordings";
}

std::size_t memory_cap_of(const HostOptions& options) {
  return static_cast<std::size_t>(std::min(options.memory_mib, options.limits.world_mib)) << 20;
}

store::SaveTimes measured_by(Metrics& metrics) {
  return {[&metrics](double seconds) { metrics.journal_write_seconds.Observe(seconds); },
          [&metrics](double seconds) {
            metrics.checkpoint_seconds.Observe(seconds);
            metrics.last_checkpoint_time.SetToCurrentTime();
          }};
}

}  // namespace

formats::Recovered Host::open_world(const HostOptions& options, const formats::WorldFolder* folder) {
  const sim::Settings settings{.threads = options.threads,
                               .after_phase = [this](std::string_view phase) { meter_.lap(phase); },
                               .memory_cap = memory_cap_of(options),
                               .swap = std::make_shared<formats::SwapFile>(options.data)};
  if (folder == nullptr) {
    spdlog::info("with --no-save, the world is lost when the server stops");
    return {build_world(options, settings)};
  }
  const std::string place = formats::shown(absolute(folder->path()));
  std::unique_ptr<sim::Engine> simulation;
  if (!exists(folder->file())) {
    simulation = build_world(options, settings);
    formats::Draft(*folder).save(*simulation);
    spdlog::info("made a new world in {}", place);
  }
  formats::WorldFile& file = file_.emplace(folder->file(), formats::WorldFile::Access::write);
  if (simulation) return {std::move(simulation)};

  spdlog::info("loading the world in {}; should its journal never get through, see `cairn backup --piecemeal`", place);
  formats::Recovered recovered = store::recover_to_serve(*folder, file, settings);
  file.tidy();
  spdlog::info("resumed the world in {} at tick {}, from a checkpoint at tick {} and {} journalled edits", place,
               recovered.simulation->tick(), recovered.checkpoint_tick, recovered.journalled_edits);
  if (!options.scene.empty())
    spdlog::info("{} is not read: a world keeps its own scene", formats::shown(options.scene));
  return recovered;
}

Host::Host(const HostOptions& options, const formats::WorldFolder* folder, Metrics& metrics, Relay* relay)
    : metrics_(metrics),
      meter_(metrics, options.tick_rate),
      recording_(recordings_folder(options), options.tick_rate, options.recording_mib) {
  if (!options.record.empty())
    formats::require_replaceable(options.record, magic_of(recording::Kind::recording), "a recording");
  // Before the world, which may take long to load.
  std::optional<Service::Script> script;
  if (!options.script.empty()) script = {lua::Sources(options.script)};
  formats::Recovered world;
  if (options.play.empty()) {
    world = open_world(options, folder);
    source_ = std::make_unique<LiveSource>(std::move(world.simulation), std::move(world.history));
  } else {
    source_ = std::make_unique<Playback>(options.play, options.loop, options.threads, memory_cap_of(options));
  }
  if (!options.record.empty()) {
    recording_.start(options.record, *source_->simulation());
    recording_.await_start();
  }
  if (file_) {
    const auto period =
        std::chrono::round<std::chrono::milliseconds>(std::chrono::duration<double>(options.checkpoint_seconds));
    saver_ = std::make_unique<store::Saver>(*file_, *source_->simulation(), *source_->history(), period,
                                            measured_by(metrics));
    metrics.last_checkpoint_time.SetToCurrentTime();
  }
  if (!script && !world.stored.empty())
    spdlog::warn("this world has a script's storage, but without --script none of its rules hold");
  if (script) script->stored = std::move(world.stored);
  service_ = std::make_unique<Service>(*source_,
                                       Service::Setup{options.tick_rate,
                                                      options.limits,
                                                      metrics,
                                                      meter_,
                                                      {saver_.get(), &recording_},
                                                      options.simulation_distance,
                                                      std::max(1, options.threads / 2),
                                                      {},
                                                      relay},
                                       world.players, std::move(script));
}

void Host::tick(Inbox& inbox) {
  meter_.begin();
  const bool ticked = service_->tick(inbox);
  note_disk();
  update_gauges(inbox);
  memory_return_.tend(sim::working_memory(source_->memory_cap()) / 2 * 3);
  meter_.lap("metrics");
  meter_.end(ticked, source_->tick());
}

void Host::update_gauges(const Inbox& inbox) {
  const auto set = [](prometheus::Gauge& gauge, auto value) { gauge.Set(static_cast<double>(value)); };
  set(metrics_.tick, source_->tick());
  set(metrics_.paused, service_->paused());
  set(metrics_.disk_failing, disk_failing_);
  set(metrics_.recording, recording_.is_recording());
  set(metrics_.world_memory_bytes, source_->bytes());
  set(metrics_.stream_memory_bytes, service_->streamer().bytes());
  set(metrics_.rationing, service_->is_rationing());
  set(metrics_.clients, service_->streamer().clients());
  set(metrics_.waiting_requests, inbox.size());
  set(metrics_.journal_backlog_bytes, saver_ ? saver_->backlog_bytes() : 0);
  sim::Engine* simulation = source_->simulation();
  if (simulation == nullptr) return;
  raise_to(metrics_.stress_stacks, static_cast<double>(simulation->structure().stacks_checked()));
  if (simulation->world().generator() != nullptr)
    set(metrics_.terrain_memory_bytes, metrics_.world_memory_bytes.Value());
  // Listing them costs about what waking them did.
  if (since_count_of_awake_.seconds() < 1) return;
  since_count_of_awake_ = {};
  std::unordered_set<sim::ChunkPos, sim::PosHash> awake;
  for (const sim::Awake& phase : simulation->awake()) awake.insert(phase.chunks.begin(), phase.chunks.end());
  set(metrics_.awake_chunks, awake.size());
}

void Host::note_disk() {
  const std::optional<std::string> fault = saver_ ? saver_->fault() : std::nullopt;
  if (std::exchange(disk_failing_, fault.has_value()) == fault.has_value()) return;
  if (fault) {
    spdlog::error("cannot write to {}: {}. The world is paused until writes work again", formats::shown(file_->path()),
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
  // A checkpoint needs the snapshot that it holds.
  if (recording_.is_starting()) recording_.recorder()->await_write();
  const bool saved = !saver_ || save();
  return recording_.stop() && saved;
}

}  // namespace cairn::server
