#pragma once

#include <string_view>

#include "cairn/disk/v1/disk.pb.h"

struct lua_State;

/// Plain data on its way out of Lua and back: booleans, numbers, strings, and tables of those. Each throws Error.
namespace cairn::lua {

inline constexpr int deepest_value = 32;

/// It stops at about `most_bytes`, so the caller must still check the size of what it makes of this.
disk::v1::Value read_value(lua_State* state, int index, std::size_t most_bytes);
void push_value(lua_State* state, const disk::v1::Value& value);

/// Nil is the empty text. A table is an array if its keys are 1 to n, so an empty one is too.
std::string to_json(const disk::v1::Value& value);
disk::v1::Value from_json(std::string_view text);

}  // namespace cairn::lua
