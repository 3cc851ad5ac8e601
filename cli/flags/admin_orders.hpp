#pragma once

#include "cli/flags/options.hpp"

namespace cairn::cli {

/// The flags and subcommands of `cairn admin`.
void add_admin(CLI::App& admin, commands::AdminOptions& options);

}  // namespace cairn::cli
