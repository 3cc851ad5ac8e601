#pragma once

namespace cairn {

inline constexpr int failed = 1;
inline constexpr int bad_input = 2;

/// Runs the subcommand that the arguments name, and returns the exit status. Throws what that throws.
int run_command_line(int argc, char** argv);

}  // namespace cairn
