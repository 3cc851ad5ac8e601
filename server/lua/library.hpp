#pragma once

#include "server/lua/sandbox.hpp"
#include "server/lua/sources.hpp"

namespace cairn::lua {

/// Gives a sandbox those of Lua's own functions that reach nothing outside it, each held to the budget of its call.
/// `sources` must outlive it.
void open_library(Sandbox& sandbox, Sources& sources, std::function<void(std::string_view)> print);

}  // namespace cairn::lua
