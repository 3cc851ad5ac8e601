#include "server/script/state/script_log.hpp"

#include <spdlog/spdlog.h>

#include "formats/text/text.hpp"
#include "server/limits.hpp"

namespace cairn::script {

void ScriptLog::print(std::string_view line) {
  if (!keeps_all_lines_ && !printing_.take_one(lines_per_second, server::Clock::now())) {
    ++unprinted_;
    return;
  }
  const std::uint64_t unprinted = std::exchange(unprinted_, 0);
  spdlog::info("script: {}{}", formats::escaped(lua::as_text(line, server::limits::said_bytes)),
               unprinted > 0 ? fmt::format(" (after {} lines that came too fast)", unprinted) : "");
}

void ScriptLog::report(const lua::Sandbox::Outcome& failure) { report(failure.place, failure.error); }

void ScriptLog::report(const std::string& key, const std::string& problem) {
  constexpr std::size_t most_keys = 1024;
  metrics_.script_errors.Increment();
  const server::Clock::time_point now = server::Clock::now();
  if (repeats_.size() == most_keys) repeats_.clear();
  const auto [entry, is_new] = repeats_.try_emplace(key, Repeats{now - between_repeats});
  auto& [logged_at, unlogged] = entry->second;
  if (now - logged_at < between_repeats || !reporting_.take_one(lines_per_second, now)) {
    ++unlogged;
    return;
  }
  spdlog::error("script: {}{}", formats::escaped(problem),
                unlogged > 0 ? fmt::format("; and {} more errors there", unlogged) : "");
  entry->second = {now};
}

}  // namespace cairn::script
