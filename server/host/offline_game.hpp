#pragma once

#include "formats/world/recovery.hpp"
#include "server/script/runner.hpp"
#include "server/service/service.hpp"

namespace cairn::server {

/// A script and its world, with no socket, disk or clock. Its only clients are the script's bots.
class OfflineGame {
 public:
  /// Throws formats::InputError if the script fails as it starts.
  OfflineGame(formats::Recovered world, lua::Sources sources, const Limits& limits);

  sim::TickResult step();

  sim::Engine& simulation() { return *source_.simulation(); }
  [[nodiscard]] bool at_rest() const;
  [[nodiscard]] script::TestCounts tests() const;
  [[nodiscard]] std::uint64_t errors() const { return static_cast<std::uint64_t>(metrics_.script_errors.Value()); }

 private:
  Metrics metrics_;
  TickMeter meter_;
  LiveSource source_;
  Inbox inbox_;
  sim::TickResult result_;
  Service service_;
};

}  // namespace cairn::server
