#pragma once

#include "client/load/session.hpp"
#include "server/recording/tape.hpp"

namespace cairn::commands {

inline constexpr std::size_t most_session_bytes = std::size_t{1} << 30;

/// What a recording's players sent in its first `seconds`, from when the first joined. It simulates nothing, so the
/// rules do not matter. Throws formats::InputError.
client::Session read_session(recording::TapeReader& tape, double seconds);

}  // namespace cairn::commands
