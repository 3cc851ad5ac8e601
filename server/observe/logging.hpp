#pragma once

#include <string>

namespace cairn::server {

/// Logs to standard error from now on. `format` is "text" or "json", and `level` is as spdlog names it.
void start_logging(const std::string& format, const std::string& level);
/// Says why the program ends, in the log's format.
void report_failure(const char* reason);

}  // namespace cairn::server
