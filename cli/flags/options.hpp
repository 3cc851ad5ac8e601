#pragma once

#include <spdlog/fmt/fmt.h>

#include <CLI/CLI.hpp>

#include "cli/commands/commands.hpp"
#include "server/platform/cgroups.hpp"
#include "sim/parallel/workers.hpp"

/// Kinds of option that several commands have.
namespace cairn::cli {

/// CLI::Range lets NaN pass, and a negative number wrap round into an unsigned one.
inline CLI::Validator between(double least, double most) {
  const std::string range = fmt::format("{} to {}", least, most);
  const auto check = [=](const std::string& text) {
    double value = 0;
    const bool fits = CLI::detail::lexical_cast(text, value) && value >= least && value <= most;
    return fits ? std::string() : "must be a number from " + range;
  };
  return {check, range};
}

inline void add_threads(CLI::App& command, int& threads) {
  static const int usual = std::min(sim::Workers::available(), server::cpu_quota().value_or(INT_MAX));
  threads = usual;
  command.add_option("--threads", threads, "Threads to simulate on")->check(between(1, sim::Workers::most_threads));
}

inline void add_address(CLI::App& command, const std::string& flag, client::Address& address, const std::string& help) {
  const auto parse = [&address, flag](const std::string& text) {
    try {
      address = client::Address::parse(text);
    } catch (const std::invalid_argument& error) {
      throw CLI::ValidationError(flag, error.what());
    }
  };
  command.add_option_function<std::string>(flag, parse, help)->type_name("HOST:PORT")->default_str(address.text());
}

inline void add_json(CLI::App& command, bool& json) { command.add_flag("--json", json, "Report in JSON"); }

inline void add_access(CLI::App& command, commands::AccessOptions& options) {
  CLI::Option* token = command.add_option("--token", options.token, "If the server needs one");
  command.add_option("--tokens-file", options.tokens_file, "Take the token from this file")->excludes(token);
  if (const char* given = std::getenv("CAIRN_TOKEN")) options.token = given;
  command.add_flag("--tls", options.tls, "Connect with TLS");
  command.add_option("--tls-ca", options.ca_file, "Connect with TLS, and trust this certificate")
      ->check(CLI::ExistingFile);
}

}  // namespace cairn::cli
