#pragma once

#include "server/recording/recorder.hpp"

namespace cairn::recording {

struct Divergence {
  std::uint64_t tick = 0;
  std::optional<sim::ChunkPos> chunk{};  ///< The first that differs. None if the cells are all the same.
};

/// Simulates a recording again.
class Replay {
 public:
  /// Throws formats::InputError.
  Replay(const std::filesystem::path& path, const sim::Settings& settings);

  /// Runs to the tick `last`, or to the end if that comes first, and calls `after_tick` as it goes. With `verify`,
  /// stops where it first differs from the recording. For one call only. Throws formats::InputError.
  std::optional<Divergence> run(std::uint64_t last, bool verify, const std::function<void()>& after_tick);

  [[nodiscard]] const TapeReader& tape() const { return tape_; }
  [[nodiscard]] sim::Engine& simulation() const { return *simulation_; }
  [[nodiscard]] std::uint64_t edits() const { return edits_; }

 private:
  std::optional<Divergence> compare(const Fingerprint& recorded);
  void step(const disk::v1::TapeTick& tick);

  TapeReader tape_;
  std::unique_ptr<sim::Engine> simulation_;
  std::uint64_t edits_ = 0;
};

}  // namespace cairn::recording
