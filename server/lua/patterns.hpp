#pragma once

#include <cstdint>
#include <string_view>

namespace cairn::lua {

struct Search {
  std::string_view text{}, pattern{};
  std::size_t start = 0;
  std::int64_t most_matches = 1;
  bool is_plain = false;
  bool may_anchor = true;  ///< In `gmatch`, a '^' is only a character.
};

/// About how many steps Lua would take over a search, or else a number above `most`.
///
/// No hook runs within Lua's own matcher, and an ordinary pattern may take it seconds on a player's text. So each
/// search is first tried here, by the same backtracking, where it can be given up.
std::int64_t count_steps(const Search& search, std::int64_t most);

}  // namespace cairn::lua
