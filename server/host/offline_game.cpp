#include "server/host/offline_game.hpp"

#include "server/script/game.hpp"

namespace cairn::server {

OfflineGame::OfflineGame(formats::Recovered world, lua::Sources sources, const Limits& limits)
    : meter_(metrics_, script::ticks_per_second),
      source_(std::move(world.simulation), std::move(world.history)),
      service_(source_,
               {.ticks_per_second = script::ticks_per_second,
                .limits = limits,
                .metrics = metrics_,
                .meter = meter_,
                .after_step = [this](const sim::TickResult& result) { result_ = result; }},
               world.players, Service::Script{std::move(sources), std::move(world.stored), true}) {}

sim::TickResult OfflineGame::step() {
  service_.tick(inbox_);
  return std::move(result_);
}

bool OfflineGame::at_rest() const { return source_.at_rest() && service_.game()->at_rest(); }

script::TestCounts OfflineGame::tests() const { return service_.game()->tests(); }

}  // namespace cairn::server
