#pragma once

#include <spdlog/fmt/fmt.h>

#include <nlohmann/json.hpp>

namespace cairn::commands {

using Json = nlohmann::ordered_json;

inline void print_json(const Json& report) { fmt::print("{}\n", report.dump()); }

}  // namespace cairn::commands
