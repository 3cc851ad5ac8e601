#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include <CLI/CLI.hpp>

#include "server/commands/commands.hpp"
#include "server/formats/input_error.hpp"
#include "sim/workers.hpp"

namespace {

using namespace cairn;

constexpr int failed = 1;
constexpr int bad_input = 2;

void add_threads(CLI::App& command, int& threads) {
  threads = sim::Workers::available();
  command.add_option("--threads", threads, "Threads to simulate on")->check(CLI::Range(1, sim::Workers::most_threads));
}

void add_address(CLI::App& command, const std::string& flag, client::Address& address, const std::string& help) {
  const auto parse = [&address, flag](const std::string& text) {
    try {
      address = client::Address::parse(text);
    } catch (const std::invalid_argument& error) {
      throw CLI::ValidationError(flag, error.what());
    }
  };
  command.add_option_function<std::string>(flag, parse, help)->type_name("HOST:PORT")->default_str(address.text());
}

CLI::App* add_serve(CLI::App& app, commands::ServeOptions& options) {
  CLI::App* command = app.add_subcommand("serve", "Serve a world to game clients");
  command->add_option("scene", options.scene, "A scene file; without one, the demo");
  add_address(*command, "--listen", options.listen, "Where game clients connect");
  add_address(*command, "--http", options.http, "Where /healthz and /readyz are");
  command->add_option("--tick-rate", options.tick_rate, "Ticks a second")->check(CLI::Range(1, 1000));
  add_threads(*command, options.threads);
  return command;
}

CLI::App* add_run(CLI::App& app, commands::RunOptions& options) {
  CLI::App* command = app.add_subcommand("run", "Simulate a scene offline, as fast as possible");
  command->add_option("scene", options.scene, "A scene file")->required();
  command->add_option("--ticks", options.ticks, "Ticks to run; 0 gives the starting world")
      ->required()
      ->check(CLI::Range(0, 1'000'000'000));
  command->add_flag("--until-rest", options.until_rest, "Stop early once nothing moves");
  command->add_option("--simd", options.simd, "auto, scalar, or the name of an instruction set");
  command->add_option("--dump", options.dump, "Write each cell that is not air to this CSV file");
  command->add_flag("--json", options.json, "Report in JSON");
  add_threads(*command, options.threads);
  return command;
}

CLI::App* add_check(CLI::App& app, commands::CheckOptions& options) {
  CLI::App* command = app.add_subcommand("check", "List what floats or is overloaded in a scene's starting world");
  command->add_option("scene", options.scene, "A scene file")->required();
  command->add_flag("--json", options.json, "Report in JSON");
  add_threads(*command, options.threads);
  return command;
}

CLI::App* add_load(CLI::App& app, commands::LoadOptions& options) {
  CLI::App* command = app.add_subcommand("load", "Load a server with bots, which change its world");
  add_address(*command, "--connect", options.plan.server, "The server's game port");
  command->add_option("--clients", options.plan.clients, "Bots")->check(CLI::Range(1, 4096));
  command->add_option("--seconds", options.plan.seconds, "How long they play")->check(CLI::Range(0.1, 86400.0));
  command->add_option("--seed", options.plan.seed, "For the bots' choices");
  command->add_flag("--json", options.json, "Report in JSON");
  return command;
}

CLI::App* add_admin_wind(CLI::App& app, commands::AdminOptions& options) {
  CLI::App* admin = app.add_subcommand("admin", "Change a running server")->require_subcommand(1);
  add_address(*admin, "--connect", options.server, "The server's game port");
  CLI::App* command = admin->add_subcommand("wind", "Set where the wind blows to")->fallthrough();
  command->add_option("x", options.wind_x, "Eastward")->required()->check(CLI::Range(-1.0, 1.0));
  command->add_option("z", options.wind_z, "Southward")->required()->check(CLI::Range(-1.0, 1.0));
  return command;
}

/// The usual soft limit of 1,024 open files would not admit a thousand clients.
void allow_many_sockets() {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

int dispatch(int argc, char** argv) {
  commands::ServeOptions serve;
  commands::RunOptions run;
  commands::CheckOptions check;
  commands::LoadOptions load;
  commands::AdminOptions admin;
  CLI::App app("A physics server for voxel games", "cairn");
  app.set_version_flag("--version", "cairn " CAIRN_VERSION);
  app.option_defaults()->always_capture_default();
  app.require_subcommand(0, 1);
  const CLI::App* serving = add_serve(app, serve);
  const CLI::App* running = add_run(app, run);
  const CLI::App* checking = add_check(app, check);
  const CLI::App* loading = add_load(app, load);
  const CLI::App* blowing = add_admin_wind(app, admin);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : bad_input;
  }

  spdlog::set_default_logger(spdlog::stderr_color_mt("cairn"));
  allow_many_sockets();
  if (serving->parsed()) return commands::serve(serve);
  if (running->parsed()) return commands::run(run);
  if (checking->parsed()) return commands::check(check);
  if (loading->parsed()) return commands::load(load);
  if (blowing->parsed()) return commands::set_wind(admin);
  std::fputs(app.help().c_str(), stderr);
  return bad_input;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const int status = dispatch(argc, argv);
    if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write to standard output");
    return status;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cairn: %s\n", error.what());
    return dynamic_cast<const formats::InputError*>(&error) != nullptr ? bad_input : failed;
  }
}
