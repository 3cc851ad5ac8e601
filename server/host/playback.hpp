#pragma once

#include "proto/bodies.hpp"
#include "server/recording/tape.hpp"
#include "server/source.hpp"

namespace cairn::server {

/// A world that follows a bake. At the end it starts again or stands still; either way its ticks go on counting.
class Playback final : public Source {
 public:
  /// Throws formats::InputError, as does `step`.
  Playback(const std::filesystem::path& path, bool loop, int threads,
           std::size_t memory_cap = sim::Settings{}.memory_cap);

  [[nodiscard]] const sim::Scene& scene() const override { return start_.scene; }
  [[nodiscard]] const sim::World& world() const override { return *world_; }
  [[nodiscard]] std::uint64_t tick() const override { return tick_; }
  [[nodiscard]] bool at_rest() const override { return next_ == nullptr && !loop_; }
  [[nodiscard]] std::vector<sim::ObjectReport> objects() const override { return objects_; }
  [[nodiscard]] bool is_paging() const override { return world_->generator() != nullptr; }
  void tend_memory() override;
  [[nodiscard]] std::size_t bytes() const override { return world_->store().bytes(); }
  [[nodiscard]] std::size_t memory_cap() const override { return memory_cap_; }
  sim::Workers& workers() override { return workers_; }
  sim::Engine* simulation() override { return nullptr; }
  sim::TickResult step(std::span<const sim::Edit> edits, std::span<const sim::Terms> terms = {},
                       sim::Referee* referee = nullptr) override;

 private:
  sim::Changes show_start();
  sim::Changes show(const disk::v1::TapeTick& tick);
  void read_ahead();

  bool loop_, complained_ = false;
  std::size_t memory_cap_;
  proto::BodyMirror bodies_;
  std::vector<sim::ObjectReport> objects_;
  sim::Workers workers_;
  recording::TapeReader tape_;
  sim::Saved start_;
  std::optional<sim::World> world_;
  const disk::v1::TapeTick* next_ = nullptr;
  std::uint64_t tick_, tick_in_tape_ = 0;
};

}  // namespace cairn::server
