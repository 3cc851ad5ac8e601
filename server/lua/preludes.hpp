#pragma once

#include <string_view>

/// The Lua files of this folder, which the build puts into the program.
namespace cairn::lua::preludes {

extern const std::string_view library, geometry;

}  // namespace cairn::lua::preludes
