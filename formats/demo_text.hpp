#pragma once

#include <string_view>

namespace cairn::formats {

/// The text of examples/demo.toml, which the build embeds.
std::string_view demo_text();

}  // namespace cairn::formats
