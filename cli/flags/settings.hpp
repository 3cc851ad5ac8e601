#pragma once

#include <CLI/CLI.hpp>

#include "cli/commands/commands.hpp"

/// The settings of `serve`. Each comes from its flag, or else its CAIRN_ variable, or else the config file. Parsing
/// throws formats::InputError for a bad variable or file.
namespace cairn::cli {

void add_settings(CLI::App& command, commands::ServeOptions& options);
/// The same for `gateway`, which passes over the variables and keys that are about the world itself.
void add_gateway_settings(CLI::App& command, commands::ServeOptions& options);
/// For a command that talks to the server on this host, and so needs to know how that was set up.
void add_local_settings(CLI::App& command, commands::ServeOptions& options);

void add_script_limits(CLI::App& command, server::Limits& limits);

}  // namespace cairn::cli
