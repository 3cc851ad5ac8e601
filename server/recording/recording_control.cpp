#include "server/recording/recording_control.hpp"

#include <spdlog/spdlog.h>

#include "formats/world/files.hpp"

namespace cairn::recording {

void RecordingControl::start(const std::filesystem::path& path, sim::Engine& simulation) {
  if (is_recording()) throw std::runtime_error("it is recording already, to " + formats::shown(path_));
  recorder_ = std::make_unique<Recorder>(path, simulation, ticks_per_second_, most_bytes_);
  path_ = absolute(path);
  spdlog::info("recording to {}", formats::shown(path_));
}

void RecordingControl::start_named(const std::string& name, sim::Engine& simulation) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_'; };
  if (name.empty() || name.size() > longest_name || name.starts_with('.') || !std::ranges::all_of(name, is_plain)) {
    throw std::runtime_error(
        fmt::format("a name is 1 to {} letters, digits, '.', '-' or '_', and does not start with '.'", longest_name));
  }
  if (folder_.empty()) throw std::runtime_error("the server keeps no world and has no --recordings");
  create_directories(folder_);
  start(folder_ / name, simulation);
}

void RecordingControl::await_start() {
  recorder_->await_write();
  if (const std::optional<std::string> fault = recorder_->fault()) {
    recorder_.reset();
    throw std::runtime_error(*fault);
  }
}

bool RecordingControl::stop() { return !recorder_ || std::exchange(recorder_, nullptr)->finish(); }

}  // namespace cairn::recording
