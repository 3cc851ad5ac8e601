#include "server/tape/studio.hpp"

#include <spdlog/spdlog.h>

#include "server/store/files.hpp"

namespace cairn::tape {

void Studio::start(const std::filesystem::path& path, sim::Simulation& simulation) {
  if (is_recording()) throw std::runtime_error("it is recording already, to " + store::shown(path_));
  recorder_ = std::make_unique<Recorder>(path, simulation, ticks_per_second_, most_bytes_);
  path_ = absolute(path);
  spdlog::info("recording to {}", store::shown(path_));
}

void Studio::start_named(const std::string& name, sim::Simulation& simulation) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_'; };
  if (name.empty() || name.size() > longest_name || name.starts_with('.') || !std::ranges::all_of(name, is_plain)) {
    throw std::runtime_error(
        fmt::format("a name is 1 to {} letters, digits, '.', '-' or '_', and does not start with '.'", longest_name));
  }
  if (folder_.empty()) throw std::runtime_error("the server has neither --recordings nor --data");
  create_directories(folder_);
  start(folder_ / name, simulation);
}

bool Studio::stop() { return !recorder_ || std::exchange(recorder_, nullptr)->finish(); }

}  // namespace cairn::tape
