#pragma once

#include <spdlog/fmt/fmt.h>

#include <nlohmann/json.hpp>

#include "core/coordinates.hpp"

namespace cairn::commands {

using Json = nlohmann::ordered_json;

inline void print_json(const Json& report) {
  fmt::print("{}\n", report.dump(-1, ' ', false, Json::error_handler_t::replace));
}

/// A line for each key, for people.
inline void print_table(const Json& facts) {
  for (const auto& entry : facts.items()) {
    std::string name = entry.key();
    std::ranges::replace(name, '_', ' ');
    const std::string value = entry.value().dump(-1, ' ', false, Json::error_handler_t::replace);
    fmt::print("{:<18}{}\n", name, entry.value().is_string() ? value.substr(1, value.size() - 2) : value);
  }
}

inline Json as_json(const sim::Box& box) {
  return Json::array({{box.low.x, box.low.y, box.low.z}, {box.high.x, box.high.y, box.high.z}});
}

inline Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

inline std::string hash_text(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

}  // namespace cairn::commands
