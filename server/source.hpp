#pragma once

#include "formats/world/history.hpp"

namespace cairn::server {

/// A world that can be served.
class Source {
 public:
  virtual ~Source() = default;

  [[nodiscard]] virtual const sim::Scene& scene() const = 0;
  [[nodiscard]] virtual const sim::World& world() const = 0;
  [[nodiscard]] virtual std::uint64_t tick() const = 0;
  [[nodiscard]] virtual bool at_rest() const = 0;
  [[nodiscard]] virtual std::vector<sim::ObjectReport> objects() const = 0;
  /// Whether columns come and go, so that what a request needs may have to be loaded.
  [[nodiscard]] virtual bool is_paging() const = 0;
  /// For when no tick runs, since looking at a paged world fills memory too.
  virtual void tend_memory() = 0;
  /// Of the cells and their analysis.
  [[nodiscard]] virtual std::size_t bytes() const = 0;
  [[nodiscard]] virtual std::size_t memory_cap() const = 0;
  virtual sim::Workers& workers() = 0;
  /// Null if the world is only played back. It then takes no edits.
  virtual sim::Engine* simulation() = 0;
  [[nodiscard]] const sim::Engine* simulation() const { return const_cast<Source&>(*this).simulation(); }
  /// Null if the world is only played back.
  [[nodiscard]] virtual const formats::History* history() const { return nullptr; }

  virtual sim::TickResult step(std::span<const sim::Edit> edits, std::span<const sim::Terms> terms = {},
                               sim::Referee* referee = nullptr) = 0;
};

class LiveSource final : public Source {
 public:
  explicit LiveSource(std::unique_ptr<sim::Engine> simulation, formats::History history = {})
      : simulation_(std::move(simulation)), history_(std::move(history)) {}

  [[nodiscard]] const sim::Scene& scene() const override { return simulation_->scene(); }
  [[nodiscard]] const sim::World& world() const override { return simulation_->world(); }
  [[nodiscard]] std::uint64_t tick() const override { return simulation_->tick(); }
  [[nodiscard]] bool at_rest() const override { return simulation_->at_rest(); }
  [[nodiscard]] std::vector<sim::ObjectReport> objects() const override { return simulation_->objects(); }
  [[nodiscard]] bool is_paging() const override { return simulation_->pager().is_paging(); }
  void tend_memory() override { simulation_->pager().tend(); }
  [[nodiscard]] std::size_t bytes() const override { return simulation_->pager().bytes(); }
  [[nodiscard]] std::size_t memory_cap() const override { return simulation_->settings().memory_cap; }
  sim::Workers& workers() override { return simulation_->workers(); }
  sim::Engine* simulation() override { return simulation_.get(); }
  [[nodiscard]] const formats::History* history() const override { return &history_; }
  sim::TickResult step(std::span<const sim::Edit> edits, std::span<const sim::Terms> terms = {},
                       sim::Referee* referee = nullptr) override {
    return history_.step(*simulation_, edits, terms, referee);
  }

 private:
  std::unique_ptr<sim::Engine> simulation_;
  formats::History history_;
};

}  // namespace cairn::server
