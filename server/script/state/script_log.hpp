#pragma once

#include <map>

#include "server/access/allowance.hpp"
#include "server/lua/sandbox.hpp"
#include "server/observe/metrics.hpp"

namespace cairn::script {

/// Writes what a script prints, and its errors, at a rate that cannot flood the log.
class ScriptLog {
 public:
  static constexpr double lines_per_second = 100;
  static constexpr std::chrono::seconds between_repeats{10};

  ScriptLog(server::Metrics& metrics, bool keeps_all_lines) : metrics_(metrics), keeps_all_lines_(keeps_all_lines) {}

  void print(std::string_view line);
  void report(const lua::Sandbox::Outcome& failure);
  /// For trouble that is no call's. Of those with one key, it logs one in a while.
  void report(const std::string& key, const std::string& problem);

 private:
  struct Repeats {
    server::Clock::time_point logged_at;
    std::uint64_t unlogged = 0;
  };

  server::Metrics& metrics_;
  bool keeps_all_lines_;
  server::Allowance printing_, reporting_;
  std::uint64_t unprinted_ = 0;
  std::map<std::string, Repeats> repeats_;
};

}  // namespace cairn::script
